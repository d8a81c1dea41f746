// Package schema is the one model of messages, fields and values. It is read from Protobuf
// descriptors, and adds what every generator needs: safe names and the user's JSON spelling.
package schema

import "google.golang.org/protobuf/reflect/protoreflect"

// Schema holds every type that a workload can reach.
type Schema struct {
	// Messages and Enums are in a stable order, well-known types included.
	Messages []*Message
	Enums    []*Enum
	// Source is the user's .proto, or the one inferred from their data.
	Source *Source

	byName map[protoreflect.FullName]*Message
}

// Ident is a name that is unique in its scope and safe in every target language, as are the names
// that protoc and flatc derive from it. Its three spellings are the ones that those tools produce.
type Ident struct {
	Snake  string // order_line
	Camel  string // orderLine
	Pascal string // OrderLine
}

// Shape says what a message looks like in JSON, CBOR and MessagePack. In Protobuf and FlatBuffers
// every shape is an ordinary message or table with the listed fields, except as flatbuffers.go says.
type Shape int

const (
	// Record is an object with one member per field.
	Record Shape = iota
	// Wrapper has exactly one field, and is spelled as that field's value alone. It stands for a
	// nested list or map, a nullable element, a top-level array or scalar, a list that is both empty
	// and absent, and the well-known wrappers, Struct and ListValue. An unset optional field is null.
	Wrapper
	// Mixed is a value of more than one JSON type: one oneof, spelled as whichever field is set, or as
	// null when none is. Its fields are bool, string, numbers, at most one message that is spelled as
	// an array, and at most one that is spelled as an object. A number belongs to the first numeric
	// field that holds it exactly. google.protobuf.Value is Mixed; its null_value field is null too.
	Mixed
	// Timestamp is RFC 3339 text. Its fields are seconds and nanos.
	Timestamp
	// Duration is text such as "1.5s". Its fields are seconds and nanos.
	Duration
	// Opaque is Any or FieldMask, spelled as ProtoJSON spells it. Generated JSON models hold it as a
	// generic tree.
	Opaque
)

// Message is a Protobuf message.
type Message struct {
	// Ident is unique among messages, enums and map entries. Pascal is the type's name in generated
	// code, in the flat .proto, in the .fbs and in the runner protocol.
	Ident  Ident
	Shape  Shape
	Fields []*Field // in field-number order
	Oneofs []*Oneof
	// WellKnown is true for the google.protobuf types that the flat .proto imports instead of
	// declaring. Protobuf libraries know them by Desc.FullName().
	WellKnown bool
	Desc      protoreflect.MessageDescriptor
	// Source resolves the types that an Any names.
	Source *Source
}

// Oneof is a set of fields of which at most one is set.
type Oneof struct {
	Ident  Ident
	Fields []*Field
}

// Unset says how JSON spells a field that holds nothing: an Optional field that isn't set, an empty
// list or map, or the zero of any other scalar.
type Unset int

const (
	// Written is the zero itself: 0, "", false, [] or {}. Never used for an Optional field.
	Written Unset = iota
	// Omitted leaves the member out.
	Omitted
	// Null writes null.
	Null
)

// Field is one member of a message. Kind, Message and Enum describe its value, or for a list or a
// map each of its values. Elements are never null or lists themselves: those are Wrapper messages.
type Field struct {
	Ident  Ident
	Index  int // in Message.Fields and in a message Value; also the FlatBuffers slot
	Number int32

	Kind    protoreflect.Kind // MessageKind for groups too; see Group
	Message *Message
	Enum    *Enum

	List bool
	// MapKey is the kind of a map's keys, and 0 for any other field. JSON, CBOR and MessagePack spell
	// every key as a string.
	MapKey protoreflect.Kind
	// Entry names a map's entry table in FlatBuffers, whose slots are key and value.
	Entry Ident
	// Optional is true where unset differs from zero: singular messages, oneof members, and scalars
	// with explicit presence, proto2's required ones included. Declared defaults are never filled in.
	Optional bool
	Oneof    *Oneof
	Packed   bool
	Group    bool

	// Key is the member's name in the user's JSON. It can be any text, so it reaches generated source
	// only through a string-literal escaper, and never a comment.
	Key   string
	Unset Unset
	// Quoted integers are strings in JSON. CBOR and MessagePack always hold them as integers.
	Quoted bool
	// EnumNumbers spells an enum by number, not by name.
	EnumNumbers bool

	Desc protoreflect.FieldDescriptor
}

// IsMap reports whether the field is a map.
func (f *Field) IsMap() bool { return f.MapKey != 0 }

// Singular reports whether the field is neither a list nor a map.
func (f *Field) Singular() bool { return !f.List && !f.IsMap() }

// NullSetsIt reports whether the field is a NullValue with presence, as in a oneof. In JSON, only
// whether its key is there tells set from unset.
func (f *Field) NullSetsIt() bool { return f.Optional && f.Enum != nil && f.Enum.WellKnown }

// Enum is a Protobuf enum.
type Enum struct {
	Ident Ident
	// Values are in number order, without aliases. One of them may be 0, or none.
	Values []EnumValue
	// Width is the size in bytes, 1, 2 or 4, of the signed FlatBuffers integer that holds the declared
	// values and the data.
	Width     int
	WellKnown bool // google.protobuf.NullValue
	Desc      protoreflect.EnumDescriptor
}

// EnumValue is one named number.
type EnumValue struct {
	Ident  Ident // unique in its enum; Pascal is its name in the .fbs
	Name   string
	Number int32
}

// Find returns the message that a descriptor stands for, or nil if the schema doesn't reach it.
func (s *Schema) Find(name protoreflect.FullName) *Message { return s.byName[name] }

// Scalar folds the Protobuf kinds that differ only on the wire into the type that holds their value:
// Int32Kind, Int64Kind, Uint32Kind or Uint64Kind. Other kinds are returned as they are.
func Scalar(kind protoreflect.Kind) protoreflect.Kind {
	switch kind {
	case protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.Int32Kind
	case protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.Int64Kind
	case protoreflect.Fixed32Kind:
		return protoreflect.Uint32Kind
	case protoreflect.Fixed64Kind:
		return protoreflect.Uint64Kind
	default:
		return kind
	}
}

// IsSigned reports whether kind is a signed integer.
func IsSigned(kind protoreflect.Kind) bool {
	return Scalar(kind) == protoreflect.Int32Kind || Scalar(kind) == protoreflect.Int64Kind
}

// IsUnsigned reports whether kind is an unsigned integer.
func IsUnsigned(kind protoreflect.Kind) bool {
	return Scalar(kind) == protoreflect.Uint32Kind || Scalar(kind) == protoreflect.Uint64Kind
}

// IsFloat reports whether kind is float or double.
func IsFloat(kind protoreflect.Kind) bool {
	return kind == protoreflect.FloatKind || kind == protoreflect.DoubleKind
}
