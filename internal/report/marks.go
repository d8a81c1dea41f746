package report

import (
	"slices"

	"whichwire/internal/report/outline"
)

// spellMarks writes a table's marks into its text, for the reports that have no other way to show them.
func spellMarks(t outline.Table) outline.Table {
	spell := func(text string, mark outline.Mark, column outline.Column) string {
		switch {
		case mark == "":
			return text
		case column.Numeric:
			return string(mark) + " → " + text
		}
		return text + " ← " + string(mark)
	}
	t.Columns, t.Rows = slices.Clone(t.Columns), slices.Clone(t.Rows)
	for i, column := range t.Columns {
		t.Columns[i].Name = spell(column.Name, column.Mark, column)
	}
	for i, row := range t.Rows {
		t.Rows[i].Cells = make([]string, len(row.Cells))
		for j, cell := range row.Cells {
			t.Rows[i].Cells[j] = spell(cell, row.Marks[j], t.Columns[j])
		}
	}
	return t
}
