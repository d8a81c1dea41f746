// Package api measures whole-API inputs: large captures, a large OpenAPI document, and real exporters.
package api

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type object = map[string]any

// Capture writes a HAR of at least the given size, and returns its path. Each endpoint has a record type
// of its own, and with a size of 0 at least five calls. Endpoint n, counting from 1, is called 1/n as often as the first.
// mark goes into a field's name, and so can make the schema new to every cache.
func Capture(tb testing.TB, endpoints, size int, mark string) string {
	tb.Helper()
	file, err := os.Create(filepath.Join(tb.TempDir(), "capture.har"))
	check(tb, err)
	defer file.Close()
	written := 0
	write := func(text string) {
		_, err := file.WriteString(text)
		check(tb, err)
		written += len(text)
	}
	random := rand.New(rand.NewPCG(1, 1))
	write(`{"log":{"version":"1.2","creator":{"name":"whichwire benchmark"},"entries":[`)
	separator := ""
	for round := 0; size == 0 && round < 5*endpoints || written < size; round++ {
		for n := range endpoints {
			if round%(n+1) != 0 {
				continue
			}
			text, err := json.Marshal(entry(n, mark, random))
			check(tb, err)
			write(separator + string(text))
			separator = ","
		}
	}
	write("]}}")
	return file.Name()
}

// entry is a page of records from an even endpoint, and one record by its id from an odd one.
func entry(n int, mark string, random *rand.Rand) object {
	name := fmt.Sprintf("thing%c%c", 'a'+n/26, 'a'+n%26)
	path, body := fmt.Sprintf("/api/%s/%d", name, random.IntN(1e6)), record(name+mark, random)
	if n%2 == 0 {
		var records []string
		for range 20 + random.IntN(40) {
			records = append(records, record(name+mark, random))
		}
		path, body = "/api/"+name, fmt.Sprintf(`{"items":[%s],"next":%d}`, strings.Join(records, ","), random.IntN(100))
	}
	return object{
		"request":  object{"method": "GET", "url": "https://api.example.com" + path},
		"response": object{"status": 200, "content": object{"mimeType": "application/json", "text": body}},
		"timings":  object{"wait": 20 + random.IntN(10)},
	}
}

func record(name string, random *rand.Rand) string {
	return fmt.Sprintf(`{"id":%d,"%sToken":"%016x","total":%d.%d5,"customer":{"name":"Customer %d","vip":false},"tags":["new","web"],"count":%d}`,
		random.IntN(1e6), name, random.Uint64(), random.IntN(1e4), random.IntN(10), random.IntN(9e5), random.IntN(20))
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
