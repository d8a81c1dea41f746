// Package plain prints the functions that turn an application's plain objects, which are shaped as the
// user's JSON, into a library's values and back. It serves the dynamically typed languages.
//
// Each function is one expression of its argument v. It calls the helpers parse and spell, which the
// language's runner provides.
package plain

import (
	"fmt"
	"strings"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Syntax is how a language says things. Each string is a format, whose arguments its comment lists.
type Syntax struct {
	Null, False string
	Function    string // name, expression
	Constant    string // name, expression
	Choose      string // test, then, otherwise
	IsNull      string // value
	OrElse      string // value, what stands for null
	Lookup      string // table, key that stands for itself where the table lacks it
	EachItem    string // list, expression of e
	EachEntry   string // object, expression of k and e, giving a list
	EachValue   string // object, expression of k for the key, expression of e for the value
	ToObject    string // list, expression of e for the key, and for the value
	Spread      string // object, whose members join another's
	Text        string // number
	Integer     string // text
	Float       string // number or text
	Quote       func(text string) string
	// Member reads a key of v, and gives null where it is missing. Lacks tests for that.
	Member, Lacks func(key string) string
	// Object prints a plain object, and Table a lookup table. Their keys are already literals.
	Object, Table func([]Pair) string
	// Is tests that v has a JSON type: boolean, string, integer, number, array or object.
	Is map[string]string
}

// Pair is a key and an expression. A Spread has no key.
type Pair struct{ Key, Value string }

// String prints the pair as both JavaScript and Python write it in an object.
func (p Pair) String() string {
	if p.Key == "" {
		return p.Value
	}
	return p.Key + ": " + p.Value
}

// Assignment gives a field an expression.
type Assignment struct {
	Field *schema.Field
	Value string
}

// Library is how one library holds a message.
type Library struct {
	Syntax
	// New prints a value of m. Read prints the field f of v, which is null where an Optional one is unset.
	New  func(m *schema.Message, fields []Assignment) string
	Read func(m *schema.Message, f *schema.Field) string
	// ToLong and FromLong are formats that convert a 64-bit integer. Empty leaves it as it is.
	ToLong, FromLong string
	// MapKey reads the key k of a decoded map, and ToMapKey makes one. Nil leaves it as it is.
	MapKey, ToMapKey func(f *schema.Field) string
	// Entry is set where a map is a list of entries. It is a format of the key and the value.
	Entry string
	// BoxedBytes is set where bytes in a list have a table of their own. It is a format of the bytes.
	BoxedBytes string
	// Unboxes is true where a well-known wrapper's field holds the scalar itself. It may be nil.
	Unboxes func(f *schema.Field) bool
	// Takes is true where the library takes the plain value of m's field f as it is, and Gives where it
	// also decodes to that. They may be nil.
	Takes, Gives func(m *schema.Message, f *schema.Field) bool
}

// Print returns the functions from_NAME and to_NAME for each message, by its Ident.Snake. The first starts
// from a plain object, and the second ends with one.
func (l Library) Print(s *schema.Schema) string {
	var out strings.Builder
	for _, e := range s.Enums {
		var numbers, names []Pair
		for _, value := range e.Values {
			name, number := l.Quote(value.Name), fmt.Sprint(value.Number)
			numbers, names = append(numbers, Pair{name, number}), append(names, Pair{number, name})
		}
		fmt.Fprintf(&out, l.Constant, "numbers_"+e.Ident.Snake, l.Table(numbers))
		fmt.Fprintf(&out, l.Constant, "names_"+e.Ident.Snake, l.Table(names))
	}
	for _, m := range s.Messages {
		fmt.Fprintf(&out, l.Function, "from_"+m.Ident.Snake, l.from(m))
		fmt.Fprintf(&out, l.Function, "to_"+m.Ident.Snake, l.to(m))
	}
	return out.String()
}

// unlessNull converts a value that may be null.
func (l Library) unlessNull(value, converted string) string {
	if converted == value {
		return value
	}
	return fmt.Sprintf(l.Choose, fmt.Sprintf(l.IsNull, value), l.Null, converted)
}

// inner is the field that holds f's scalar: f itself, or that of the wrapper which the library drops.
func (l Library) inner(f *schema.Field) *schema.Field {
	if l.Unboxes != nil && f.Unboxed() != nil && l.Unboxes(f) {
		return f.Unboxed()
	}
	return f
}

func apply(format, value string) string {
	if format == "" {
		return value
	}
	return fmt.Sprintf(format, value)
}

// isMask tells a FieldMask from the other Opaque message, Any, which no plain object can stand for.
func isMask(m *schema.Message) bool { return !m.IsAny() }

// Layout is where a server finds its records in the plain data.
type Layout struct {
	Root   string `json:"root"`
	Record string `json:"record"`
	// List holds the keys that lead to the list. It is nil where there is none.
	List []string `json:"list"`
}

// LayoutOf describes a workload.
func LayoutOf(w *workload.Workload) Layout {
	layout := Layout{Root: w.Root.Ident.Pascal, Record: w.Record.Ident.Pascal}
	if len(w.List) > 0 {
		layout.List = []string{}
	}
	m := w.Root
	for _, f := range w.List {
		if m.Shape == schema.Record {
			layout.List = append(layout.List, f.Key)
		}
		m = f.Message
	}
	return layout
}
