package input

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isPlainTable tells a table from other text, such as an error message, a log or YAML.
func (t *Table) isPlainTable() bool {
	rows := t.rows[:min(len(t.rows), sniffRows)]
	if t.width == 1 {
		hasSpace := func(r row) bool { return strings.ContainsAny(strings.TrimSpace(r.cells[0].Text), " \t") }
		return len(rows) > 2 && !slices.ContainsFunc(rows[1:], hasSpace)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return len(r.cells) != t.width || countFilled(r) < 2
	})
	if len(rows) < 2 {
		return false
	}
	last := strings.TrimSpace(rows[0].cells[t.width-1].Text)
	isSentence := strings.Contains(last, " ") && strings.ContainsAny(last[len(last)-1:], ".!:")
	return !isSentence || slices.ContainsFunc(rows[1].cells, func(c cell) bool { return looksNumeric(c.Text) })
}

func countFilled(r row) (n int) {
	for _, cell := range r.cells {
		n += min(len(strings.TrimSpace(cell.Text)), 1)
	}
	return n
}

// judgeHeader compares the first row with those below it. It returns a cell that shows the row to be a
// record, or else whether anything shows it to be a header. A mistake would put a record in the report.
func judgeHeader(header *row, body []row) (likeData *cell, isSure bool) {
	var alike *cell
	for i := range header.cells {
		top, below := strings.TrimSpace(header.cells[i].Text), cellsBelow(header, body, i)
		all := func(test func(string) bool) bool {
			return len(below) > 0 && !slices.ContainsFunc(below, func(text string) bool { return !test(text) })
		}
		isDataText := func(text string) bool { return IsDataKey(text) && !looksNumeric(text) }
		switch {
		case top == "":
		case looksNumeric(top) && (len(body) == 0 || slices.ContainsFunc(below, looksNumeric)),
			isDataText(top) && slices.ContainsFunc(below, isDataText):
			return &header.cells[i], false
		case all(func(text string) bool { return lookOf(top) < lookOf(text) }):
			isSure = true
		case slices.Contains(below, top),
			lookOf(top) == valueLook && all(func(text string) bool { return lookOf(text) == valueLook }),
			all(func(text string) bool { return startAlike(top, text) }):
			alike = &header.cells[i]
		}
	}
	if isSure {
		return nil, true
	}
	return alike, false
}

// cellsBelow returns the start of a column, without empty cells and repeats of the whole first row.
func cellsBelow(header *row, body []row, column int) (texts []string) {
	for _, r := range body[:min(len(body), sniffRows)] {
		if column >= len(r.cells) || slices.EqualFunc(r.cells, header.cells, func(a, b cell) bool { return a.Text == b.Text }) {
			continue
		}
		if text := strings.TrimSpace(r.cells[column].Text); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// The looks of a cell, from the most like a column's name to the least.
const (
	lowerLook = iota
	capitalLook
	valueLook
	numberLook
)

func lookOf(text string) int {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case looksNumeric(text):
		return numberLook
	case strings.ContainsAny(text, "0123456789@") || isBoolean(text):
		return valueLook
	case unicode.IsUpper(first):
		return capitalLook
	default:
		return lowerLook
	}
}

// startAlike is true of two values of one series, but not of a name and a value that is made from it.
func startAlike(top, text string) bool {
	const shared = 5
	return len(top) > shared && strings.HasPrefix(text, top[:shared]) && !strings.HasPrefix(text, top)
}
