package codegen

import (
	"whichwire/internal/runner"
	"whichwire/internal/schema"
)

// Models generates a module's files: the types with their Codable side, the JSONSerialization mapping
// and the Protobuf code. Equatable costs compile time, and only an app has a use for it.
func Models(s *schema.Schema, equatable bool) runner.Files {
	types, mapping, protobuf := newSource("Foundation", "Wire"), newSource("Foundation", "Wire"), newSource("Foundation", "Wire")
	protocols := "Codable, Sendable"
	if equatable {
		protocols += ", Equatable"
	}
	onHeap := heapFields(s)
	for _, m := range s.Messages {
		if supplied(m) != "" {
			continue
		}
		types.structure(m, protocols, onHeap)
		mapping.mapping(m)
		protobuf.protobuf(m, onHeap)
	}
	for _, e := range s.Enums {
		types.enum(e)
	}
	return runner.Files{
		"Models.swift":   types.text.Bytes(),
		"Mapping.swift":  mapping.text.Bytes(),
		"Protobuf.swift": protobuf.text.Bytes(),
	}
}

func (s *source) structure(m *schema.Message, protocols string, onHeap map[*schema.Field]bool) {
	s.line("")
	if m.Shape == schema.Mixed {
		s.line("/// A value of more than one type. Set one property, or none for null.")
	}
	s.line("public struct %s: %s {", m.Ident.Pascal, protocols)
	boxes := false
	for _, f := range m.Fields {
		if f.Oneof != nil && m.Shape == schema.Record {
			s.line("/// Set at most one member of the oneof `%s`.", f.Oneof.Ident.Camel)
		}
		wrapper := ""
		if onHeap[f] {
			wrapper, boxes = "@Indirect ", true
		}
		s.line("%spublic var %s: %s", wrapper, member(f.Ident), declaration(f))
	}
	s.line("")
	s.line("public init() {}")
	s.codable(m, boxes)
	s.line("}")
}

func (s *source) enum(e *schema.Enum) {
	s.line("")
	s.line("public struct %s: OpenEnum {", e.Ident.Pascal)
	for _, value := range e.Values {
		s.line("public static let %s = Self(number: %d)", member(value.Ident), value.Number)
	}
	s.line("")
	s.line("public let number: Int32")
	s.line("")
	s.line("public init(number: Int32) { self.number = number }")
	s.line("")
	s.line("public init?(named name: String) {")
	s.line("switch name {")
	for _, value := range e.Values {
		s.label("case %s: self.number = %d", Literal(value.Name), value.Number)
	}
	s.label("default: return nil")
	s.line("}")
	s.line("}")
	s.line("")
	s.line("public var name: String? {")
	s.line("switch self.number {")
	for _, value := range e.Values {
		s.label("case %d: return %s", value.Number, Literal(value.Name))
	}
	s.label("default: return nil")
	s.line("}")
	s.line("}")
	if e.WellKnown {
		s.line("")
		s.line("// JSON spells google.protobuf.NullValue as null.")
		s.line("public init(from decoder: any Decoder) { self.number = 0 }")
		s.line("public func encode(to encoder: any Encoder) throws { try JSONTree.null.encode(to: encoder) }")
		s.line("public init(jsonObject: Any) { self.number = 0 }")
		s.line("public func toJSONObject() -> Any { NSNull() }")
	}
	s.line("}")
}
