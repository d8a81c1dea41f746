package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
	"whichwire/internal/results/compare"
	"whichwire/internal/results/units"
)

// mostRows is the length of a table or a list in Markdown, since a comment's length is limited.
const mostRows = 40

// changeSheet is a comparison in the order in which it matters: causes, then figures, then the rest.
type changeSheet struct {
	headline, count string
	causes, rest    []titledList
	fields, stages  []outline.Table
}

type titledList struct {
	title string
	items []string
}

// newChangeSheet only counts the slight changes, unless they fail the threshold.
func newChangeSheet(c compare.Comparison, threshold float64) changeSheet {
	changes := slices.DeleteFunc(slices.Clone(c.Changes), func(change compare.Change) bool { return change.Slight(threshold) })
	slices.SortStableFunc(changes, func(a, b compare.Change) int { return cmp.Compare(b.Weight(), a.Weight()) })
	sheet := changeSheet{
		headline: "No significant change", count: fmt.Sprintf("in the %s that both runs have.", units.Plural(c.Compared, "figure")),
		causes: []titledList{
			{"The server got worse", messages(c.Server)}, {"The server got better", messages(c.Improved)},
			{"Now failing", failedLines(c.Failed)}, {"Gone from the new run", c.Gone}, {"The recommendation changed", adviceLines(c.Recommendation)},
		},
		rest:   []titledList{{"The same calls under other names", c.Regrouped}, {"Only in the new run", c.Added}},
		stages: stageTables(changes),
	}
	if len(changes) > 0 {
		sheet.headline, sheet.fields = units.Plural(len(changes), "significant change"), fieldTables(c.Fields)
	}
	if slight := len(c.Changes) - len(changes); slight > 0 {
		sheet.count += fmt.Sprintf(" Left out: %s that moved by no more than 1%% or 2 bytes.", units.Plural(slight, "size"))
	}
	switch {
	case len(c.Server) > 0:
		sheet.headline, sheet.count = "The server now sends more than it needs to.", sheet.headline+" "+sheet.count
	case len(c.Improved) > 0:
		sheet.headline, sheet.count = "The server now sends its replies in a better way.", sheet.headline+" "+sheet.count
	}
	return sheet
}

// Changes prints a comparison for a terminal. See also Warnings.
func Changes(w io.Writer, c compare.Comparison, threshold float64) error {
	s, sheet := newConsole(w), newChangeSheet(c, threshold)
	s.paragraph("", sheet.headline, sheet.count, s.plain)
	for _, list := range sheet.causes {
		s.list(list.title, list.items)
	}
	for _, table := range append(sheet.fields, sheet.stages...) {
		s.heading(table.Title, "")
		s.table(table)
	}
	for _, list := range sheet.rest {
		s.list(list.title, list.items)
	}
	return s.writeTo(w)
}

// ChangesMarkdown writes a comparison for a pull request: the causes in the open, and the figures folded away.
func ChangesMarkdown(w io.Writer, c compare.Comparison, threshold float64) error {
	var m markdown
	sheet := newChangeSheet(c, threshold)
	m.printf("## whichwire\n\n**%s** %s\n", sheet.headline, sheet.count)
	lists := func(lists []titledList) {
		for _, list := range lists {
			shown, rest := firstRows(list.items)
			m.list(list.title, shown)
			m.paragraph(rest)
		}
	}
	table := func(t outline.Table) {
		var rest string
		t.Rows, rest = firstRows(t.Rows)
		m.table(t)
		m.paragraph(rest)
	}
	lists(sheet.causes)
	for _, fields := range sheet.fields {
		m.printf("\n### %s\n\n", fields.Title)
		table(fields)
	}
	for _, stage := range sheet.stages {
		m.printf("\n<details><summary>%s: %s</summary>\n\n", stage.Title, units.Plural(len(stage.Rows), "change"))
		table(stage)
		m.printf("\n</details>\n")
	}
	lists(append(sheet.rest, titledList{"Warnings", messages(c.Warnings)}))
	_, err := io.WriteString(w, m.text.String())
	return err
}

func firstRows[T any](rows []T) (shown []T, rest string) {
	if len(rows) <= mostRows {
		return rows, ""
	}
	return rows[:mostRows], "And " + units.Count(len(rows)-mostRows) + " more."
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
