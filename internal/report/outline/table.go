package outline

import (
	"fmt"
	"slices"
	"strconv"

	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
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
	// beside tells apart columns of one name, such as the ± of each figure.
	beside string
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

var formatColumn = Column{Name: "format", Optional: true}

func ofFormat(name, format string, mark Mark) Column {
	return Column{Name: name, Numeric: true, Format: format, Mark: mark}
}

func (c Column) has(text string) cell               { return cell{c, text, ""} }
func (c Column) marked(text string, mark Mark) cell { return cell{c, text, mark} }

// ms and bytes leave a cell empty where its figure is zero, which means unknown.
func (c Column) ms(value float64) cell    { return c.has(positive(value, units.Milliseconds)) }
func (c Column) bytes(value float64) cell { return c.has(positive(value, units.Bytes)) }

func (c Column) after(name string) Column {
	c.beside = name
	return c
}

// Add appends a row.
func (t *Table) Add(format string, cells ...string) {
	t.Rows = append(t.Rows, Row{Format: format, Cells: cells, Marks: make([]Mark, len(cells))})
}

// cell is one figure, and the column that it belongs in.
type cell struct {
	Column
	text string
	mark Mark
}

// addCells appends a row, and any of its columns that the table lacks.
func (t *Table) addCells(format string, cells ...cell) {
	t.Add(format, make([]string, len(t.Columns))...)
	for _, c := range cells {
		if !slices.Contains(t.Columns, c.Column) {
			t.Columns = append(t.Columns, c.Column)
			for i := range t.Rows {
				t.Rows[i].Cells, t.Rows[i].Marks = append(t.Rows[i].Cells, ""), append(t.Rows[i].Marks, "")
			}
		}
		row, column := t.Rows[len(t.Rows)-1], slices.Index(t.Columns, c.Column)
		row.Cells[column], row.Marks[column] = c.text, c.mark
	}
}

// LabelColumn returns the position of the column that names the rows.
func (t Table) LabelColumn() int {
	return max(0, slices.IndexFunc(t.Columns, func(c Column) bool { return c.Label }))
}

// Wide reports whether a phone lacks the room for the columns side by side.
func (t Table) Wide() bool {
	return len(t.Columns) > 4 || len(lists.Keep(t.Columns, func(c Column) bool { return !c.Numeric })) > 2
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

// tidied returns the table without its empty columns, and with today's rows and the advised ones at the top.
func (t Table) tidied() Table {
	for column := len(t.Columns) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[column] != "" }) {
			t = t.Without(column)
		}
	}
	slices.SortStableFunc(t.Rows, func(a, b Row) int { return place(a.Marks...) - place(b.Marks...) })
	return t
}

// A table or list that can grow with the input shows shownRows. The page folds away up to MostRows.
const (
	shownRows = 15
	MostRows  = 200
)

// foldLongTable leaves the first rows in the open, and folds more of them away.
func (f *Figure) foldLongTable() {
	t := f.Table
	if len(t.Rows) <= shownRows {
		return
	}
	f.Table.Rows = t.Rows[:shownRows]
	all, where := units.Plural(len(t.Rows), "row"), "report.html"
	t.Title = "All " + all
	if len(t.Rows) > MostRows {
		t.Title, t.Rows, where = "The first "+units.Plural(MostRows, "row"), t.Rows[:MostRows], "results.json"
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

// sampleCounts writes how many samples each row has, unless all that have any have as many.
func sampleCounts(samples [][]float64) []string {
	counts := make([]string, len(samples))
	count := func(row []float64) int { return len(row) }
	if len(distinct(lists.Keep(samples, func(row []float64) bool { return len(row) > 0 }), count)) > 1 {
		for i, row := range samples {
			counts[i] = when(len(row) > 0, strconv.Itoa(len(row)))
		}
	}
	return counts
}

const roughNote = "Rough: with fewer than six samples, ± spans the fastest to the slowest."
