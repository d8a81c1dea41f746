package evolve

import (
	"slices"
	"strconv"
	"strings"
	"text/scanner"

	"whichwire/internal/schema"
)

// FBS is the outline of a .fbs file.
type FBS struct {
	Namespace, Root string

	text         string
	declarations []*declaration
	byName       map[string]*declaration
	// headerEnd is the end of the line of the last statement that must come before every type.
	headerEnd int
}

// declaration is a table, a struct, an enum or a union.
type declaration struct {
	kind, name string
	// storage is an enum's integer type.
	storage string
	members []member
	// brace is the offset of the closing brace, and end that of the last token before it.
	brace, end int
}

// member is a field, as name:spelling attributes, or an enum's value, as name = spelling.
type member struct {
	name, spelling, attributes string
	// typeName is the type within spelling.
	typeName string
}

// id is a field's explicit slot, or -1.
func (m member) id() int {
	attributes := strings.FieldsFunc(m.attributes, func(r rune) bool { return strings.ContainsRune("(,:)", r) })
	if at := slices.Index(attributes, "id"); at >= 0 && at+1 < len(attributes) {
		id, _ := strconv.Atoi(attributes[at+1]) // flatc refuses anything else
		return id
	}
	return -1
}

// ReadFBS finds the declarations of a .fbs. It checks nothing: that is for flatc.
func ReadFBS(text string) *FBS {
	f := &FBS{text: text, byName: map[string]*declaration{}}
	tokens := schema.Tokens(text)
	for tokens.Scan() != scanner.EOF {
		switch keyword := tokens.TokenText(); keyword {
		case "namespace", "include":
			if name := strings.Join(until(tokens, ";"), ""); keyword == "namespace" {
				f.Namespace = name
			}
			if len(f.declarations) == 0 {
				f.headerEnd = tokens.Offset + strings.IndexAny(text[tokens.Offset:]+"\n", "\r\n")
			}
		case "root_type":
			if name := until(tokens, ";"); len(name) > 0 {
				f.Root = name[len(name)-1]
			}
		case "table", "struct", "enum", "union":
			if header := until(tokens, "{"); len(header) > 0 {
				d := &declaration{kind: keyword, name: header[0], storage: header[min(2, len(header)-1)], end: tokens.Pos().Offset}
				d.readMembers(tokens)
				f.declarations, f.byName[d.name] = append(f.declarations, d), d
			}
		}
	}
	return f
}

// IsEmpty reports whether there was no such file.
func (f *FBS) IsEmpty() bool { return f.text == "" }

func until(tokens *scanner.Scanner, end string) (words []string) {
	for tokens.Scan() != scanner.EOF && tokens.TokenText() != end {
		words = append(words, tokens.TokenText())
	}
	return words
}

func (d *declaration) readMembers(tokens *scanner.Scanner) {
	var words []string
	flush := func() {
		if len(words) > 0 {
			d.members = append(d.members, readMember(words))
		}
		words = nil
	}
	for token := tokens.Scan(); token != scanner.EOF && token != '}'; token = tokens.Scan() {
		if d.end = tokens.Pos().Offset; token == ';' || token == ',' && d.kind == "enum" {
			flush()
		} else {
			words = append(words, tokens.TokenText())
		}
	}
	flush()
	d.brace = tokens.Offset
}

func readMember(words []string) member {
	m, rest := member{name: words[0]}, words[min(2, len(words)):]
	if at := slices.Index(rest, "("); at >= 0 {
		m.attributes, rest = " "+strings.Join(rest[at:], ""), rest[:at]
	}
	m.spelling = strings.Replace(strings.Join(rest, ""), "=", " = ", 1)
	whole, _, _ := strings.Cut(m.spelling, " = ")
	m.typeName = strings.Trim(whole, "[]")
	return m
}
