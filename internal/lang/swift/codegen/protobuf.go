package codegen

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// wireKind is a ProtobufKind in the Wire module, and the wire type that it has.
type wireKind struct {
	name     string
	wireType protowire.Type
}

func (k wireKind) String() string { return "Proto." + k.name + ".self" }

func scalarKind(kind protoreflect.Kind) wireKind {
	value := scalarType(kind)
	switch kind {
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return wireKind{"Zigzag<" + value + ">", protowire.VarintType}
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind:
		return wireKind{"Fixed32<" + value + ">", protowire.Fixed32Type}
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind:
		return wireKind{"Fixed64<" + value + ">", protowire.Fixed64Type}
	case protoreflect.FloatKind:
		return wireKind{value, protowire.Fixed32Type}
	case protoreflect.DoubleKind:
		return wireKind{value, protowire.Fixed64Type}
	case protoreflect.BoolKind:
		return wireKind{value, protowire.VarintType}
	case protoreflect.StringKind:
		return wireKind{value, protowire.BytesType}
	case protoreflect.BytesKind:
		return wireKind{"Bytes", protowire.BytesType}
	default:
		return wireKind{"Varint<" + value + ">", protowire.VarintType}
	}
}

func kindOf(f *schema.Field) wireKind {
	switch {
	case f.Group:
		return wireKind{"Group<" + elementType(f) + ">", protowire.StartGroupType}
	case f.Message != nil:
		return wireKind{"Message<" + elementType(f) + ">", protowire.BytesType}
	case f.Enum != nil:
		return wireKind{"Enum<" + elementType(f) + ">", protowire.VarintType}
	default:
		return scalarKind(f.Kind)
	}
}

func (s *source) protobuf(m *schema.Message, onHeap map[*schema.Field]bool) {
	s.line("")
	s.line("extension %s: ProtobufMessage {", m.Ident.Pascal)
	s.line("public static var empty: Self { Self() }")
	s.line("")
	s.line("public mutating func merge(from reader: inout ProtobufReader) throws {")
	s.line("while let tag = try reader.nextTag() {")
	s.line("switch tag {")
	for _, f := range m.Fields {
		s.readField(f, onHeap[f])
	}
	s.label("default: try reader.skip()")
	s.line("}")
	s.line("}")
	s.line("}")
	s.line("")
	s.line("public func write(to writer: inout ProtobufWriter) {")
	for _, f := range slices.Backward(m.Fields) {
		s.writeField(f)
	}
	s.line("}")
	for _, oneof := range m.Oneofs {
		s.line("")
		s.line("private mutating func clear_%s() {", oneof.Ident.Camel)
		for _, f := range oneof.Fields {
			s.line("%s = nil", property(f))
		}
		s.line("}")
	}
	s.line("}")
}

func (s *source) readField(f *schema.Field, onHeap bool) {
	kind := kindOf(f)
	tag := func(t protowire.Type) uint64 { return protowire.EncodeTag(protowire.Number(f.Number), t) }
	reset := property(f) + " = nil"
	if f.Oneof != nil {
		reset = fmt.Sprintf("self.clear_%s()", f.Oneof.Ident.Camel)
	}
	switch {
	case f.IsMap():
		s.label("case %d: try reader.insert(%s, %s, into: &%s)", tag(protowire.BytesType), scalarKind(f.MapKey), kind, property(f))
	case f.List && f.Message == nil && kind.wireType != protowire.BytesType:
		s.label("case %d, %d: try reader.append(%s, to: &%s)", tag(kind.wireType), tag(protowire.BytesType), kind, property(f))
	case f.List:
		s.label("case %d: try reader.append(%s, to: &%s)", tag(kind.wireType), kind, property(f))
	case f.Message != nil && (onHeap || f.Oneof != nil):
		// Merging into a value that the struct still refers to would copy its lists each time.
		s.label("case %d:", tag(kind.wireType))
		s.line("var value = %s", property(f))
		s.line("%s", reset)
		s.line("try reader.merge(%s, into: &value)", kind)
		s.line("%s = value", property(f))
	case f.Message != nil:
		s.label("case %d: try reader.merge(%s, into: &%s)", tag(kind.wireType), kind, property(f))
	case f.Oneof != nil:
		s.label("case %d:", tag(kind.wireType))
		s.line("%s", reset)
		s.line("%s = try reader.read(%s)", property(f), kind)
	default:
		s.label("case %d: %s = try reader.read(%s)", tag(kind.wireType), property(f), kind)
	}
}

func (s *source) writeField(f *schema.Field) {
	method, kinds := "unlessZero", kindOf(f).String()
	switch {
	case f.IsMap():
		method, kinds = "map", scalarKind(f.MapKey).String()+", "+kinds
	case f.List && f.Packed:
		method = "packed"
	case f.List:
		method = "list"
	case f.Optional:
		method = "optional"
	}
	s.line("writer.%s(%d, %s, %s)", method, f.Number, kinds, property(f))
}
