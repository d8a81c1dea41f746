package codegen

import (
	"fmt"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// protoWriter writes package protomodel, which converts between plain and pb.
type protoWriter struct {
	*Model
	*File
	types protoTypes
}

func (m *Model) protoFile(types protoTypes) *File {
	w := protoWriter{m, NewFile("protomodel"), types}
	for _, message := range m.Workload.Messages() {
		w.model(message)
	}
	for _, message := range m.Workload.Schema.Messages {
		w.fromPlain(message)
		w.toPlain(message)
	}
	return w.File
}

func (w protoWriter) name(ident protogen.GoIdent) string {
	return w.Import(string(ident.GoImportPath)) + "." + ident.GoName
}

func (w protoWriter) protoType(message *schema.Message) string {
	return w.name(w.types.of(message).GoIdent)
}

func (w protoWriter) model(message *schema.Message) {
	name, goType := message.Ident.Pascal, w.protoType(message)
	w.P("var %s = codec.Model{", name)
	w.P("New: func() any { return new(%s) },", goType)
	w.P("FromPlain: codec.Conversion(func(v any) any { return from%s(v.(*%s)) }),", name, w.Type(message))
	w.P("ToPlain: codec.Conversion(func(p any) any { return new(to%s(p.(*%s))) }),", name, goType)
	if path := w.Workload.Peeks[message]; len(path) > 0 {
		w.P("Read: func(p any) codec.Scalar {")
		v := "p.(*" + goType + ")"
		for i, f := range path {
			v += ".Get" + w.types.field(message, f).GoName + "()"
			if message = f.Message; f.List {
				w.P("v%d := %s\nif len(v%[1]d) == 0 {\nreturn codec.Scalar{}\n}", i, v)
				v = fmt.Sprintf("v%d[0]", i)
			}
		}
		w.P("return %s\n},", scalar(path.Last(), v))
	}
	w.P("}\n")
}

func (w protoWriter) fromPlain(message *schema.Message) {
	w.P("func from%s(v *%s) *%s {", message.Ident.Pascal, w.Type(message), w.protoType(message))
	w.P("p := new(%s)", w.protoType(message))
	for _, f := range message.Fields {
		field := w.types.field(message, f)
		c := conversion{
			from: w.Select(message, f, "*v"), to: "p." + field.GoName,
			keyType: ScalarType(f.MapKey), elementType: ScalarType(f.Kind), element: unchanged,
		}
		switch {
		case f.Message != nil:
			c.elementType = "*" + w.protoType(f.Message)
			c.element = func(v string) string { return "from" + f.Message.Ident.Pascal + "(" + Address(v) + ")" }
		case f.Enum != nil:
			value := field
			if f.IsMap() {
				value = field.Message.Fields[1]
			}
			c.elementType = w.name(value.Enum.GoIdent)
			c.element = func(v string) string { return c.elementType + "(" + w.EnumNumber(f, v) + ")" }
		}
		switch {
		case f.Oneof != nil:
			choice := "p." + field.Oneof.GoName
			w.P("if %s != nil {", c.from)
			if f != f.Oneof.Fields[0] {
				w.P("if %s != nil {\ncodec.RejectSecondChoice(%q)\n}", choice, f.Key)
			}
			w.P("%s = &%s{%s: %s}\n}", choice, w.name(field.GoIdent), field.GoName, c.element("*"+c.from))
		case f.Optional && f.Message != nil:
			w.P("if %s != nil {\n%s = %s\n}", c.from, c.to, c.element("*"+c.from))
		case f.Optional && f.Kind == protoreflect.BytesKind:
			w.P("if %s != nil {\n%s = codec.NonNil(*%[1]s)\n}", c.from, c.to)
		default:
			c.write(w.File, f)
		}
	}
	w.P("return p\n}\n")
}

func (w protoWriter) toPlain(message *schema.Message) {
	w.P("func to%s(p *%s) (v %s) {", message.Ident.Pascal, w.protoType(message), w.Type(message))
	w.P("if p == nil {\np = new(%s)\n}", w.protoType(message))
	if message.IsStruct() {
		w.P("codec.Require(p.CheckValid())")
	}
	if message.Shape == schema.Timestamp {
		w.P("return p.AsTime()\n}\n")
		return
	}
	for _, f := range message.Fields {
		field := w.types.field(message, f)
		c := conversion{
			from: "p." + field.GoName, to: w.Select(message, f, "v"), keepEmpty: KeepsEmpty(message, f),
			keyType: ScalarType(f.MapKey), elementType: w.ElementType(f), element: unchanged,
		}
		switch {
		case f.Message != nil:
			c.element = func(p string) string { return "to" + f.Message.Ident.Pascal + "(" + p + ")" }
		case f.Enum != nil:
			c.element = func(p string) string { return w.enumValue(f, "int32("+p+")") }
		case f.Kind == protoreflect.BytesKind:
			c.element = func(p string) string { return "codec.NonNil(" + p + ")" }
		}
		switch {
		case f.Oneof != nil:
			w.P("if choice, ok := p.%s.(*%s); ok {", field.Oneof.GoName, w.name(field.GoIdent))
			w.P("%s = new(%s)\n}", c.to, c.element("choice."+field.GoName))
		case f.Optional && (f.Message != nil || f.Kind == protoreflect.BytesKind):
			w.P("if %s != nil {\n%s = new(%s)\n}", c.from, c.to, c.element(c.from))
		default:
			c.write(w.File, f)
		}
	}
	w.P("return v\n}\n")
}
