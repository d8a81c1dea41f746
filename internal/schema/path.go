package schema

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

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

// FindPath reads a dotted path of JSON keys or Protobuf field names. Lists are passed through, and
// wrappers are stepped into on the way but not at the end. A key may itself hold dots.
func (m *Message) FindPath(text string) (Path, error) {
	var path Path
	for rest := text; ; {
		for steps := 0; m != nil && m.Shape == Wrapper && !m.WellKnown && !m.Fields[0].IsMap() && steps < 1000; steps++ {
			path, m = append(path, m.Fields[0]), m.Fields[0].Message
		}
		if m == nil || m.Shape != Record || len(path) > 0 && path.Last().IsMap() {
			return nil, fmt.Errorf("%q has nothing named %q inside it; end the path sooner", strings.TrimSuffix(strings.TrimSuffix(text, rest), "."), rest)
		}
		f, name := m.fieldAtStart(rest)
		if f == nil {
			return nil, fmt.Errorf("%s has no field %q; choose from %s", m.Desc.Name(), rest, m.KeyList())
		}
		path = append(path, f)
		if name == rest {
			return path, nil
		}
		m, rest = f.Message, rest[len(name)+1:]
	}
}

// fieldAtStart finds the field with the longest name that is the first step of a path.
func (m *Message) fieldAtStart(path string) (found *Field, spelled string) {
	for _, names := range []func(*Field) string{
		func(f *Field) string { return f.Key },
		func(f *Field) string { return f.Desc.JSONName() },
		func(f *Field) string { return string(f.Desc.Name()) },
	} {
		for _, f := range m.Fields {
			name := names(f)
			if (path == name || strings.HasPrefix(path, name+".")) && (found == nil || len(name) > len(spelled)) {
				found, spelled = f, name
			}
		}
	}
	return found, spelled
}

// KeyList names the message's first few keys, for an error message.
func (m *Message) KeyList() string {
	keys := lists.Map(m.Fields, func(f *Field) string { return strconv.Quote(f.Key) })
	return cmp.Or(units.List(keys, 12), "no fields")
}
