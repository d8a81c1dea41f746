package codegen

import (
	"slices"

	"whichwire/internal/schema"
)

// A throwing initializer undoes every earlier field at each point where it can fail, so its compile
// time grows with the square of the fields. A method that fills a finished value has no such cost.
const (
	maxInitializerFields = 12
	maxSynthesizedFields = 100
)

// initializer opens a throwing initializer's body. For a wide message that is a method which it calls.
func (s *source) initializer(m *schema.Message, parameter, argument string) {
	s.line("public init(%s) throws {", parameter)
	if len(m.Fields) > maxInitializerFields {
		s.line("self.init()")
		s.line("try self.fill(%s)", argument)
		s.line("}")
		s.line("")
		s.line("@inline(never)")
		s.line("private mutating func fill(%s) throws {", parameter)
	}
}

// codable writes what the compiler can't synthesize of a struct's Codable conformance.
func (s *source) codable(m *schema.Message, boxes bool) {
	if m.Shape == schema.Record {
		s.codingKeys(m)
	}
	synthesized := m.Shape == schema.Record && len(m.Fields) > 0 && len(m.Fields) <= maxSynthesizedFields && !boxes
	if !synthesized || slices.ContainsFunc(m.Fields, needsDecoder) {
		s.line("")
		s.initializer(m, "from decoder: any Decoder", "from: decoder")
		s.decoder(m)
		s.line("}")
	}
	if !synthesized || slices.ContainsFunc(m.Fields, needsEncoder) {
		s.line("")
		s.line("public func encode(to encoder: any Encoder) throws {")
		s.encoder(m)
		s.line("}")
	}
}

// Synthesized code requires every member that isn't optional, and leaves out a nil.

func needsDecoder(f *schema.Field) bool {
	return elementWrapper(f) != "" || convertsKeys(f) || nullIsValue(f) || !f.Optional && f.Unset != schema.Written
}

func needsEncoder(f *schema.Field) bool { return needsDecoder(f) || f.Unset == schema.Null }

func codingKey(f *schema.Field) string { return "." + member(f.Ident) }

func (s *source) codingKeys(m *schema.Message) {
	s.line("")
	if len(m.Fields) == 0 {
		s.line("enum CodingKeys: CodingKey {}")
		return
	}
	s.line("enum CodingKeys: String, CodingKey {")
	for _, f := range m.Fields {
		if name := member(f.Ident); name == f.Key {
			s.line("case %s", name)
		} else {
			s.line("case %s = %s", name, Literal(f.Key))
		}
	}
	s.line("}")
}

func (s *source) decoder(m *schema.Message) {
	read := func(spelledType string) string { return "container.decode(" + spelledType + ".self)" }
	switch {
	case len(m.Fields) == 0:
		s.line("_ = try decoder.container(keyedBy: CodingKeys.self)")
	case m.Shape == schema.Record:
		s.line("let container = try decoder.container(keyedBy: CodingKeys.self)")
		s.readMembers(m, codingKey)
	case m.Shape == schema.Mixed:
		s.line("let container = try decoder.singleValueContainer()")
		s.readMixed(m, "container.decodeNil()", read)
	default:
		f := m.Fields[0]
		s.line("let container = try decoder.singleValueContainer()")
		if !nullIsValue(f) {
			s.line("if container.decodeNil() { return }")
		}
		s.line("%s = try %s", property(f), unspelled(f, read(spelledType(f))))
	}
}

func (s *source) encoder(m *schema.Message) {
	switch {
	case len(m.Fields) == 0:
		s.line("_ = encoder.container(keyedBy: CodingKeys.self)")
	case m.Shape == schema.Record:
		s.line("var container = encoder.container(keyedBy: CodingKeys.self)")
		s.writeMembers(m, codingKey, true)
	default:
		s.line("var container = encoder.singleValueContainer()")
		s.writeBare(m, func(value string) string { return "try container.encode(" + value + ")" }, "try container.encodeNil()")
	}
}

// writeBare spells a Wrapper or a Mixed message as the value of its field.
func (s *source) writeBare(m *schema.Message, write func(value string) string, writeNull string) {
	if f := m.Fields[0]; !f.Optional && f.Unset != schema.Null {
		s.line("%s", write(spelled(f)))
		return
	}
	opening := "if"
	for _, f := range m.Fields {
		if f.Optional {
			s.line("%s let value = %s {", opening, spelled(f))
			s.line("%s", write("value"))
		} else {
			s.line("%s %s {", opening, holdsSomething(f))
			s.line("%s", write(spelled(f)))
		}
		opening = "} else if"
	}
	s.line("} else {")
	s.line("%s", writeNull)
	s.line("}")
}
