package codegen

import (
	"math"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Model decides the Go types of a workload. It reads the data too: as in a hand-written model, a field
// gets a slower, more general type only where its values need one.
type Model struct {
	Workload *workload.Workload

	// unusual holds the fields with a value that their natural Go type can't bring through JSON, CBOR
	// and MessagePack: NaN or an infinity, an unnamed enum number, or the time that Go calls zero.
	unusual map[protoreflect.FieldDescriptor]bool
	forms   map[*schema.Message]form
}

// NewModel surveys a workload.
func NewModel(w *workload.Workload) *Model {
	m := &Model{Workload: w, unusual: map[protoreflect.FieldDescriptor]bool{}}
	w.EachElement(m.note)
	m.chooseForms()
	return m
}

func (m *Model) note(f *schema.Field, v schema.Value) {
	const yearOne = -62135596800
	var unusual bool
	switch {
	case f.Message != nil && f.Message.Shape == schema.Timestamp:
		unusual = v.Get(f.Message.Fields[0]).Int() == yearOne
	case f.Enum != nil:
		_, named := f.Enum.NameOf(v.Int())
		unusual = !named
	case schema.IsFloat(f.Kind):
		unusual = math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)
	}
	if unusual {
		m.unusual[f.Desc] = true
	}
}

var scalarTypes = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "bool", protoreflect.StringKind: "string", protoreflect.BytesKind: "[]byte",
	protoreflect.Int32Kind: "int32", protoreflect.Int64Kind: "int64",
	protoreflect.Uint32Kind: "uint32", protoreflect.Uint64Kind: "uint64",
	protoreflect.FloatKind: "float32", protoreflect.DoubleKind: "float64", protoreflect.EnumKind: "int32",
}

// ScalarType returns the Go type of a scalar kind, such as a map's key.
func ScalarType(kind protoreflect.Kind) string { return scalarTypes[schema.Scalar(kind)] }

// Type returns a message's type, as other packages than plain write it.
func (m *Model) Type(message *schema.Message) string { return "plain." + message.Ident.Pascal }

// ElementType returns the plain type of one of the field's values.
func (m *Model) ElementType(f *schema.Field) string {
	switch {
	case f.Message != nil:
		return m.Type(f.Message)
	case m.holdsName(f):
		return "plain." + f.Enum.Ident.Pascal
	default:
		return ScalarType(f.Kind)
	}
}

// FieldType returns the plain type of a field: a slice, a map, a pointer where it is Optional, or a value.
func (m *Model) FieldType(f *schema.Field) string {
	return container(f, ScalarType(f.MapKey), m.ElementType(f))
}

func container(f *schema.Field, key, element string) string {
	switch {
	case f.List:
		return "[]" + element
	case f.IsMap():
		return "map[" + key + "]" + element
	case f.Optional:
		return "*" + element
	default:
		return element
	}
}

// Select returns the expression for the field f of v, which is a plain value such as "x" or "*p".
func (m *Model) Select(message *schema.Message, f *schema.Field, v string) string {
	switch {
	case isAlias(message):
		return v
	case message.Shape == schema.Timestamp && f.Index == 0:
		return receiver(v) + ".Unix()"
	case message.Shape == schema.Timestamp:
		return "int32(" + receiver(v) + ".Nanosecond())"
	default:
		return receiver(v) + "." + f.Ident.Pascal
	}
}

// EnumNumber returns the int32 expression for one plain value of an enum field.
func (m *Model) EnumNumber(f *schema.Field, v string) string {
	if m.holdsName(f) {
		return receiver(v) + ".Number()"
	}
	return v
}

// enumValue is the inverse of EnumNumber.
func (m *Model) enumValue(f *schema.Field, number string) string {
	switch {
	case !m.holdsName(f):
		return number
	case f.Singular() && !f.Optional && f.Unset == schema.Omitted:
		return m.ElementType(f) + "_UnlessZero(" + number + ")"
	default:
		return m.ElementType(f) + "_Of(" + number + ")"
	}
}

// holdsName reports whether the plain model holds an enum field as text, not as a number.
func (m *Model) holdsName(f *schema.Field) bool {
	return f.Enum != nil && !f.Enum.WellKnown && !f.EnumNumbers && !m.unusual[f.Desc]
}

// isAlias reports whether a message's plain type is that of its one field. Go has no recursive aliases.
func isAlias(message *schema.Message) bool {
	seen := map[*schema.Message]bool{}
	for inner := message; inner != nil && inner.Shape == schema.Wrapper && !seen[inner]; {
		seen[inner] = true
		if inner = inner.Fields[0].Message; inner == message {
			return false
		}
	}
	return message.Shape == schema.Wrapper
}

// KeepsEmpty reports whether an empty list or map must not be nil, which would be written as null.
func KeepsEmpty(message *schema.Message, f *schema.Field) bool {
	return f.Unset == schema.Written || f.Unset == schema.Omitted && message.Shape != schema.Record
}

// receiver makes an expression fit to stand before a dot.
func receiver(v string) string { return Operand(strings.TrimPrefix(v, "*")) }

// Operand makes an expression fit to stand before an index.
func Operand(v string) string {
	if strings.HasPrefix(v, "*") {
		return "(" + v + ")"
	}
	return v
}

// Address returns the expression for a pointer to v.
func Address(v string) string {
	if pointer, ok := strings.CutPrefix(v, "*"); ok {
		return pointer
	}
	return "&" + v
}
