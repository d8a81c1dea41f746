package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// A field's JSON is that of a "spelled" type: its own, or one in which elements are wrapped and map
// keys are text. Codable and the JSONSerialization mapping convert to and from it in the same words.

// elementWrapper names the Wire type that changes how an element is spelled, if it needs one.
func elementWrapper(f *schema.Field) string {
	switch {
	case f.Enum != nil && f.EnumNumbers && !f.Enum.WellKnown:
		return "Numbered"
	case f.Quoted && (schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind)):
		return "Quoted"
	default:
		return ""
	}
}

func convertsKeys(f *schema.Field) bool { return f.IsMap() && f.MapKey != protoreflect.StringKind }

func spelledElement(f *schema.Field) string {
	if wrapper := elementWrapper(f); wrapper != "" {
		return wrapper + "<" + elementType(f) + ">"
	}
	return elementType(f)
}

func spelledType(f *schema.Field) string {
	switch {
	case f.List:
		return "[" + spelledElement(f) + "]"
	case f.IsMap():
		return "[String: " + spelledElement(f) + "]"
	default:
		return spelledElement(f)
	}
}

// spelled converts the property to its spelled type, which is optional if the property is.
func spelled(f *schema.Field) string {
	expression := property(f)
	switch wrapper := elementWrapper(f); {
	case wrapper == "":
	case f.IsMap():
		expression += fmt.Sprintf(".mapValues(%s.init(_:))", wrapper)
	case f.List || f.Optional:
		expression += fmt.Sprintf(".map(%s.init(_:))", wrapper)
	default:
		expression = fmt.Sprintf("%s(%s)", wrapper, expression)
	}
	if convertsKeys(f) {
		expression += ".withTextKeys()"
	}
	return expression
}

// unspelled converts back. Where convertsKeys is true, the result needs a try.
func unspelled(f *schema.Field, expression string) string {
	switch {
	case elementWrapper(f) == "":
	case f.IsMap():
		expression += `.mapValues(\.value)`
	case f.List:
		expression += `.map(\.value)`
	default:
		expression += ".value"
	}
	if convertsKeys(f) {
		expression += fmt.Sprintf(".withKeys(%s.self)", scalarType(f.MapKey))
	}
	return expression
}

// nullIsValue reports whether null sets the field, as it does for google.protobuf.Value.
func nullIsValue(f *schema.Field) bool {
	return f.Singular() && (f.Enum != nil && f.Enum.WellKnown || f.Message != nil && f.Message.WellKnown && f.Message.Shape == schema.Mixed)
}

// readMembers fills a record from `container`, whose keys are spelled by key.
func (s *source) readMembers(m *schema.Message, key func(*schema.Field) string) {
	for _, f := range m.Fields {
		arguments := fmt.Sprintf("(%s.self, forKey: %s)", spelledType(f), key(f))
		assignment := fmt.Sprintf("%s = try %s", property(f), unspelled(f, "container.decode"+arguments))
		switch {
		case nullIsValue(f):
			s.line("if container.contains(%s) { %s }", key(f), assignment)
		case f.Unset == schema.Written:
			s.line("%s", assignment)
		case f.Optional:
			s.line("%s = try container.decodeIfPresent%s%s", property(f), arguments, optionalChain(unspelled(f, "")))
		default:
			s.line("if let value = try container.decodeIfPresent%s {", arguments)
			s.line("%s = %s%s", property(f), tryIf(convertsKeys(f)), unspelled(f, "value"))
			s.line("}")
		}
	}
}

// writeMembers is its inverse.
func (s *source) writeMembers(m *schema.Message, key func(*schema.Field) string, throws bool) {
	for _, f := range m.Fields {
		container, arguments := tryIf(throws)+"container", fmt.Sprintf("(%s, forKey: %s)", spelled(f), key(f))
		switch {
		case f.Optional && f.Unset == schema.Omitted:
			s.line("%s.encodeIfPresent%s", container, arguments)
		case f.Optional || f.Unset == schema.Written:
			s.line("%s.encode%s", container, arguments)
		default:
			s.line("if %s {", holdsSomething(f))
			s.line("%s.encode%s", container, arguments)
			if f.Unset == schema.Null {
				s.line("} else {")
				s.line("%s.encodeNil(forKey: %s)", container, key(f))
			}
			s.line("}")
		}
	}
}

// readMixed tries each field of a Mixed message in turn. The last lets its error through.
func (s *source) readMixed(m *schema.Message, isNull string, read func(spelledType string) string) {
	candidates := slices.DeleteFunc(slices.Clone(m.Fields), nullIsValue)
	slices.SortStableFunc(candidates, func(a, b *schema.Field) int { return cmp.Compare(tryOrder(a), tryOrder(b)) })
	s.line("if %s {", isNull)
	if i := slices.IndexFunc(m.Fields, nullIsValue); i >= 0 {
		s.line("%s = .init(number: 0)", property(m.Fields[i]))
	} else {
		s.line("return")
	}
	for i, f := range candidates {
		if i == len(candidates)-1 {
			s.line("} else {")
			s.line("%s = try %s", property(f), unspelled(f, read(spelledType(f))))
			break
		}
		s.line("} else if let value = try? %s {", read(spelledType(f)))
		s.line("%s = %s", property(f), unspelled(f, "value"))
	}
	s.line("}")
}

// tryOrder puts floats after the types that they would take values from: integers, which they would
// round, and the string "NaN".
func tryOrder(f *schema.Field) int {
	switch {
	case f.Kind == protoreflect.StringKind:
		return 0
	case f.Message != nil:
		return 3
	case schema.IsFloat(f.Kind):
		return 2
	default:
		return 1
	}
}

func tryIf(throws bool) string {
	if throws {
		return "try "
	}
	return ""
}

func optionalChain(rest string) string {
	if rest == "" {
		return ""
	}
	return "?" + rest
}
