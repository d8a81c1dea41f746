package report

import (
	"fmt"
	"io"

	"whichwire/internal/report/outline"
	"whichwire/internal/results/compare"
	"whichwire/internal/results/units"
)

// Changes prints a comparison for a terminal. See also Warnings.
func Changes(w io.Writer, c compare.Comparison) error {
	s := newConsole(w)
	count := "No significant change"
	if len(c.Changes) > 0 {
		count = units.Plural(len(c.Changes), "significant change")
	}
	s.paragraph("", count, fmt.Sprintf("in the %s that both runs have.", units.Plural(c.Compared, "figure")), s.plain)

	for _, stage := range compare.Stages {
		table := outline.Table{Columns: []outline.Column{
			{Name: "row"}, {Name: "figure", Numeric: true}, {Name: "old", Numeric: true}, {Name: "new", Numeric: true}, {Name: "change", Numeric: true},
		}}
		for _, change := range c.Changes {
			write := units.Writer(change.Unit)
			if change.Unit == "bytes" {
				// Sizes are exact, and three digits could hide the change.
				write = func(bytes float64) string { return units.Count(int(bytes)) + " B" }
			}
			if change.Stage == stage {
				table.Add("", change.Row, change.Metric, write(change.Old), write(change.New), units.Change(change.Old, change.New))
			}
		}
		if len(table.Rows) > 0 {
			s.heading(stage, "")
			s.table(table)
		}
	}
	s.list("Now failing", failedLines(c.Failed))
	s.list("Gone from the new run", c.Gone)
	s.list("Only in the new run", c.Added)
	return s.writeTo(w)
}
