package plain

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// from builds the library's value of m from the plain v.
func (l Library) from(m *schema.Message) string {
	var values []string
	switch {
	case m.Shape == schema.Record:
		for _, f := range m.Fields {
			values = append(values, l.fromField(m, f, l.Member(f.Key)))
		}
	case m.Shape == schema.Wrapper:
		values = []string{l.fromField(m, m.Fields[0], "v")}
	case m.Shape == schema.Mixed:
		return l.fromMixed(m)
	case m.Shape == schema.Timestamp:
		values = []string{apply(l.ToLong, "parse.instant(v)"), "parse.nanos(v)"}
	case m.Shape == schema.Duration:
		values = []string{apply(l.ToLong, "parse.span(v)"), "parse.nanos(v)"}
	case isMask(m):
		values = []string{"parse.mask(v)"}
	default:
		return l.Null
	}
	var fields []Assignment
	for i, f := range m.Fields {
		fields = append(fields, Assignment{f, values[i]})
	}
	return l.New(m, fields)
}

func (l Library) fromMixed(m *schema.Message) string {
	only := func(set *schema.Field) string {
		var fields []Assignment
		for _, f := range m.Fields {
			if f == set {
				fields = append(fields, Assignment{f, l.fromElement(m, f, "v")})
			} else if l.Entry != "" {
				fields = append(fields, Assignment{f, l.Null}) // a table's builder reads every slot
			}
		}
		return l.New(m, fields)
	}
	expression := only(nil)
	for _, f := range slices.Backward(m.Fields) {
		expression = fmt.Sprintf(l.Choose, l.holds(f), only(f), expression)
	}
	return expression
}

// holds tests whether v belongs to this field of a Mixed message.
func (l Library) holds(f *schema.Field) string {
	switch {
	case f.Enum != nil:
		return fmt.Sprintf(l.IsNull, "v")
	case f.Message != nil && f.Message.Shape == schema.Wrapper && f.Message.Fields[0].List:
		return l.Is["array"]
	case f.Message != nil:
		return l.Is["object"]
	case f.Kind == protoreflect.BoolKind:
		return l.Is["boolean"]
	case f.Kind == protoreflect.StringKind:
		return l.Is["string"]
	case schema.IsFloat(f.Kind):
		return l.Is["number"]
	default:
		return l.Is["integer"]
	}
}

func (l Library) fromField(m *schema.Message, f *schema.Field, value string) string {
	if l.Takes != nil && l.Takes(m, f) && (f.Message == nil || f.Message.Shape == schema.Record) {
		return value
	}
	present := func(empty string) string {
		if f.Unset == schema.Written {
			return value
		}
		return fmt.Sprintf(l.OrElse, value, empty)
	}
	switch {
	case f.List:
		item := l.fromElement(m, f, "e")
		if f.Kind == protoreflect.BytesKind {
			item = apply(l.BoxedBytes, item)
		}
		if item == "e" {
			return present("[]")
		}
		return fmt.Sprintf(l.EachItem, present("[]"), item)
	case f.IsMap() && l.Entry != "":
		return fmt.Sprintf(l.EachEntry, present("{}"), fmt.Sprintf(l.Entry, l.ParseKey(f), l.fromElement(m, f, "e")))
	case f.IsMap():
		key, item := "k", l.fromElement(m, f, "e")
		if l.ToMapKey != nil {
			key = l.ToMapKey(f)
		}
		if key == "k" && item == "e" {
			return present("{}")
		}
		return fmt.Sprintf(l.EachValue, present("{}"), key, item)
	case !f.Optional:
		return l.fromElement(m, f, present(l.zero(f)))
	case m.Shape == schema.Record && f.Unset == schema.Omitted && spellsNull(l.inner(f)):
		return fmt.Sprintf(l.Choose, l.Lacks(f.Key), l.Null, l.fromElement(m, f, value))
	default:
		return l.unlessNull(value, l.fromElement(m, f, value))
	}
}

// spellsNull reports whether null can be a value that f is set to.
func spellsNull(f *schema.Field) bool {
	if f.Message != nil {
		return f.Message.Shape == schema.Mixed || f.Message.Shape == schema.Wrapper && f.Message.Fields[0].Optional
	}
	return f.Enum != nil && f.Enum.WellKnown
}

// zero is the plain value of a scalar that holds nothing.
func (l Library) zero(f *schema.Field) string {
	switch f.Kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return `""`
	case protoreflect.BoolKind:
		return l.False
	default:
		return "0"
	}
}

// ParseKey reads a map's key from the text k.
func (l Library) ParseKey(f *schema.Field) string {
	switch {
	case f.MapKey == protoreflect.StringKind:
		return "k"
	case f.MapKey == protoreflect.BoolKind:
		return `k == "true"`
	case schema.KindSize(f.MapKey) == 8 && l.ToLong != "":
		return apply(l.ToLong, "k")
	default:
		return apply(l.Integer, "k")
	}
}

func (l Library) fromElement(m *schema.Message, f *schema.Field, value string) string {
	if l.Takes != nil && l.Takes(m, f) {
		return value
	}
	switch f = l.inner(f); {
	case f.Message != nil:
		return "from_" + f.Message.Ident.Snake + "(" + value + ")"
	case f.Enum != nil && f.Enum.WellKnown:
		return "0"
	case f.Enum != nil && !f.EnumNumbers:
		return fmt.Sprintf(l.Lookup, "numbers_"+f.Enum.Ident.Snake, value)
	case f.Kind == protoreflect.BytesKind:
		return "parse.binary(" + value + ")"
	case schema.IsFloat(f.Kind):
		return apply(l.Float, value)
	case isLong(f) && l.ToLong != "":
		return apply(l.ToLong, value)
	case f.Quoted:
		return apply(l.Integer, value)
	default:
		return value
	}
}

func isLong(f *schema.Field) bool {
	return schema.Scalar(f.Kind) == protoreflect.Int64Kind || schema.Scalar(f.Kind) == protoreflect.Uint64Kind
}
