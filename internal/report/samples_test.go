package report_test

import (
	"bytes"
	"io"
	"reflect"
	"slices"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

var full = resultstest.Full

// attack tries to be markup, a script, a terminal escape, a formula, a table cell and a new line at once.
const attack = "=1+1;@all</script><img src=//example.invalid onerror=console.error(1)>\"'{{.}}|`*[x](y)\x1b[2J\u009b\u202e\r\nBenchmarkX 1 1 ns/op"

// hostile has the attack at the start of every string that isn't one of the file's own keywords.
func hostile() *results.Results {
	r := resultstest.API(2)
	r.Workload.Suggestions = []string{""}
	r.Fetches[0].Estimated = true
	r.Loads[0].Failed, r.Loads[0].Failures = 1, map[string]int{attack: 1}
	poison(reflect.ValueOf(r).Elem())
	return r
}

func poison(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		keywords := []string{results.Total, results.Encode, results.Decode, results.Peek, results.FloorLibrary, results.GRPC, results.Generated}
		if !slices.Contains(keywords, v.String()) {
			v.SetString(attack + v.String())
		}
	case reflect.Pointer:
		poison(v.Elem())
	case reflect.Slice:
		// Rows may share a slice.
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			poison(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			poison(v.Field(i))
		}
	}
}

// partial has what single commands, interrupted runs and hand-written files leave.
func partial() map[string]*results.Results {
	all := full()
	only := func(rows results.Rows) *results.Results { return &results.Results{Workload: all.Workload, Rows: rows} }
	return map[string]*results.Results{
		"nothing":    {},
		"sizes":      only(results.Rows{Sizes: all.Sizes[:7]}),
		"one encode": only(results.Rows{Codecs: all.Codecs[:1]}),
		"fetches":    only(results.Rows{Fetches: all.Fetches[:3]}),
		"loads":      only(results.Rows{Loads: all.Loads[:1]}),
		"zeros": {Recommendation: &results.Recommendation{Changes: []results.Change{{}}, Declined: []results.Change{{}}}, Endpoints: []results.Endpoint{{}, {}}, Rows: results.Rows{
			Sizes: []results.Size{{Payload: "0"}, {Payload: "1"}}, FieldSizes: []results.FieldSize{{}}, Codecs: []results.Codec{{}},
			Compressors: []results.Compressor{{}}, Fetches: []results.Fetch{{}}, Loads: []results.Load{{}},
		}},
	}
}

func render(t *testing.T, write func(io.Writer, *results.Results) error, r *results.Results) string {
	t.Helper()
	var out bytes.Buffer
	check(t, write(&out, r))
	return out.String()
}
