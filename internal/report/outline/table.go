package outline

import (
	"slices"
	"strconv"

	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
)

// Table holds figures that are already written for people.
type Table struct {
	Title   string
	Columns []Column
	Rows    []Row
}

// Column is a table's heading.
type Column struct {
	Name    string
	Numeric bool
	// Optional columns give way, last first, where the table is too wide.
	Optional bool
	// Label marks the column that names the row, and carries its format's colour.
	Label bool
	// Format is set where the whole column is about one.
	Format string
}

// Row has a cell for each column. A cell is empty where nothing was measured.
type Row struct {
	Format string
	Cells  []string
}

func label(name string) Column    { return Column{Name: name, Label: true} }
func text(name string) Column     { return Column{Name: name} }
func number(name string) Column   { return Column{Name: name, Numeric: true} }
func optional(name string) Column { return Column{Name: name, Numeric: true, Optional: true} }

// Add appends a row.
func (t *Table) Add(format string, cells ...string) {
	t.Rows = append(t.Rows, Row{Format: format, Cells: cells})
}

// Without returns a copy that lacks one column.
func (t Table) Without(column int) Table {
	rest := Table{Title: t.Title, Columns: slices.Delete(slices.Clone(t.Columns), column, column+1)}
	for _, row := range t.Rows {
		rest.Add(row.Format, slices.Delete(slices.Clone(row.Cells), column, column+1)...)
	}
	return rest
}

// Trimmed returns the table without its empty columns.
func (t Table) Trimmed() Table {
	for column := len(t.Columns) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[column] != "" }) {
			t = t.Without(column)
		}
	}
	return t
}

// ranks writes each row's place, or nothing where there is no contest or no samples to judge it by.
func ranks(samples [][]float64) []string {
	places := make([]string, len(samples))
	if len(samples) < 2 || slices.ContainsFunc(samples, func(row []float64) bool { return len(row) == 0 }) {
		return places
	}
	for i, rank := range stats.Ranks(samples) {
		places[i] = strconv.Itoa(rank)
	}
	return places
}

// spread writes the longer side of an interval as a share of its median.
func spread(median, low, high float64) string {
	if median <= 0 || high <= low {
		return ""
	}
	return "±" + units.Percent(max(high-median, median-low)/median)
}

const roughNote = "Rough: with fewer than six samples, ± spans the fastest to the slowest."
