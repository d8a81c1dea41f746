package report

import (
	"slices"

	"whichwire/internal/report/outline"
)

// spellMarks writes the rows' marks into their text, for the reports that have no other way to show them.
func spellMarks(t outline.Table) outline.Table {
	t.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i].Cells = make([]string, len(row.Cells))
		for j, cell := range row.Cells {
			t.Rows[i].Cells[j] = spellMark(cell, row.Marks[j], t.Columns[j])
		}
	}
	return t
}

// spellMark puts a mark on the side of its text that leaves the column lined up.
func spellMark(text string, mark outline.Mark, column outline.Column) string {
	switch {
	case mark == "":
		return text
	case column.Numeric:
		return string(mark) + " → " + text
	}
	return text + " ← " + string(mark)
}
