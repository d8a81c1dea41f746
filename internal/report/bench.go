package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"whichwire/internal/results"
	"whichwire/internal/results/metric"
)

// benchUnits maps the figures worth a benchstat table to its unit for them, and the factor to that unit.
var benchUnits = map[string]struct {
	name   string
	factor float64
}{
	"size size":             {"wire-B/op", 1},
	"bundle size":           {"bundle-B", 1},
	"bundle gzip-size":      {"gzip-bundle-B", 1},
	"codec time":            {"ns/op", 1},
	"codec allocs":          {"allocs/op", 1},
	"codec allocated":       {"B/op", 1},
	"compressor compress":   {"compress-ns/op", 1},
	"compressor decompress": {"decompress-ns/op", 1},
	"fetch time":            {"ns/op", 1e6},
	"load server-cpu":       {"server-cpu-ns/op", 1e3},
	"load rate":             {"requests/s", 1},
	"load p50":              {"p50-ns/op", 1e6},
	"load p99":              {"p99-ns/op", 1e6},
}

// Bench writes Go's benchmark format, a line for each sample. A row's settings are keys in its name, so
// that benchstat can filter and pivot on them.
func Bench(w io.Writer, r *results.Results) error {
	out, e := bufio.NewWriter(w), r.Environment
	fmt.Fprintf(out, "goos: %s\ngoarch: %s\ncpu: %s\nworkload: %s\nsynthetic: %t\n",
		Visible(e.OS), Visible(e.Arch), Visible(e.CPU), Visible(r.Workload.Name), r.Workload.Synthetic)
	fmt.Fprint(out, "Unit wire-B/op assume=exact\nUnit requests/s better=higher\n")
	for _, m := range metric.All(r) {
		unit, wanted := benchUnits[m.Stage+" "+m.Name]
		if !wanted {
			continue
		}
		name := "Benchmark" + strings.ToUpper(m.Stage[:1]) + m.Stage[1:]
		for _, key := range m.Identity() {
			name += "/" + key.Name + "=" + strings.Map(benchRune, key.Value)
		}
		samples := m.Samples
		if len(samples) == 0 {
			samples = []float64{m.Value}
		}
		for _, sample := range samples {
			fmt.Fprintf(out, "%s 1 %s %s\n", name, decimal(sample*unit.factor), unit.name)
		}
	}
	return out.Flush()
}

// benchRune replaces what would end a name or split one of its keys.
func benchRune(r rune) rune {
	if r == '/' || r == '=' || unicode.IsSpace(r) || !unicode.IsPrint(r) {
		return '_'
	}
	return r
}
