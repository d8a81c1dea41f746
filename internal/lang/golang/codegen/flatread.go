package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// unpack writes the function that copies a table into a plain value.
func (w flatWriter) unpack(t table) {
	w.P("func unpack%s(t flat.Table, %s) {", t.name, t.parameters)
	for _, s := range t.slots {
		f, at := s.field, fmt.Sprintf("t.Field(%d)", s.index)
		switch {
		case !f.Singular():
			w.unpackVector(s, at)
		case f.Optional:
			w.P("if at := %s; at != 0 {\n%s = new(%s)\n%s\n}", at, s.v, w.ElementType(f), w.unpackElement(f, "*"+s.v, "at"))
		default:
			w.P("%s", w.unpackElement(f, s.v, at))
		}
	}
	w.P("}\n")
}

func (w flatWriter) unpackVector(s slot, at string) {
	f := s.field
	if s.keepEmpty {
		w.P("{\nfirst, length := t.Vector(%s)", at)
	} else {
		w.P("if first, length := t.Vector(%s); length > 0 {", at)
	}
	element := fmt.Sprintf("first+%d*i", elementSize(f))
	w.P("items := make(%s, length)\nfor i := range length {", w.FieldType(f))
	if f.List {
		w.P("%s", w.unpackElement(f, "items[i]", element))
	} else {
		w.P("var key %s\nvar value %s", ScalarType(f.MapKey), w.ElementType(f))
		w.P("unpack%s(t.Table(%s), &key, &value)\nitems[key] = value", f.Entry.Pascal, element)
	}
	w.P("}\n%s = items\n}", s.v)
}

func (w flatWriter) unpackElement(f *schema.Field, v, at string) string {
	switch {
	case f.Message != nil && f.Message.Shape == schema.Timestamp:
		return fmt.Sprintf("%s = t.Time(%s)", v, at)
	case isStruct(f):
		return fmt.Sprintf("%s.Seconds, %[1]s.Nanos = t.Seconds(%s)", receiver(v), at)
	case f.Message != nil:
		return fmt.Sprintf("unpack%s(t.Table(%s), %s)", f.Message.Ident.Pascal, at, Address(v))
	case f.Kind == protoreflect.StringKind:
		return fmt.Sprintf("%s = t.CopyString(%s)", v, at)
	case f.Kind == protoreflect.BytesKind:
		return fmt.Sprintf("%s = append([]byte{}, %s...)", v, FlatRead(f, "t", at))
	default:
		return v + " = " + w.enumValue(f, FlatRead(f, "t", at))
	}
}

// visit writes the function that reads every field in place. It sums numbers' bits and strings' lengths.
func (w flatWriter) visit(t table) {
	w.P("func visit%s(t flat.Table) (sum uint64) {", t.name)
	for _, s := range t.slots {
		f, at := s.field, fmt.Sprintf("t.Field(%d)", s.index)
		switch {
		case !f.Singular():
			w.P("for at, left := t.Vector(%s); left > 0; at, left = at+%d, left-1 {\nsum += %s\n}", at, elementSize(f), visitElement(f, "at"))
		case f.Message != nil:
			w.P("if at := %s; at != 0 {\nsum += %s\n}", at, visitElement(f, "at"))
		default:
			w.P("sum += %s", visitElement(f, at))
		}
	}
	w.P("return sum\n}\n")
}

func visitElement(f *schema.Field, at string) string {
	switch {
	case f.IsMap():
		return fmt.Sprintf("visit%s(t.Table(%s))", f.Entry.Pascal, at)
	case isStruct(f):
		return fmt.Sprintf("t.Uint64(%s) + uint64(t.Int32(%[1]s+8))", at)
	case f.Message != nil:
		return fmt.Sprintf("visit%s(t.Table(%s))", f.Message.Ident.Pascal, at)
	case isOffset(f):
		return "uint64(len(" + FlatRead(f, "t", at) + "))"
	case f.Kind == protoreflect.BoolKind:
		return "uint64(t.Int8(" + at + "))"
	case schema.IsFloat(f.Kind):
		return fmt.Sprintf("uint64(t.Uint%d(%s))", 8*elementSize(f), at)
	default:
		return "uint64(" + FlatRead(f, "t", at) + ")"
	}
}
