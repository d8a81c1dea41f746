package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Column is a field that a table's column may fill.
type Column struct {
	// Key is the name that its cells get, and Names are the headers that mean it.
	Key     string
	Names   []string
	Numeric bool
}

// InferTypes makes Root an array with one object per row, going by the header and the cells alone.
func (d *Document) InferTypes() error {
	header, body, err := d.cutTitle()
	if err != nil {
		return err
	}
	if header == nil {
		return d.Errorf(0, "with no header, the columns have no names; give a .proto, whose field order names them")
	}
	if d.Table.options.HeaderLine == nil {
		likeData, isSure := judgeHeader(header, body)
		if likeData != nil {
			return d.Errorf(likeData.Offset, "this cell is like those below it, so the first row may not be a header; if it is, give --header-line %d, and if not, add one or give a .proto", header.line)
		}
		if !isSure {
			d.warn("header-assumed", "line %d is taken for the header, so results and reports show its cells as field names; if it is a record, add a header, and if not, give --header-line %[1]d", header.line)
		}
	}
	keys, err := d.columnNames(header, body)
	if err != nil {
		return err
	}
	if err := d.fillObjects(keys, body); err != nil {
		return err
	}
	d.Table.typed = true
	return d.typeColumns(len(keys), nil)
}

// UseColumns makes Root an array with one object of Cells per row. The header picks among the columns
// given; where there is none, they come in order.
func (d *Document) UseColumns(columns []Column) error {
	header, body, err := d.cutTitle()
	if err != nil {
		return err
	}
	named := func(cell cell) int {
		exact := slices.IndexFunc(columns, func(c Column) bool { return slices.Contains(c.Names, strings.TrimSpace(cell.Text)) })
		if exact >= 0 {
			return exact
		}
		return slices.IndexFunc(columns, func(c Column) bool { return fold(c.Key) == fold(cell.Text) && fold(c.Key) != "" })
	}
	if header != nil && d.Table.options.HeaderLine == nil {
		matches := 0
		for _, cell := range header.cells {
			if named(cell) >= 0 {
				matches++
			}
		}
		// One cell of data may spell a field's name by chance, but then the row is like the others too.
		if likeData, _ := judgeHeader(header, body); matches == 0 || 2*matches < len(header.cells) && likeData != nil {
			if likeData == nil {
				d.warn("no-header", "the first row names no field, so it is read as data, in field order; if it is a header, rename its columns")
			}
			header, body = nil, d.Table.rows[len(d.Table.rows)-len(body)-1:]
		}
	}

	var keys []string
	var numeric []bool
	if header == nil {
		for _, column := range columns {
			keys, numeric = append(keys, column.Key), append(numeric, column.Numeric)
		}
	} else if keys, err = d.columnNames(header, body); err != nil {
		return err
	} else {
		numeric = make([]bool, len(keys))
		for i := range keys {
			if found := named(header.cells[i]); found >= 0 {
				keys[i], numeric[i] = columns[found].Key, columns[found].Numeric
			}
		}
	}
	if err := d.fillObjects(keys, body); err != nil {
		return err
	}
	return d.typeColumns(len(keys), numeric)
}

func fold(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

// cutTitle drops the lines above the table. header is its first row, or nil if the user says there is none.
func (d *Document) cutTitle() (header *row, body []row, err error) {
	t := d.Table
	if line := t.options.HeaderLine; line != nil {
		if *line == 0 {
			return nil, t.rows, nil
		}
		i := slices.IndexFunc(t.rows, func(row row) bool { return row.line == *line })
		if i < 0 {
			return nil, nil, d.Errorf(0, "no row starts on line %d; give --header-line the line of the column names", *line)
		}
		return &t.rows[i], t.rows[i+1:], nil
	}
	used := 0
	for _, row := range t.rows {
		if len(row.cells) == t.width {
			used = max(used, filled(row))
		}
	}
	first := 0
	for first < len(t.rows)-1 && isTitle(t.rows[first], used) {
		first++
	}
	if first > 0 {
		d.warn("title", "the table is taken to start on line %d, below a title; if not, give --header-line", t.rows[first].line)
	}
	return &t.rows[first], t.rows[first+1:], nil
}

// filled is the row's length without the empty cells at its end.
func filled(row row) int {
	n := len(row.cells)
	for n > 0 && strings.TrimSpace(row.cells[n-1].Text) == "" {
		n--
	}
	return n
}

// isTitle takes a spreadsheet's padding into account: it saves a title with as many cells as the table.
func isTitle(row row, width int) bool {
	comment := strings.HasPrefix(row.cells[0].Text, "# ") && filled(row) != width
	return comment || width > 1 && filled(row) <= width/2 || len(row.cells) < width-1
}

// columnNames reads the header. Columns at the end with no name and no data are a spreadsheet's padding.
func (d *Document) columnNames(header *row, body []row) ([]string, error) {
	width := filled(*header)
	for _, row := range body {
		width = max(width, min(filled(row), len(header.cells)))
	}
	keys, seen := make([]string, width), map[string]bool{}
	for i, cell := range header.cells[:width] {
		keys[i] = strings.TrimSpace(cell.Text)
		if keys[i] == "" && i > 0 && d.Table.options.HeaderLine == nil && slices.ContainsFunc(body, func(row row) bool { return i < len(row.cells) && row.cells[i].Text != "" }) {
			return nil, d.Errorf(cell.Offset, "column %d has data but no name, so this row may be a title; name the column, or give --header-line", i+1)
		}
		if seen[keys[i]] {
			renamed := fmt.Sprintf("%s (column %d)", keys[i], i+1)
			d.warn("duplicate-key", "two columns are named %.80q; the later one is read as %.100q", keys[i], renamed)
			keys[i] = renamed
		}
		seen[keys[i]] = true
	}
	return keys, nil
}

var totalLabel = regexp.MustCompile(`(?i)^\s*(grand )?(totals?|sum|summe|gesamt):?\s*$`)

func (d *Document) fillObjects(keys []string, body []row) error {
	if len(body) == 0 {
		return d.Errorf(0, "the file has a header and no rows; give it at least one")
	}
	for r := range body {
		row := &body[r]
		if filled(*row) > len(keys) || len(row.cells) < len(keys) {
			return d.Errorf(row.cells[0].Offset, "this row has %d cells, but the table has %d columns; quote any cell that holds %q, fill in or remove the row, or give --separator or --header-line",
				len(row.cells), len(keys), d.Table.separator)
		}
		row.cells = row.cells[:len(keys)]
		if len(keys) > 1 && slices.EqualFunc(row.cells, keys, func(cell cell, key string) bool { return cell.Text == key }) {
			return d.Errorf(row.cells[0].Offset, "this row repeats the header, as when files are joined; remove it")
		}
	}
	if last := body[len(body)-1]; len(keys) > 1 && totalLabel.MatchString(last.cells[0].Text) {
		d.warn("total-row", "the last row, at %s, looks like a total, but is measured as a record; remove it if it isn't one", d.position(last.cells[0].Offset))
	}
	d.Table.keys, d.Table.body = keys, body
	d.Root = Node{Kind: Array, store: d.Table, count: uint32(len(body))}
	return nil
}
