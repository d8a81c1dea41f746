package codegen

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// build writes the function that adds a table to a Builder: first what the table points to, then its
// fields, widest first.
func (w flatWriter) build(t table) {
	w.P("func build%s(b *flat.Builder, %s) flat.Offset {", t.name, t.parameters)
	var linked, inline []slot
	for _, s := range t.slots {
		if isOffset(s.field) || s.field.List {
			linked = append(linked, s)
		} else {
			inline = append(inline, s)
		}
	}
	if len(linked) > 0 {
		w.P("var offsets [%d]flat.Offset", linked[len(linked)-1].index+1)
	}
	for _, s := range linked {
		w.buildTarget(s)
	}
	w.P("var slots [%d]flat.Offset\nstart := b.StartTable(len(slots))", len(t.slots))
	slices.SortStableFunc(inline, func(a, b slot) int { return elementSize(b.field) - elementSize(a.field) })
	for len(inline) > 0 && elementSize(inline[0].field) > 4 {
		w.buildInline(inline[0])
		inline = inline[1:]
	}
	if len(linked) > 0 {
		w.P("b.Link(slots[:], offsets[:])")
	}
	for _, s := range inline {
		w.buildInline(s)
	}
	w.P("return b.EndTable(start, slots[:])\n}\n")
}

func (w flatWriter) buildTarget(s slot) {
	f, target := s.field, fmt.Sprintf("offsets[%d]", s.index)
	switch {
	case f.IsMap():
		keys := "flat.SortedKeys"
		if f.MapKey == protoreflect.BoolKind {
			keys = "flat.BoolKeys"
		}
		w.P("for _, key := range %s(%s) {\nvalue := %s[key]", keys, s.v, Operand(s.v))
		w.P("b.Push(build%s(b, &key, &value))\n}\n%s = b.Collect(len(%s))", f.Entry.Pascal, target, s.v)
	case f.List && isOffset(f):
		w.P("for i := range %s {\nb.Push(%s)\n}\n%s = b.Collect(len(%[1]s))", s.v, create(f, Operand(s.v)+"[i]"), target)
	case f.List:
		size := elementSize(f)
		w.P("if list := %s; len(list) > 0 {\nb.StartVector(%d, len(list), %d)", s.v, size, min(size, 8))
		w.P("for i := len(list) - 1; i >= 0; i-- {\n%s\n}", w.place(f, "list[i]"))
		w.P("%s = b.EndVector(len(list))\n}", target)
	case f.Optional:
		w.P("if %s != nil {\n%s = %s\n}", s.v, target, create(f, "*"+s.v))
	case f.Message != nil || s.always:
		w.P("%s = %s", target, create(f, s.v))
	case f.Kind == protoreflect.StringKind:
		w.P("%s = b.Text(%s)", target, s.v)
	default:
		w.P("%s = b.Blob(%s)", target, s.v)
	}
}

// create returns the expression that writes a string, bytes or a table, even an empty one.
func create(f *schema.Field, v string) string {
	switch {
	case f.Message != nil:
		return fmt.Sprintf("build%s(b, %s)", f.Message.Ident.Pascal, Address(v))
	case f.Kind == protoreflect.StringKind:
		return "b.CreateString(" + v + ")"
	case f.List:
		return "b.BytesElement(" + v + ")"
	default:
		return "b.CreateByteVector(" + v + ")"
	}
}

func (w flatWriter) buildInline(s slot) {
	f, place := s.field, ""
	switch {
	case f.Optional:
		w.P("if %s != nil {", s.v)
		place = w.place(f, "*"+s.v)
	case isStruct(f):
		w.P("{")
		place = w.place(f, s.v)
	case f.Kind == protoreflect.BoolKind:
		w.P("if %s {", s.v)
		place = "b.PlaceBool(true)"
	default:
		w.P("if x := %s; x != 0 {", w.flatValue(f, s.v))
		place = "b.Place" + flatScalar(f) + "(x)"
	}
	if size := elementSize(f); size > 1 {
		w.P("b.Align(%d)", min(size, 8))
	}
	w.P("%s\nslots[%d] = b.Offset()\n}", place, s.index)
}

// place returns the statement that writes an inline value, where room has been made.
func (w flatWriter) place(f *schema.Field, v string) string {
	if isStruct(f) {
		return fmt.Sprintf("b.PlaceSeconds(%s, %s)", w.Select(f.Message, f.Message.Fields[0], v), w.Select(f.Message, f.Message.Fields[1], v))
	}
	return fmt.Sprintf("b.Place%s(%s)", flatScalar(f), w.flatValue(f, v))
}

func (w flatWriter) flatValue(f *schema.Field, v string) string {
	switch {
	case f.Enum == nil:
		return v
	case f.Enum.Width == 4:
		return w.EnumNumber(f, v)
	default:
		return fmt.Sprintf("codec.Narrow[%s](%s)", strings.ToLower(flatScalar(f)), w.EnumNumber(f, v))
	}
}
