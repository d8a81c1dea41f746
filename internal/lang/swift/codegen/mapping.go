package codegen

import "whichwire/internal/schema"

// mapping converts a struct to and from what JSONSerialization reads and writes.
func (s *source) mapping(m *schema.Message) {
	s.line("")
	s.line("extension %s: JSONMapped {", m.Ident.Pascal)
	s.initializer(m, "jsonObject: Any", "jsonObject: jsonObject")
	s.fromObject(m)
	s.line("}")
	s.line("")
	s.line("public func toJSONObject() -> Any {")
	s.toObject(m)
	s.line("}")
	s.line("}")
}

func literalKey(f *schema.Field) string { return Literal(f.Key) }

func (s *source) fromObject(m *schema.Message) {
	read := func(spelledType string) string { return spelledType + "(jsonObject: jsonObject)" }
	switch {
	case len(m.Fields) == 0:
		s.line("_ = try JSONMembers(jsonObject)")
	case m.Shape == schema.Record:
		s.line("let container = try JSONMembers(jsonObject)")
		s.readMembers(m, literalKey)
	case m.Shape == schema.Mixed:
		s.readMixed(m, "Wire.isJSONNull(jsonObject)", read)
	default:
		f := m.Fields[0]
		if !nullIsValue(f) {
			s.line("if Wire.isJSONNull(jsonObject) { return }")
		}
		s.line("%s = try %s", property(f), unspelled(f, read(spelledType(f))))
	}
}

func (s *source) toObject(m *schema.Message) {
	switch {
	case len(m.Fields) == 0:
		s.line("return JSONBuilder(capacity: 0).members")
	case m.Shape == schema.Record:
		s.line("var container = JSONBuilder(capacity: %d)", len(m.Fields))
		s.writeMembers(m, literalKey, false)
		s.line("return container.members")
	default:
		s.writeBare(m, func(value string) string { return "return " + value + ".toJSONObject()" }, "return NSNull()")
	}
}
