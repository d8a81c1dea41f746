package schema

import "strings"

// Path is a walk from a message through its fields. It names every step, wrappers included.
type Path []*Field

// Last returns the field at which the path ends.
func (p Path) Last() *Field { return p[len(p)-1] }

// First follows the path from a message, taking the first element of each list on the way and at the
// end. The result is unset where a list is empty or a message is missing. This is what peek reads.
func (p Path) First(v Value) Value {
	for _, f := range p {
		v = v.Get(f)
		if f.List {
			if len(v.Items()) == 0 {
				return Value{}
			}
			v = v.Items()[0]
		}
	}
	return v
}

// Get follows a path whose steps before the last are singular.
func (p Path) Get(v Value) Value {
	for _, f := range p {
		v = v.Get(f)
	}
	return v
}

// Replace returns a copy of the message m with new content at the end of the path, whose steps
// before the last must be singular.
func (p Path) Replace(m *Message, v, content Value) Value {
	if len(p) == 0 {
		return content
	}
	return v.With(m, p[0], p[1:].Replace(p[0].Message, v.Get(p[0]), content))
}

// Spell joins the path's JSON keys with dots, as the user would write it from m.
func (p Path) Spell(m *Message) string {
	var keys []string
	for _, f := range p {
		if m.Shape != Wrapper && m.Shape != Mixed {
			keys = append(keys, f.Key)
		}
		m = f.Message
	}
	return strings.Join(keys, ".")
}
