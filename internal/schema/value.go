package schema

import "math"

// Value is the content of a message, a list, a map or a scalar. It carries no type: the Field or
// Message beside it says how to read it. The zero Value is unset, and reads as zero or empty.
// Values are shared between payloads, so they are never changed once built.
type Value struct {
	bits uint64
	// ref is nil when unset, a string for text, a []Value for items, and otherwise isSet.
	ref any
}

type isSet struct{}

// Int makes a signed integer or an enum's number.
func Int(n int64) Value { return Value{uint64(n), isSet{}} }

// Uint makes an unsigned integer.
func Uint(n uint64) Value { return Value{n, isSet{}} }

// Float makes a double, or a float that has been rounded to 32 bits.
func Float(x float64) Value { return Value{math.Float64bits(x), isSet{}} }

// SpelledFloat makes a double that remembers the user's digits, such as 2.0, as its Text.
func SpelledFloat(x float64, literal string) Value { return Value{math.Float64bits(x), literal} }

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Uint(1)
	}
	return Uint(0)
}

// Text makes a string or bytes.
func Text(s string) Value { return Value{ref: s} }

// Items makes a message (one item per field), a list, or a map (keys and values in turn).
func Items(items []Value) Value { return Value{ref: items} }

// IsSet reports whether the value is present. That matters only for Optional fields.
func (v Value) IsSet() bool { return v.ref != nil }

// Int reads a signed integer or an enum's number.
func (v Value) Int() int64 { return int64(v.bits) }

// Uint reads an unsigned integer.
func (v Value) Uint() uint64 { return v.bits }

// Float reads a float or a double.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Bool reads a boolean.
func (v Value) Bool() bool { return v.bits != 0 }

// Text reads a string or bytes.
func (v Value) Text() string {
	s, _ := v.ref.(string)
	return s
}

// Items reads a list's elements, or a map's keys and values in turn.
func (v Value) Items() []Value {
	items, _ := v.ref.([]Value)
	return items
}

// Get reads one field of a message. Every field of an unset message is unset.
func (v Value) Get(f *Field) Value {
	if items := v.Items(); f.Index < len(items) {
		return items[f.Index]
	}
	return Value{}
}

// With returns a copy of the message m in which one field is replaced.
func (v Value) With(m *Message, f *Field, content Value) Value {
	items := make([]Value, len(m.Fields))
	copy(items, v.Items())
	items[f.Index] = content
	return Items(items)
}

// HoldsNothing reports whether v, as the content of f, is what f.Unset spells and what the binary
// formats leave out.
func (f *Field) HoldsNothing(v Value) bool {
	switch {
	case f.Optional:
		return !v.IsSet()
	case !f.Singular():
		return len(v.Items()) == 0
	case IsFloat(f.Kind):
		return v.bits == 0
	default:
		return v.bits == 0 && v.Text() == ""
	}
}

// Walk calls visit for each field of a message, and, where visit returns true, goes on into the messages
// that the field holds.
func (m *Message) Walk(v Value, visit func(m *Message, f *Field, content Value) bool) {
	for _, f := range m.Fields {
		content := v.Get(f)
		if !visit(m, f, content) || f.Message == nil || !content.IsSet() {
			continue
		}
		if f.Singular() {
			f.Message.Walk(content, visit)
			continue
		}
		for i, item := range content.Items() {
			if f.List || i%2 == 1 {
				f.Message.Walk(item, visit)
			}
		}
	}
}
