package schema

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// FBS prints the schema for FlatBuffers, with root as its root type. It is printed from the model
// because `flatc --proto` fails on many real schemas, drops presence and can bind the wrong enum.
func (s *Schema) FBS(root *Message) string { return s.FBSIn(Package, root) }

// FBSIn is FBS with a namespace of the user's.
func (s *Schema) FBSIn(namespace string, root *Message) string {
	var p printer
	p.line("namespace %s;", namespace)
	for _, e := range s.Enums {
		p.line("\nenum %s : %s {", e.Ident.Pascal, map[int]string{1: "byte", 2: "short", 4: "int"}[e.Width])
		for _, value := range e.Values {
			p.line("  %s = %d,", value.Ident.Pascal, value.Number)
		}
		p.line("}")
	}
	for _, m := range s.Messages {
		if m.IsStruct() {
			p.line("\nstruct %s {\n  seconds:long;\n  nanos:int;\n}", m.Ident.Pascal)
		}
	}
	if s.HasBytesTable() {
		p.line("\ntable %s {\n  value:[ubyte];\n}", BytesTable)
	}
	for _, m := range s.Messages {
		if !m.IsStruct() {
			printTable(&p, m)
		}
	}
	p.line("\nroot_type %s;", root.Ident.Pascal)
	return p.String()
}

// HasBytesTable reports whether the .fbs declares BytesTable.
func (s *Schema) HasBytesTable() bool {
	return slices.ContainsFunc(s.Messages, func(m *Message) bool {
		return slices.ContainsFunc(m.Fields, func(f *Field) bool { return f.List && f.Kind == protoreflect.BytesKind })
	})
}

func printTable(p *printer, m *Message) {
	for _, f := range m.Fields {
		if !f.IsMap() {
			continue
		}
		attribute := " (key)"
		if f.MapKey == protoreflect.BoolKind {
			attribute = "" // flatc's look-up code for Java doesn't compile on a bool
		}
		p.line("\ntable %s {\n  key:%s%s;\n  value:%s;\n}", f.Entry.Pascal, fbsScalars[Scalar(f.MapKey)], attribute, fbsElement(f))
	}
	p.line("\ntable %s {", m.Ident.Pascal)
	for _, f := range m.Fields {
		p.line("  %s:%s;", f.Ident.Snake, fbsType(f))
	}
	p.line("}")
}

var fbsScalars = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "bool", protoreflect.Int32Kind: "int", protoreflect.Uint32Kind: "uint",
	protoreflect.Int64Kind: "long", protoreflect.Uint64Kind: "ulong", protoreflect.FloatKind: "float",
	protoreflect.DoubleKind: "double", protoreflect.StringKind: "string", protoreflect.BytesKind: "[ubyte]",
}

func fbsType(f *Field) string {
	value := f
	if inner := f.Unboxed(); inner != nil {
		value = inner
	}
	switch {
	case f.IsMap():
		return "[" + f.Entry.Pascal + "]"
	case f.List && f.Kind == protoreflect.BytesKind:
		return "[" + BytesTable + "]"
	case f.List:
		return "[" + fbsElement(f) + "]"
	case f.Optional && value.Message == nil && value.Kind != protoreflect.StringKind && value.Kind != protoreflect.BytesKind:
		return fbsElement(value) + " = null"
	default:
		return fbsElement(value)
	}
}

func fbsElement(f *Field) string {
	switch {
	case f.Message != nil:
		return f.Message.Ident.Pascal
	case f.Enum != nil:
		return f.Enum.Ident.Pascal
	default:
		return fbsScalars[Scalar(f.Kind)]
	}
}
