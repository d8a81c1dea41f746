package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// flatWriter writes package flatmodel. internal/schema/flatbuffers.go says how the schema maps to tables.
type flatWriter struct {
	*Model
	*File
}

// table is a message or a map's entry.
type table struct {
	name string
	// parameters declares the plain content, as pointers.
	parameters string
	slots      []slot
}

type slot struct {
	index int
	// field gives the type: the wrapped one where FlatBuffers stores a wrapper's bare value.
	field *schema.Field
	// v is the plain content.
	v                 string
	always, keepEmpty bool
}

func (m *Model) flatFile() *File {
	w := flatWriter{m, NewFile("flatmodel")}
	for _, message := range m.Workload.Messages() {
		w.root(message)
	}
	var tables []table
	for _, message := range m.Workload.Schema.Messages {
		if !message.IsStruct() {
			tables = append(tables, w.tables(message)...)
		}
	}
	for _, t := range tables {
		w.build(t)
		w.unpack(t)
		w.visit(t)
	}
	w.layouts(tables)
	return w.File
}

func (w flatWriter) tables(message *schema.Message) []table {
	own := table{name: message.Ident.Pascal, parameters: "v *" + w.Type(message)}
	var entries []table
	for _, f := range message.Fields {
		own.slots = append(own.slots, slot{index: f.Index, field: stored(f), v: w.Select(message, f, "*v"), keepEmpty: KeepsEmpty(message, f)})
		if f.IsMap() {
			value := *f
			value.MapKey, value.Unset = 0, schema.Written
			entries = append(entries, table{
				name:       f.Entry.Pascal,
				parameters: fmt.Sprintf("key *%s, value *%s", ScalarType(f.MapKey), w.ElementType(f)),
				slots: []slot{
					{index: 0, field: &schema.Field{Kind: f.MapKey}, v: "*key", always: true},
					{index: 1, field: &value, v: "*value"},
				},
			})
		}
	}
	return append([]table{own}, entries...)
}

// stored returns the field as FlatBuffers has it.
func stored(f *schema.Field) *schema.Field {
	if f.Unboxed() == nil {
		return f
	}
	bare := *f.Unboxed()
	bare.Optional = true
	return &bare
}

func isStruct(f *schema.Field) bool { return f.Message != nil && f.Message.IsStruct() }

// isOffset reports whether each of the field's values lies outside the table or vector that holds it.
func isOffset(f *schema.Field) bool {
	return f.IsMap() || f.Message != nil && !isStruct(f) || f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind
}

func elementSize(f *schema.Field) int {
	if isOffset(f) {
		return 4
	}
	return f.ElementSize()
}

// flatScalar is the suffix of the Builder's and the Table's methods for a scalar or an enum.
func flatScalar(f *schema.Field) string {
	if f.Enum != nil {
		return fmt.Sprintf("Int%d", 8*f.Enum.Width)
	}
	return exported(ScalarType(f.Kind))
}

// FlatRead returns the expression that reads one value of a field that isn't a table or a struct, in
// place, from the flat.Table t at the position at. An enum reads as an int32.
func FlatRead(f *schema.Field, t, at string) string {
	switch f = stored(f); {
	case f.Kind == protoreflect.BytesKind && f.List:
		return fmt.Sprintf("%s.BytesElement(%s)", t, at)
	case f.Kind == protoreflect.BytesKind:
		return fmt.Sprintf("%s.Bytes(%s)", t, at)
	case f.Enum != nil:
		return fmt.Sprintf("int32(%s.%s(%s))", t, flatScalar(f), at)
	default:
		return fmt.Sprintf("%s.%s(%s)", t, flatScalar(f), at)
	}
}

func (w flatWriter) root(message *schema.Message) {
	name, goType := message.Ident.Pascal, w.Type(message)
	w.P("var Root%s = flat.Root{\nLayout: &layout%[1]s,", name)
	w.P("Build: func(b *flat.Builder, v any) flat.Offset { return build%s(b, v.(*%s)) },", name, goType)
	w.P("Unpack: func(t flat.Table) any {\nv := new(%s)\nunpack%s(t, v)\nreturn v\n},", goType, name)
	w.P("Visit: visit%s,\n}\n", name)
	path := w.Workload.Peeks[message]
	if len(path) == 0 {
		return
	}
	w.P("func Peek%s(data []byte) codec.Scalar {\nt := flat.Open(data)\nvar at uint32", name)
	for _, f := range path {
		w.P("at = t.Field(%d)", f.Index)
		if f.List {
			w.P("at = t.First(at)")
		}
		switch {
		case isStruct(f):
			w.P("if at == 0 {\nreturn codec.Scalar{}\n}")
			w.P("return %s", scalar(path.Last(), FlatRead(path.Last(), "t", fmt.Sprintf("at+%d", 8*path.Last().Index))))
		case stored(f).Message == nil:
			w.P("return %s", scalar(path.Last(), FlatRead(f, "t", "at")))
		default:
			w.P("t = t.Table(at)")
			continue
		}
		break
	}
	w.P("}\n")
}

// layouts describes every table to the verifier. They are filled in by init because they can be cyclic.
func (w flatWriter) layouts(tables []table) {
	for _, t := range tables {
		w.P("var layout%s flat.Layout", t.name)
	}
	w.P("\nfunc init() {")
	for _, t := range tables {
		w.P("layout%s.Slots = []flat.Slot{", t.name)
		for _, s := range t.slots {
			w.P("{%s},", slotLayout(s.field))
		}
		w.P("}")
	}
	w.P("}")
}

func slotLayout(f *schema.Field) string {
	layout := fmt.Sprintf("Size: %d", elementSize(f))
	if !f.Singular() {
		layout += ", Vector: true"
	}
	switch {
	case f.IsMap():
		return layout + ", Table: &layout" + f.Entry.Pascal
	case f.Kind == protoreflect.BytesKind && f.List:
		return layout + ", Table: &flat.BytesElement"
	case f.Kind == protoreflect.BytesKind:
		return "Size: 1, Vector: true"
	case f.Kind == protoreflect.StringKind:
		return layout + ", String: true"
	case isOffset(f):
		return layout + ", Table: &layout" + f.Message.Ident.Pascal
	default:
		return layout
	}
}
