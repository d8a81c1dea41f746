package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/metric"
	"whichwire/internal/results/stats"
)

// csvKeys has every name of a metric.Key. The columns are fixed so that files can be stacked.
var csvKeys = []string{
	"payload", "format", "compression", "field", "language", "library", "server_library", "operation",
	"network", "connection", "tls", "server", "client", "transport", "engine", "scenario", "pace",
}

// CSV writes one figure to a line, ready for a pivot table.
func CSV(w io.Writer, r *results.Results) error {
	lines := [][]string{slices.Concat([]string{"workload", "stage"}, csvKeys,
		[]string{"metric", "value", "unit", "low", "high", "estimated", "synthetic"})}
	for _, m := range metric.All(r) {
		keys := make([]string, len(csvKeys))
		for _, key := range m.Keys {
			keys[slices.Index(csvKeys, key.Name)] = withoutFormulas(key.Value)
		}
		var low, high string
		if len(m.Samples) > 0 {
			interval := stats.Summarize(m.Samples)
			low, high = decimal(interval.Low), decimal(interval.High)
		}
		lines = append(lines, slices.Concat([]string{withoutFormulas(r.Workload.Name), m.Stage}, keys, []string{
			m.Name, decimal(m.Value), m.Unit, low, high, strconv.FormatBool(m.Estimated), strconv.FormatBool(r.Workload.Synthetic),
		}))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// withoutFormulas keeps a spreadsheet from running text as a formula. Where the list separator is a semicolon,
// one inside the text starts a cell too.
func withoutFormulas(text string) string {
	cells := strings.Split(Visible(text), ";")
	for i, cell := range cells {
		if strings.IndexAny(strings.TrimLeft(cell, ` "`), "=+-@") == 0 {
			cells[i] = "'" + cell
		}
	}
	return strings.Join(cells, ";")
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
