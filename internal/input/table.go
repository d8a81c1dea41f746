package input

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"whichwire/internal/sys/badinput"
)

// Table is a CSV file's cells, before any has a type.
type Table struct {
	// rows has no blank row.
	rows      []row
	separator rune
	options   Options
	// width is the number of columns that most rows have.
	width int
	// keys and body are the columns' names and the records, once the header is known.
	keys  []string
	body  []row
	typed bool
}

type row struct {
	line  int
	cells []cell
}

type cell struct {
	Text   string
	Offset uint32
	Kind   Kind
}

// item makes the table a store: an array of rows, whose cells are numbered right through.
func (t *Table) item(parent Kind, at uint32) (Node, uint32) {
	width := uint32(len(t.keys))
	if parent == Array {
		return Node{Kind: Object, Offset: t.body[at].cells[0].Offset, store: t, first: at * width, count: width}, at + 1
	}
	found := t.body[at/width].cells[at%width]
	return Node{Key: t.keys[at%width], Text: found.Text, Offset: found.Offset, Kind: found.Kind}, at + 1
}

// Typed reports whether the cells have become JSON values, as InferTypes makes them.
func (t *Table) Typed() bool { return t.typed }

// sniffRows is how much of a file its separator is judged on.
const sniffRows = 200

func (d *Document) readTable(options Options) error {
	d.text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(d.text)
	if options.Decimal != "" && options.Decimal != "point" && options.Decimal != "comma" {
		return badinput.Errorf("--decimal: %q is unknown; use point or comma", options.Decimal)
	}
	t := &Table{options: options}
	d.Table = t
	// Excel's own hint. Its line is blanked, not cut, so that line numbers stay true.
	if first, rest, _ := strings.Cut(d.text, "\n"); len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") {
		d.text, t.separator = "\n"+rest, rune(first[4])
	}
	switch given := options.Separator; {
	case given == "tab" || given == `\t`:
		t.separator = '\t'
	case utf8.RuneCountInString(given) == 1 && !strings.ContainsAny(given, "\"\r\n\x00\ufffd"):
		t.separator, _ = utf8.DecodeRuneInString(given)
	case given != "":
		return badinput.Errorf("--separator: %q can't separate cells; give one character, or tab", given)
	case t.separator == 0:
		if err := d.sniffSeparator(); err != nil {
			return err
		}
	}
	var err error
	if t.rows, err = d.split(t.separator, -1); err != nil {
		return err
	}
	if len(t.rows) == 0 {
		return d.Errorf(0, "the file has no cells; give it a header and at least one row")
	}
	t.width, _ = usualWidth(t.rows)
	return nil
}

// sniffSeparator picks the separator that splits the most rows into the same number of columns.
func (d *Document) sniffSeparator() error {
	d.Table.separator = ','
	best, bestWidth, rival := 0.0, 0, rune(0)
	// A comma comes last because it is the one that also stands inside numbers and prose.
	for _, separator := range "\t;|," {
		rows, _ := d.split(separator, sniffRows)
		width, count := usualWidth(rows)
		share := float64(count) / float64(max(len(rows), 1))
		switch {
		case width < 2 || share < 0.3 || share < best:
		case share > best:
			best, bestWidth, rival, d.Table.separator = share, width, 0, separator
		case width > bestWidth && d.Table.separator != '\t' && !commasAreDecimal(rows):
			rival = separator
		}
	}
	if rival != 0 {
		return d.Errorf(0, "both %q and %q split the rows evenly; choose one with --separator", d.Table.separator, rival)
	}
	// One column of decimal commas: a header of one cell, and rows that a comma cuts into two numbers.
	if rows, _ := d.split(',', sniffRows); bestWidth == 2 && d.Table.separator == ',' && len(rows[0].cells) == 1 && commasAreDecimal(rows[1:]) {
		d.Table.separator = ';'
	}
	return nil
}

// commasAreDecimal reports whether every comma that split these rows stood between two digits.
func commasAreDecimal(rows []row) bool {
	for _, row := range rows {
		for i := 1; i < len(row.cells); i++ {
			left, right := row.cells[i-1].Text, row.cells[i].Text
			if left == "" || right == "" || !allDigits(left[len(left)-1:]) || !allDigits(right[:1]) {
				return false
			}
		}
	}
	return true
}

func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// split reads up to limit rows, or all when it is negative. It returns the rows before any error too.
func (d *Document) split(separator rune, limit int) (rows []row, err error) {
	rows, err = d.splitQuoted(separator, limit, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in 5" disk
		rows, err = d.splitQuoted(separator, limit, true)
	}
	var broken *csv.ParseError
	if errors.As(err, &broken) {
		err = badinput.Errorf(`%s:%d: a quoted cell isn't closed properly; end it with a quote, and double any quote inside it ("")`, d.Name, broken.StartLine)
	} else if err != nil {
		err = badinput.Errorf("%s:1: %v; choose another with --separator", d.Name, err)
	}
	return rows, err
}

func (d *Document) splitQuoted(separator rune, limit int, lazy bool) (rows []row, err error) {
	reader := csv.NewReader(strings.NewReader(d.text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.LazyQuotes = separator, -1, true, lazy
	reader.TrimLeadingSpace = spacedOut(d.text, separator)
	line, lineStart := 1, 0
	for len(rows) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			continue
		}
		row := row{cells: make([]cell, len(cells))}
		for i, text := range cells {
			cellLine, column := reader.FieldPos(i)
			for ; line < cellLine; line++ {
				lineStart += strings.IndexByte(d.text[lineStart:], '\n') + 1
			}
			if reader.TrimLeadingSpace {
				text = strings.TrimRight(text, " ")
			}
			row.cells[i] = cell{Kind: Cell, Text: text, Offset: uint32(lineStart + column - 1)}
			if i == 0 {
				row.line = line
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

var quotedCell = regexp.MustCompile(` ?"[^"]*"`)

// spacedOut reports whether the file was typed with a space after each separator, going by its first
// lines. A quoted or an empty cell may go without.
func spacedOut(text string, separator rune) bool {
	if separator == '\t' || separator == ' ' {
		return false
	}
	spaced := 0
	for line := range strings.Lines(text[:min(len(text), 4096)]) {
		for _, cell := range strings.Split(quotedCell.ReplaceAllString(strings.TrimSpace(line), ""), string(separator))[1:] {
			if cell != "" && cell[0] != ' ' {
				return false
			}
			spaced += min(len(cell), 1)
		}
	}
	return spaced > 0
}
