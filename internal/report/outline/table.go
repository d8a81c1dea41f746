package outline

import (
	"fmt"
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
	Mark   Mark
}

// Row has a cell for each column. A cell is empty where nothing was measured.
type Row struct {
	Format string
	Cells  []string
	// Marks has one for each cell.
	Marks []Mark
}

func label(name string) Column    { return Column{Name: name, Label: true} }
func text(name string) Column     { return Column{Name: name} }
func number(name string) Column   { return Column{Name: name, Numeric: true} }
func optional(name string) Column { return Column{Name: name, Numeric: true, Optional: true} }

// Add appends a row.
func (t *Table) Add(format string, cells ...string) {
	t.Rows = append(t.Rows, Row{Format: format, Cells: cells, Marks: make([]Mark, len(cells))})
}

// addMarked appends a row whose label carries a mark.
func (t *Table) addMarked(mark Mark, format string, cells ...string) {
	t.Add(format, cells...)
	t.Rows[len(t.Rows)-1].Marks[t.LabelColumn()] = mark
}

// extend appends a cell.
func (r *Row) extend(cell string, mark Mark) {
	r.Cells, r.Marks = append(r.Cells, cell), append(r.Marks, mark)
}

// LabelColumn returns the position of the column that names the rows.
func (t Table) LabelColumn() int {
	return max(0, slices.IndexFunc(t.Columns, func(c Column) bool { return c.Label }))
}

// Wide reports whether a phone lacks the room for the columns side by side.
func (t Table) Wide() bool {
	return len(t.Columns) > 4 || len(filter(t.Columns, func(c Column) bool { return !c.Numeric })) > 2
}

// Without returns a copy that lacks one column.
func (t Table) Without(column int) Table {
	rest := Table{Title: t.Title, Columns: slices.Delete(slices.Clone(t.Columns), column, column+1)}
	for _, row := range t.Rows {
		row.Cells = slices.Delete(slices.Clone(row.Cells), column, column+1)
		row.Marks = slices.Delete(slices.Clone(row.Marks), column, column+1)
		rest.Rows = append(rest.Rows, row)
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

// leadWithMarks moves today's rows to the top, and the advised ones under them.
func (t Table) leadWithMarks() {
	slices.SortStableFunc(t.Rows, func(a, b Row) int { return place(a.Marks...) - place(b.Marks...) })
}

// A table or list that can grow with the input shows shownRows. The page folds away up to MostRows.
const (
	shownRows = 15
	MostRows  = 200
)

// setLongTable shows some of a table's rows, and folds more of it away. The noun says what a row is.
func (f *Figure) setLongTable(t Table, noun string, shows func(row int) bool) {
	f.Table = Table{Columns: t.Columns}
	for i, row := range t.Rows {
		if shows(i) {
			f.Table.Rows = append(f.Table.Rows, row)
		}
	}
	if len(f.Table.Rows) == len(t.Rows) {
		return
	}
	all, where := units.Plural(len(t.Rows), noun), "report.html"
	t.Title = "All " + all
	if len(t.Rows) > MostRows {
		t.Title, t.Rows, where = "The first "+units.Plural(MostRows, noun), t.Rows[:MostRows], "results.json"
	}
	f.Details = append(f.Details, t)
	f.Notes = append(f.Notes, fmt.Sprintf("These are %d of %s; %s lists them all.", len(f.Table.Rows), all, where))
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

// addSamples adds a column of the rows' sample counts, where they aren't all the same. A row with none is left blank.
func (t *Table) addSamples(name string, counts []int) {
	if len(distinct(filter(counts, func(count int) bool { return count > 0 }), strconv.Itoa)) < 2 {
		return
	}
	t.Columns = append(t.Columns, number(name))
	for i, count := range counts {
		t.Rows[i].extend(when(count > 0, strconv.Itoa(count)), "")
	}
}

const roughNote = "Rough: with fewer than six samples, ± spans the fastest to the slowest."
