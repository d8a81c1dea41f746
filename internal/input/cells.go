package input

import (
	"cmp"
	"fmt"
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

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// columnFacts is what holds for the cells of a column that aren't empty.
type columnFacts struct {
	// point, comma and boolean are true where every cell can be read that way.
	point, comma, boolean bool
	// marked is a cell that the two styles read differently.
	marked *cell
	// onlyLists is true where each marked cell may be a list or an address.
	onlyLists bool
}

// listOrAddress matches 101,102,103 and 10.100.100.200, which are also numbers with thousands marks.
var listOrAddress = regexp.MustCompile(`^(\d{3}(,\d{3})+|\d+(\.\d{3}){2,})$`)

func (d *Document) survey(column int) columnFacts {
	facts, empty := columnFacts{point: true, comma: true, boolean: true, onlyLists: true}, true
	for r := 0; r < len(d.Table.body) && (facts.point || facts.comma || facts.boolean); r++ {
		cell := &d.Table.body[r].cells[column]
		text := strings.TrimSpace(cell.Text)
		if text == "" {
			continue
		}
		empty = false
		facts.boolean = facts.boolean && isBoolean(text)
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
		facts.onlyLists = facts.onlyLists && listOrAddress.MatchString(text)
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
	facts, inferring := make([]columnFacts, width), numeric == nil
	shown := map[*numberStyle]bool{}
	for i := range facts {
		if inferring || numeric[i] {
			facts[i] = d.survey(i)
		}
		if column := facts[i]; column.point != column.comma && (!column.onlyLists || !inferring) {
			shown[column.onlyStyle()] = true
		}
	}
	var shortened []string
	for i, column := range facts {
		style, err := d.chooseStyle(d.Table.keys[i], column, shown, inferring)
		if err != nil {
			return err
		}
		if style == nil && inferring {
			d.warnOfStrayText(i)
		}
		loses := false
		for r := range d.Table.body {
			loses = retype(&d.Table.body[r].cells[i], style, column.boolean, inferring) || loses
		}
		if loses && inferring {
			shortened = append(shortened, fmt.Sprintf("%.80q", d.Table.keys[i]))
		}
	}
	if len(shortened) > 0 {
		d.warn("thousands-marks", "the cells of %.400s are read as numbers, without their thousands marks; to keep a column as text, make it a string in a .proto",
			strings.Join(shortened, ", "))
	}
	return nil
}

func (f columnFacts) onlyStyle() *numberStyle {
	if f.point {
		return &pointStyle
	}
	return &commaStyle
}

// chooseStyle returns nil for a column that isn't numbers, which only its own cells decide. shown holds
// the styles that other columns are sure of. They may say what a number's mark means, but not unannounced.
func (d *Document) chooseStyle(key string, column columnFacts, shown map[*numberStyle]bool, inferring bool) (*numberStyle, error) {
	given, either := d.Table.options.Decimal, column.point && column.comma
	switch {
	case !column.point && !column.comma, !column.point && given == pointStyle.name:
		return nil, nil
	case column.marked == nil:
		return &pointStyle, nil
	case given == commaStyle.name && column.comma:
		return &commaStyle, nil
	case given == pointStyle.name:
		return &pointStyle, nil
	case column.onlyLists && inferring && (!either || shown[&pointStyle]):
		d.warn("numbers-as-text", "column %.80q may hold lists or addresses, so it is kept as text; if its marks group thousands, give --decimal %s", key, column.onlyStyle().name)
		return nil, nil
	case !either:
		if column.comma && d.Table.separator == ',' {
			d.warn("decimal-comma", "column %.80q is read as numbers with decimal commas; to keep it as text, give --decimal point", key)
		}
		return column.onlyStyle(), nil
	}
	hasComma := strings.Contains(column.marked.Text, ",")
	style := &pointStyle
	if len(shown) == 1 && shown[&commaStyle] {
		style = &commaStyle
	}
	if len(shown) != 1 && (hasComma || d.Table.separator == ';') {
		return nil, d.Errorf(column.marked.Offset, "%.40q in column %.40q may have a decimal mark or a thousands mark; give --decimal point or --decimal comma", column.marked.Text, key)
	}
	if hasComma || style == &commaStyle {
		d.warn("decimal-assumed", "column %.80q doesn't show whether its mark is for decimals or thousands, so it follows the other columns' decimal %s; settle it with --decimal point or --decimal comma", key, style.name)
	}
	return style, nil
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

// retype reports whether the cell is a number that loses a character.
func retype(cell *cell, style *numberStyle, boolean, setKind bool) (loses bool) {
	kind := String
	switch {
	case style == nil && !boolean:
	case strings.TrimSpace(cell.Text) == "":
		kind, cell.Text = Null, ""
	case boolean:
		kind, cell.Text = Bool, strings.ToLower(strings.TrimSpace(cell.Text))
	default:
		number, _ := style.read(cell.Text)
		loses = len(number) < len(strings.TrimSpace(cell.Text))
		kind, cell.Text = Number, number
	}
	if setKind {
		cell.Kind = kind
	}
	return loses
}
