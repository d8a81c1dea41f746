package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/metric"
	"whichwire/internal/results/stats"
)

// csvColumns has every name of a metric.Key. They are fixed so that files can be stacked, and new ones go last.
var csvColumns = []string{
	"workload", "stage", "payload", "format", "compression", "field", "language", "library", "server_library", "operation",
	"network", "connection", "tls", "server", "client", "transport", "engine", "scenario", "pace",
	"metric", "value", "unit", "low", "high", "estimated", "synthetic", "level", "compressor", "direction", "objects",
	"as_sent", "validation",
}

// CSV writes one figure to a line, ready for a pivot table.
func CSV(w io.Writer, r *results.Results) error {
	lines := [][]string{csvColumns}
	for _, m := range metric.All(r) {
		cells := map[string]string{
			"workload": withoutFormulas(r.Workload.Name), "stage": m.Stage, "metric": m.Name, "value": decimal(m.Value), "unit": m.Unit,
			"estimated": strconv.FormatBool(m.Estimated), "synthetic": strconv.FormatBool(r.Workload.Synthetic),
		}
		for _, key := range m.Keys {
			cells[key.Name] = withoutFormulas(key.Value)
		}
		if len(m.Samples) > 0 {
			interval := stats.Summarize(m.Samples)
			cells["low"], cells["high"] = decimal(interval.Low), decimal(interval.High)
		}
		line := make([]string, len(csvColumns))
		for i, column := range csvColumns {
			line[i] = cells[column]
		}
		lines = append(lines, line)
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
