//go:build unix

package input

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The most memory that `size` may take is 100 MB, and this many times the input.
const (
	ordinary = 12
	worst    = 40
)

// shape is a kind of file: items, one after another, between a head and a tail.
type shape struct {
	name, head, tail string
	item             func(id int, r *rand.Rand) string
	times            float64
}

func order(id int, r *rand.Rand) string {
	return fmt.Sprintf(`{"id":%d,"token":"%016x","total":%d.%02d,"customer":{"name":"Customer %d","vip":false},"tags":["new","web"],"items":%d},`,
		id, r.Uint64(), r.IntN(1e5), r.IntN(100), r.IntN(9e5), r.IntN(20))
}

func oneOf(items ...string) func(int, *rand.Rand) string {
	return func(_ int, r *rand.Rand) string { return items[r.IntN(len(items))] + "," }
}

// sparse makes records that each have a few of many keys.
func sparse(few, many int) func(int, *rand.Rand) string {
	return func(_ int, r *rand.Rand) string {
		members := make([]string, few)
		for i := range members {
			key := i*many/few + r.IntN(many/few)
			members[i] = fmt.Sprintf(`"%c%c":%s`, 'a'+key/26, 'a'+key%26, []string{"1", `""`}[key%2])
		}
		return "{" + strings.Join(members, ",") + "},"
	}
}

var shapes = []shape{
	{"orders.json", "[", "{}]", order, ordinary},
	{"keyed.json", "{", `"0":{}}`, func(id int, r *rand.Rand) string { return fmt.Sprintf(`"%d":%s`, id, order(id, r)) }, ordinary},
	{"prose.json", "[", "{}]", func(id int, r *rand.Rand) string {
		var text strings.Builder
		for range 200 {
			fmt.Fprintf(&text, "%x ", 7919*r.IntN(1+r.IntN(2000)))
		}
		return fmt.Sprintf(`{"id":%d,"body":"%s"},`, id, &text)
	}, ordinary},
	{"coordinates.json", `{"type":"Polygon","coordinates":[[`, "[0,0]]]}", func(_ int, r *rand.Rand) string { // as in canada.json
		return fmt.Sprintf("[%.15f,%.15f],", -65-float64(r.IntN(1e6))/1e6, 43+float64(r.IntN(1e6))/1e6)
	}, worst},
	{"tiny-arrays.json", "[", "[]]", oneOf("[1]", "[2,1]"), worst},
	{"nested-arrays.json", "[", "[]]", oneOf("[[[[[[[[1]]]]]]]]", "[[[[[[[[2]]]]]]]]"), worst},
	{"digits.json", "[", "0]", oneOf("1", "2"), worst},
	{"mixed-digits.json", "[", `"",0.5,[],null]`, oneOf("1", "2"), worst},
	{"empty-records.json", "[", `{"a":1}]`, oneOf("{}"), worst},
	{"sparse.json", "[", "{}]", sparse(1, 198), worst},
	{"sparse-layouts.json", "[", "{}]", sparse(3, 198), worst},
	{"tiny-map.json", "{", `"":{}}`, func(id int, _ *rand.Rand) string { return fmt.Sprintf(`"%d":{"a":1},`, id) }, worst},
	{"orders.csv", "id,token,total,customer,items\n", "", func(id int, r *rand.Rand) string {
		return fmt.Sprintf("%d,t%016x,%d.%02d,Customer %d,%d\n", id, r.Uint64(), r.IntN(1e5), r.IntN(100), r.IntN(9e5), r.IntN(20))
	}, worst},
}

// write makes a file of about the given size.
func (s shape) write(b *testing.B, size int) string {
	path := filepath.Join(b.TempDir(), s.name)
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	written, _ := out.WriteString(s.head)
	for id := 1; written < size; id++ {
		n, _ := out.WriteString(s.item(id, random))
		written += n
	}
	if _, _ = out.WriteString(s.tail); out.Flush() != nil {
		b.Fatal("the disk is full")
	}
	return path
}
