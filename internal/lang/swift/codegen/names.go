package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// reserved are taken by CodingKey or the language.
var reserved = schema.Reserved{"rawValue", "stringValue", "intValue", "precedencegroup"}

// member is a field's or an enum value's name.
func member(ident schema.Ident) string { return reserved.Escape(ident.Camel) }

// supplied returns the type that Foundation or Wire has for a message, or "" for one that is generated.
func supplied(m *schema.Message) string {
	switch {
	case m.Shape == schema.Timestamp:
		return "Date"
	case m.Shape == schema.Duration:
		return "TimeSpan"
	case m.IsAny():
		return "PackedAny"
	case m.Shape == schema.Opaque:
		return "FieldPaths"
	default:
		return ""
	}
}

func messageType(m *schema.Message) string {
	if name := supplied(m); name != "" {
		return name
	}
	return m.Ident.Pascal
}

var scalarTypes = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "Bool", protoreflect.StringKind: "String", protoreflect.BytesKind: "Data",
	protoreflect.Int32Kind: "Int32", protoreflect.Int64Kind: "Int64",
	protoreflect.Uint32Kind: "UInt32", protoreflect.Uint64Kind: "UInt64",
	protoreflect.FloatKind: "Float", protoreflect.DoubleKind: "Double",
}

func scalarType(kind protoreflect.Kind) string { return scalarTypes[schema.Scalar(kind)] }

// elementType is the type of a singular field's value, or of each value in a list or a map.
func elementType(f *schema.Field) string {
	switch {
	case f.Message != nil:
		return messageType(f.Message)
	case f.Enum != nil:
		return f.Enum.Ident.Pascal
	default:
		return scalarType(f.Kind)
	}
}

// declaration is what follows a property's name.
func declaration(f *schema.Field) string {
	element := elementType(f)
	switch {
	case f.List:
		return fmt.Sprintf("[%s] = []", element)
	case f.IsMap():
		return fmt.Sprintf("[%s: %s] = [:]", scalarType(f.MapKey), element)
	case f.Optional:
		return element + "?"
	case f.Enum != nil:
		return element + " = .init(number: 0)"
	case f.Kind == protoreflect.BoolKind:
		return "Bool = false"
	case f.Kind == protoreflect.StringKind:
		return `String = ""`
	case f.Kind == protoreflect.BytesKind:
		return "Data = .init()"
	default:
		return element + " = 0"
	}
}

// property reaches a field from inside its struct, past any local variable of the same name.
func property(f *schema.Field) string { return "self." + member(f.Ident) }

// holdsSomething is the condition under which a field that isn't Optional is not at its zero.
func holdsSomething(f *schema.Field) string {
	switch {
	case !f.Singular(), f.Kind == protoreflect.StringKind, f.Kind == protoreflect.BytesKind:
		return "!" + property(f) + ".isEmpty"
	case f.Enum != nil:
		return property(f) + ".number != 0"
	case f.Kind == protoreflect.BoolKind:
		return property(f)
	case schema.IsFloat(f.Kind):
		return property(f) + ".bitPattern != 0"
	default:
		return property(f) + " != 0"
	}
}

// qualified names a message from inside another type, whose own members might hide it.
func qualified(m *schema.Message) string {
	if name := supplied(m); name != "" {
		return name
	}
	return "Models." + m.Ident.Pascal
}
