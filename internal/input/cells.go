package input

import (
	"cmp"
	"regexp"
	"strings"
)

// numberStyle is a way to write numbers: its decimal mark, and the marks that may group thousands.
type numberStyle struct {
	name, decimal, groups string
}

var (
	pointStyle = numberStyle{"point", ".", ",'\u00a0\u202f"}
	commaStyle = numberStyle{"comma", ",", ".'\u00a0\u202f"}

	// A zero in front makes a code, and so does an exponent with no point or sign, as in 0E8.
	plainNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][-+]?\d+)?|[eE][-+]\d+)?$`)
	groupedWhole = regexp.MustCompile(`^-?[1-9]\d{0,2}(_\d{3})+$`)
)

// read returns the cell as a JSON number, if it is one in this style.
func (s numberStyle) read(cell string) (string, bool) {
	cell = strings.TrimSpace(cell)
	if cell == "" || cell[0] > '9' || strings.Contains(cell, "_") {
		return "", false
	}
	whole, fraction, pointed := strings.Cut(cell, s.decimal)
	if strings.ContainsAny(whole, s.groups) {
		whole = strings.Map(func(r rune) rune {
			if strings.ContainsRune(s.groups, r) {
				return '_'
			}
			return r
		}, whole)
		if !groupedWhole.MatchString(whole) {
			return "", false
		}
		whole = strings.ReplaceAll(whole, "_", "")
	}
	if pointed {
		whole += "." + fraction
	}
	return whole, plainNumber.MatchString(whole)
}

func looksNumeric(cell string) bool {
	_, point := pointStyle.read(cell)
	_, comma := commaStyle.read(cell)
	return point || comma || allDigits(cell)
}

// columnFacts is what holds for every cell of a column that isn't empty.
type columnFacts struct {
	point, comma, boolean bool
	// marked is a cell that the two styles read differently.
	marked *cell
	// manyPoints is true for what may be addresses or versions, such as 192.168.100.200.
	manyPoints bool
}

func (d *Document) survey(column int) columnFacts {
	facts, empty := columnFacts{point: true, comma: true, boolean: true}, true
	for r := 0; r < len(d.Table.body) && (facts.point || facts.comma || facts.boolean); r++ {
		cell := &d.Table.body[r].cells[column]
		text := strings.TrimSpace(cell.Text)
		if text == "" {
			continue
		}
		empty = false
		facts.boolean = facts.boolean && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false"))
		if !strings.ContainsAny(text, ".,") {
			number, ok := pointStyle.read(text)
			if decimal, _ := ParseDecimal(number); ok && allDigits(strings.TrimPrefix(number, "-")) {
				magnitude, fits := decimal.Magnitude() // a longer run of digits is a code
				ok = fits && (!decimal.Negative || magnitude <= 1<<63)
			}
			facts.point, facts.comma = facts.point && ok, facts.comma && ok
			continue
		}
		if facts.marked == nil {
			facts.marked = cell
		}
		facts.manyPoints = facts.manyPoints || strings.Count(text, ".") > 1 && !strings.Contains(text, ",")
		if facts.point {
			_, facts.point = pointStyle.read(text)
		}
		if facts.comma {
			_, facts.comma = commaStyle.read(text)
		}
	}
	if empty {
		return columnFacts{}
	}
	return facts
}

// typeColumns gives each column the type that all its cells share. Where a schema says which columns are
// numeric, it only respells their numbers, and the cells stay Cells.
func (d *Document) typeColumns(width int, numeric []bool) error {
	facts := make([]columnFacts, width)
	var usesPoint, usesComma bool
	for i := range facts {
		if numeric != nil && !numeric[i] {
			continue
		}
		facts[i] = d.survey(i)
		usesPoint = usesPoint || facts[i].point && !facts[i].comma
		usesComma = usesComma || facts[i].comma && !facts[i].point && !facts[i].manyPoints
	}
	if given := d.Table.options.Decimal; given != "" {
		usesPoint, usesComma = given == "point", given == "comma"
	}
	for i, column := range facts {
		var style *numberStyle
		switch {
		case column.point && column.comma && column.marked != nil && usesPoint == usesComma:
			if d.Table.separator == ';' || strings.Contains(column.marked.Text, ",") {
				return d.Errorf(column.marked.Offset, "%.40q in column %.40q may have a decimal mark or a thousands mark; give --decimal point or --decimal comma",
					column.marked.Text, d.Table.keys[i])
			}
			style = &pointStyle
		case column.comma && column.marked != nil && usesComma && (!column.point || !usesPoint):
			style = &commaStyle
			if d.Table.separator == ',' && d.Table.options.Decimal == "" {
				d.warn("decimal-comma", "column %.80q is read as numbers with decimal commas; to keep it as text, give --decimal point", d.Table.keys[i])
			}
		case column.point:
			style = &pointStyle
		}
		if style == nil && numeric == nil {
			d.warnOfStrayText(i)
		}
		for r := range d.Table.body {
			retype(&d.Table.body[r].cells[i], style, column.boolean, numeric == nil)
		}
	}
	return nil
}

// warnOfStrayText points at the cell that turns a column of numbers into text, such as n/a or a unit.
func (d *Document) warnOfStrayText(column int) {
	var stray *cell
	numbers, others := 0, 0
	for r := 0; r < len(d.Table.body) && others <= numbers+10; r++ {
		switch cell := &d.Table.body[r].cells[column]; {
		case looksNumeric(cell.Text):
			numbers++
		case strings.TrimSpace(cell.Text) != "":
			others, stray = others+1, cmp.Or(stray, cell)
		}
	}
	if stray != nil && numbers >= 2*others {
		d.warn("numbers-as-text", "column %.80q is mostly numbers, but is read as text because of the cell at %s; empty that cell if it means no value",
			d.Table.keys[column], d.position(stray.Offset))
	}
}

func retype(cell *cell, style *numberStyle, boolean, setKind bool) {
	kind := String
	switch {
	case style == nil && !boolean:
	case strings.TrimSpace(cell.Text) == "":
		kind, cell.Text = Null, ""
	case boolean:
		kind, cell.Text = Bool, strings.ToLower(strings.TrimSpace(cell.Text))
	default:
		kind = Number
		cell.Text, _ = style.read(cell.Text)
	}
	if setKind {
		cell.Kind = kind
	}
}
