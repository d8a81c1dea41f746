package report

import (
	"fmt"
	"io"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
	"whichwire/internal/results/compare"
	"whichwire/internal/results/units"
)

// commentRows is the most rows of one table or list in Markdown, since a comment's length is limited.
const commentRows = 40

// Changes prints a comparison for a terminal. See also Warnings.
func Changes(w io.Writer, c compare.Comparison) error {
	s := newConsole(w)
	count, among := changeCount(c)
	s.paragraph("", count, among, s.plain)
	s.list("The recommendation changed", adviceLines(c.Recommendation))
	s.list("The server changed", messages(c.Server))
	for _, table := range append(fieldTables(c.Fields), stageTables(c.Changes)...) {
		s.heading(table.Title, "")
		s.table(table)
	}
	s.list("Now failing", failedLines(c.Failed))
	s.list("Gone from the new run", c.Gone)
	s.list("Only in the new run", c.Added)
	return s.writeTo(w)
}

// ChangesMarkdown writes a comparison for a pull request: the causes in the open, and the figures folded away.
func ChangesMarkdown(w io.Writer, c compare.Comparison) error {
	var m markdown
	count, among := changeCount(c)
	m.printf("## whichwire\n\n**%s** %s\n", count, among)
	list := func(title string, items []string) {
		shown, rest := firstRows(items)
		m.list(title, shown)
		m.paragraph(rest)
	}
	table := func(t outline.Table) {
		var rest string
		t.Rows, rest = firstRows(t.Rows)
		m.table(t)
		m.paragraph(rest)
	}
	list("The recommendation changed", adviceLines(c.Recommendation))
	list("The server changed", messages(c.Server))
	for _, fields := range fieldTables(c.Fields) {
		m.printf("\n### %s\n\n", fields.Title)
		table(fields)
	}
	for _, stage := range stageTables(c.Changes) {
		m.printf("\n<details><summary>%s: %s</summary>\n\n", stage.Title, units.Plural(len(stage.Rows), "change"))
		table(stage)
		m.printf("\n</details>\n")
	}
	list("Now failing", failedLines(c.Failed))
	list("Gone from the new run", c.Gone)
	list("Only in the new run", c.Added)
	list("Warnings", messages(c.Warnings))
	_, err := io.WriteString(w, m.text.String())
	return err
}

func firstRows[T any](rows []T) (shown []T, rest string) {
	if len(rows) <= commentRows {
		return rows, ""
	}
	return rows[:commentRows], "And " + units.Count(len(rows)-commentRows) + " more."
}

func changeCount(c compare.Comparison) (count, among string) {
	count = "No significant change"
	if len(c.Changes) > 0 {
		count = units.Plural(len(c.Changes), "significant change")
	}
	among = fmt.Sprintf("in the %s that both runs have", units.Plural(c.Compared, "figure"))
	if len(c.Server) > 0 {
		return "The server now sends more than it needs to.", count + " " + among + "."
	}
	return count, among + "."
}

func adviceLines(advice *compare.Advice) []string {
	if advice == nil {
		return nil
	}
	return []string{"It was: " + advice.Old, "It is now: " + advice.New}
}

func messages(warnings []results.Warning) (lines []string) {
	for _, warning := range warnings {
		lines = append(lines, warning.Message)
	}
	return lines
}

// exactBytes writes every digit, since sizes are exact and three digits could hide a change.
func exactBytes(bytes float64) string { return units.Count(int(bytes)) + " B" }

func numeric(name string) outline.Column { return outline.Column{Name: name, Numeric: true} }

// fieldTables has one table, or none where no field grew.
func fieldTables(fields []compare.Field) []outline.Table {
	if len(fields) == 0 {
		return nil
	}
	table := outline.Table{Title: "Fields that made it grow, in uncompressed " + fields[0].Format, Columns: []outline.Column{
		{Name: "payload"}, {Name: "field", Label: true}, numeric("old"), numeric("new"), numeric("change"),
	}}
	for _, field := range fields {
		old, now := float64(field.Old), float64(field.New)
		if field.Old == 0 {
			table.Add("", field.Payload, field.Field, "", exactBytes(now), "new field")
		} else {
			table.Add("", field.Payload, field.Field, exactBytes(old), exactBytes(now), units.Change(old, now))
		}
	}
	return []outline.Table{table}
}

func stageTables(changes []compare.Change) (tables []outline.Table) {
	for _, stage := range compare.Stages {
		table := outline.Table{Title: stage, Columns: []outline.Column{{Name: "row"}, numeric("figure"), numeric("old"), numeric("new"), numeric("change")}}
		for _, change := range changes {
			write := units.Writer(change.Unit)
			if change.Unit == "bytes" {
				write = exactBytes
			}
			if change.Stage == stage {
				table.Add("", change.Row, change.Metric, write(change.Old), write(change.New), units.Change(change.Old, change.New))
			}
		}
		if len(table.Rows) > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}
