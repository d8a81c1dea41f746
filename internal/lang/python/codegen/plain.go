package codegen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/plain"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Server returns the files that a server needs besides Generate's.
func Server(w *workload.Workload) (runner.Files, error) {
	direct := directMessages(w.Schema)
	descriptors, err := direct.descriptors(w.Schema)
	return runner.Files{
		"generated/plain.binpb":       descriptors,
		"generated/protobuf_plain.py": conversions(w, direct.values()),
		"generated/tables_plain.py":   conversions(w, tableValues),
		"generated/models.py":         models(w),
	}, err
}

func conversions(w *workload.Workload, library plain.Library) []byte {
	out := newModule()
	out.line("from types import SimpleNamespace as _Value\n\nimport parse\nimport spell")
	out.line("%s\n\nMESSAGES = {}", library.Print(w.Schema))
	for _, m := range w.Messages() {
		out.line("MESSAGES[%q] = (from_%[2]s, to_%[2]s)", m.Ident.Pascal, m.Ident.Snake)
	}
	return out.Bytes()
}

var syntax = plain.Syntax{
	Null:      "None",
	False:     "False",
	Function:  "\n\ndef %s(v):\n    return %s\n",
	Constant:  "\n%s = %s\n",
	Choose:    "(%[2]s if %[1]s else %[3]s)",
	IsNull:    "%s is None",
	OrElse:    "(%s or %s)",
	Lookup:    "%[1]s.get(%[2]s, %[2]s)",
	EachItem:  "[%[2]s for e in %[1]s]",
	EachEntry: "[%[2]s for k, e in %[1]s.items()]",
	EachValue: "{%[2]s: %[3]s for k, e in %[1]s.items()}",
	ToObject:  "{%[2]s: %[3]s for e in %[1]s}",
	Spread:    "**%s",
	Text:      "str(%s)",
	Integer:   "int(%s)",
	Quote:     quote,
	Member:    func(key string) string { return "v.get(" + quote(key) + ")" },
	Lacks:     func(key string) string { return quote(key) + " not in v" },
	Object:    dict,
	Table:     dict,
	Is: map[string]string{
		"boolean": "type(v) is bool", "string": "type(v) is str", "number": "type(v) in (int, float)",
		"integer": "type(v) is int", "array": "type(v) is list", "object": "type(v) is dict",
	},
}

func dict(pairs []plain.Pair) string {
	text := "{"
	for _, pair := range pairs {
		text += "\n        " + pair.String() + ","
	}
	return text + "\n    }"
}

// tableValues are those that tables.py reads and builds.
var tableValues = func() plain.Library {
	library := plain.Library{
		Syntax: syntax,
		New: func(_ *schema.Message, fields []plain.Assignment) string {
			text := "_Value("
			for _, a := range fields {
				text += "\n        " + a.Field.Ident.Snake + "=" + a.Value + ","
			}
			return text + "\n    )"
		},
		Read:  func(_ *schema.Message, f *schema.Field) string { return "v." + f.Ident.Snake },
		Entry: "_Value(key=%s, value=%s)", BoxedBytes: "_Value(value=%s)",
		Unboxes: func(*schema.Field) bool { return true },
	}
	library.Float = "float(%s)"
	return library
}()

// direct holds the messages whose constructor takes the user's dict as it is, once the fields are named as
// the keys are. That is how an application would build them, and it is faster than converting in Python.
type direct map[*schema.Message]bool

// fieldName leaves out the names that protoc could have given a oneof or a map's entry.
var fieldName = regexp.MustCompile(`^[A-Za-z]\w*$`)

func directMessages(s *schema.Schema) direct {
	d := direct{}
	for _, m := range s.Messages {
		d[m] = m.Shape == schema.Record && !m.WellKnown
	}
	for changed := true; changed; {
		changed = false
		for _, m := range s.Messages {
			if d[m] && slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return !d.takes(m, f) || !canRename(m, f) }) {
				d[m], changed = false, true
			}
		}
	}
	return d
}

func canRename(m *schema.Message, f *schema.Field) bool {
	return fieldName.MatchString(f.Key) && !strings.HasSuffix(f.Key, "Entry") &&
		!slices.ContainsFunc(m.Oneofs, func(o *schema.Oneof) bool { return o.Ident.Snake == f.Key })
}

func (d direct) takes(_ *schema.Message, f *schema.Field) bool {
	switch {
	case f.IsMap() && (f.MapKey != protoreflect.StringKind || f.Enum != nil):
		return false
	case f.Message != nil:
		return d[f.Message]
	default:
		return !f.Quoted && f.Kind != protoreflect.BytesKind && (f.Enum == nil || !f.Enum.WellKnown)
	}
}

func (d direct) descriptors(s *schema.Schema) ([]byte, error) {
	set, err := s.FlatDescriptors()
	if err != nil {
		return nil, err
	}
	keys := map[[2]string]string{}
	for _, m := range s.Messages {
		for _, f := range m.Fields {
			if d[m] {
				keys[[2]string{m.Ident.Pascal, f.Ident.Snake}] = f.Key
			}
		}
	}
	for _, message := range set.File[len(set.File)-1].MessageType {
		for _, field := range message.Field {
			if key, renamed := keys[[2]string{message.GetName(), field.GetName()}]; renamed {
				field.Name, field.JsonName = &key, &key
			}
		}
	}
	return proto.MarshalOptions{Deterministic: true}.Marshal(set)
}

func (d direct) values() plain.Library {
	library := plain.Library{
		Syntax: syntax,
		New: func(m *schema.Message, fields []plain.Assignment) string {
			if d[m] {
				return "v"
			}
			var pairs []plain.Pair
			for _, a := range fields {
				pairs = append(pairs, plain.Pair{Key: quote(a.Field.Ident.Snake), Value: a.Value})
			}
			if m.WellKnown {
				// A constructor would read a dict for a Struct as the JSON in it.
				return fmt.Sprintf("find_class(%q)(**%s)", m.FlatName(), dict(pairs))
			}
			return dict(pairs)
		},
		Read: func(_ *schema.Message, f *schema.Field) string {
			if f.Optional {
				return fmt.Sprintf("(v.%[1]s if v.HasField(%[1]q) else None)", f.Ident.Snake)
			}
			return "v." + f.Ident.Snake
		},
		MapKey: func(f *schema.Field) string {
			if f.MapKey == protoreflect.StringKind {
				return "k"
			}
			return "spell.key(k)"
		},
		Takes: d.takes,
	}
	library.ToMapKey = library.ParseKey
	return library
}
