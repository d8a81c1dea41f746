package workload_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// TestMain fixes rapid's seed, unless the command line gives one.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// Few keys, so that shapes repeat, recur and clash.
var someKey = rapid.OneOf(
	rapid.SampledFrom([]string{"a", "b", "kids", "id"}),
	rapid.SampledFrom([]string{"a", "A", "a_b", "aB", "", "-", "class", "field", "[x]", "\x00", "名", "\"\n`"}),
	rapid.StringMatching(`[0-9]{1,3}`),
)

func someJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.StringN(0, 4, -1).AsAny(), rapid.IntRange(-2, 2).AsAny(),
		rapid.Int64().AsAny(), rapid.Uint64().AsAny(), rapid.Float64Range(-1e15, 1e15).AsAny(),
	}
	if depth > 0 {
		inner := someJSON(depth - 1)
		list, object := rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(someKey, inner, 0, 4).AsAny()
		choices = slices.Concat([]*rapid.Generator[any]{list, object, list, object, object, object}, choices)
	}
	return rapid.OneOf(choices...)
}

func parse(t rapid.TB, text []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return tree
}

// same compares trees by exact value. Members that a warning names may be null or absent.
func same(a, b any, warnings string) bool {
	switch x := a.(type) {
	case json.Number:
		y, ok := b.(json.Number)
		exactX, _ := new(big.Rat).SetString(string(x))
		exactY, _ := new(big.Rat).SetString(string(y))
		return ok && exactX.Cmp(exactY) == 0
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, func(a, b any) bool { return same(a, b, warnings) })
	case map[string]any:
		y, ok := b.(map[string]any)
		for _, members := range []map[string]any{x, y} {
			maps.DeleteFunc(members, func(key string, v any) bool {
				return v == nil && strings.Contains(warnings, strconv.Quote(key)+" in ")
			})
		}
		return ok && maps.EqualFunc(x, y, func(a, b any) bool { return same(a, b, warnings) })
	default:
		return a == b
	}
}

func comesBack(t rapid.TB, w *workload.Workload, text []byte) {
	var warnings string
	for _, warning := range w.Warnings {
		warnings += warning.Message
	}
	asJSON, _ := format.Named(format.JSON)
	for _, f := range format.All {
		encoded, err := f.Encode(w.Root, w.Data)
		if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		decoded, err := f.DecodeStrictly(w.Root, encoded)
		if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		back, err := asJSON.Encode(w.Root, decoded)
		if err != nil || !same(parse(t, text), parse(t, back), warnings) {
			t.Fatalf("%s turned\n%s\ninto\n%s\n(%v) with\n%s", f.Name, text, back, err, w.Schema.Source.Text)
		}
	}
	if _, err := w.Schema.FlatDescriptors(); err != nil {
		t.Fatalf("%v\n%s", err, w.Schema.FlatProto())
	}
}

func TestRandomJSONSurvivesEveryFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, err := json.Marshal(someJSON(5).Draw(t, "tree"))
		if err != nil {
			t.Fatal(err)
		}
		w, err := workload.Load([]string{"-"}, workload.Options{Stdin: bytes.NewReader(text)})
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		comesBack(t, w, text)
	})
}

// FuzzReaders feeds stdin, which may be JSON, NDJSON or CSV in any encoding. What is read must encode in
// every format, and what isn't must be explained to the user.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,2.5,null,{"b":"\u00e9"}],"1":{}}`, "{\"a\":1}\n{\"a\":null}\n", "\xff\xfe[\x001\x00]\x00",
		"Title\n\na;b\n1,5;\"x\"\"\"\n", "sep=|\na|b\n007|\xe9\n", "a, b\r1e+3, true\r",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		w, err := workload.Load([]string{"-"}, workload.Options{Stdin: bytes.NewReader(content)})
		if err != nil {
			if !badinput.Is(err) {
				t.Fatal(err)
			}
			return
		}
		for _, f := range format.All {
			encoded, err := f.Encode(w.Root, w.Data)
			var decoded schema.Value
			if err == nil {
				decoded, err = f.DecodeStrictly(w.Root, encoded)
			}
			if err == nil {
				err = schema.Diff(w.Root, w.Data, decoded)
			}
			if err != nil {
				t.Fatalf("%s: %v", f.Name, err)
			}
		}
	})
}
