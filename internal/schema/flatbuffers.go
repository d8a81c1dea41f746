package schema

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// How the model maps to FlatBuffers:
//
//   - A message is a table named Ident.Pascal, in the namespace Package. Field i is in slot i.
//   - An Optional scalar or enum is `= null`. Members of a oneof are sibling optional fields.
//   - A singular well-known wrapper, such as Int32Value, is its bare optional value: see Unboxed.
//   - Timestamp and Duration are 16-byte structs of seconds:long and nanos:int.
//   - A map is a vector of Field.Entry tables, sorted by key. A string key is always written.
//   - Bytes are [ubyte], and a list of bytes is a vector of BytesTable, whose one field is value.
//   - A field that holds nothing is left out. A missing string or vector reads as empty, or as unset
//     where the field is Optional.

// Package is the package of the flat .proto and the namespace of the .fbs.
const Package = "model"

// BytesTable is the table that wraps each element of a list of bytes.
const BytesTable = "BytesElement"

// IsStruct reports whether FlatBuffers stores the message inline, as a struct.
func (m *Message) IsStruct() bool { return m.Shape == Timestamp || m.Shape == Duration }

// Unboxed returns the value field of the well-known wrapper that f holds, where FlatBuffers stores
// that value directly in f's slot. It is nil for every other field.
func (f *Field) Unboxed() *Field {
	m := f.Message
	if m == nil || !f.Singular() || !m.WellKnown || m.Shape != Wrapper || !m.Fields[0].Singular() {
		return nil
	}
	return m.Fields[0]
}

// ElementSize is the inline size in FlatBuffers of one of the field's values: 4 for an offset.
func (f *Field) ElementSize() int {
	switch {
	case f.Unboxed() != nil:
		return f.Unboxed().ElementSize()
	case f.Enum != nil:
		return f.Enum.Width
	case f.Message != nil && f.Message.IsStruct():
		return 16
	default:
		return KindSize(f.Kind)
	}
}

// KindSize is the inline size in FlatBuffers of a scalar kind, or 4 for an offset.
func KindSize(kind protoreflect.Kind) int {
	switch Scalar(kind) {
	case protoreflect.BoolKind:
		return 1
	case protoreflect.Int64Kind, protoreflect.Uint64Kind, protoreflect.DoubleKind:
		return 8
	default:
		return 4
	}
}

// SlotSize is the number of bytes that the field takes inside its table.
func (f *Field) SlotSize() int {
	if !f.Singular() {
		return 4
	}
	return f.ElementSize()
}

// BuildOrder returns the fields widest first. Adding them to a table in that order wastes the least
// padding, and is what flatc's C++ and Java code does.
func (m *Message) BuildOrder() []*Field {
	fields := slices.Clone(m.Fields)
	slices.SortStableFunc(fields, WidestFirst)
	return fields
}

// WidestFirst compares two fields as BuildOrder does.
func WidestFirst(a, b *Field) int { return b.SlotSize() - a.SlotSize() }
