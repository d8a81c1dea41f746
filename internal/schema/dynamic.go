package schema

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// ToProto converts a value to a dynamic Protobuf message of the user's own type.
func (m *Message) ToProto(v Value) *dynamicpb.Message {
	out := dynamicpb.NewMessage(m.Desc)
	m.fill(out, v)
	return out
}

// fill looks fields up by number: a merged schema shares well-known types between descriptor sets.
func (m *Message) fill(out protoreflect.Message, v Value) {
	fields := out.Descriptor().Fields()
	if m.WellKnown && m.Shape == Mixed && m.Choice(v) == nil {
		out.Set(fields.ByName("null_value"), protoreflect.ValueOfEnum(0))
	}
	for _, f := range m.Fields {
		content := v.Get(f)
		if f.HoldsNothing(content) {
			continue
		}
		desc := fields.ByNumber(protoreflect.FieldNumber(f.Number))
		switch items := content.Items(); {
		case f.List:
			list := out.Mutable(desc).List()
			for _, item := range items {
				list.Append(f.elementToProto(item, list.NewElement))
			}
		case f.IsMap():
			entries := out.Mutable(desc).Map()
			for i := 0; i < len(items); i += 2 {
				entries.Set(scalarToProto(f.MapKey, items[i]).MapKey(), f.elementToProto(items[i+1], entries.NewValue))
			}
		default:
			out.Set(desc, f.elementToProto(content, func() protoreflect.Value { return out.NewField(desc) }))
		}
	}
}

func (f *Field) elementToProto(v Value, create func() protoreflect.Value) protoreflect.Value {
	if f.Message == nil {
		return scalarToProto(f.Kind, v)
	}
	element := create()
	f.Message.fill(element.Message(), v)
	return element
}

func scalarToProto(kind protoreflect.Kind, v Value) protoreflect.Value {
	switch Scalar(kind) {
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(v.Bool())
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(v.Int()))
	case protoreflect.Int32Kind:
		return protoreflect.ValueOfInt32(int32(v.Int()))
	case protoreflect.Int64Kind:
		return protoreflect.ValueOfInt64(v.Int())
	case protoreflect.Uint32Kind:
		return protoreflect.ValueOfUint32(uint32(v.Uint()))
	case protoreflect.Uint64Kind:
		return protoreflect.ValueOfUint64(v.Uint())
	case protoreflect.FloatKind:
		return protoreflect.ValueOfFloat32(float32(v.Float()))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(v.Float())
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte(v.Text()))
	default:
		return protoreflect.ValueOfString(v.Text())
	}
}

// FromProto is the inverse of ToProto. A field that the schema doesn't have is an error.
func (m *Message) FromProto(in protoreflect.Message) (Value, error) {
	if len(in.GetUnknown()) > 0 {
		number, _, _ := protowire.ConsumeTag(in.GetUnknown())
		return Value{}, fmt.Errorf("%s has no field number %d of that wire type", m.Desc.FullName(), number)
	}
	items := make([]Value, len(m.Fields))
	for i, f := range m.Fields {
		desc := in.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(f.Number))
		if !in.Has(desc) {
			continue
		}
		var err error
		if items[i], err = f.fromProto(in.Get(desc)); err != nil {
			return Value{}, err
		}
	}
	return Items(items), nil
}

func (f *Field) fromProto(content protoreflect.Value) (v Value, err error) {
	var items []Value
	switch {
	case f.List:
		items = make([]Value, content.List().Len())
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = f.elementFromProto(content.List().Get(i))
		}
		return Items(items), err
	case f.IsMap():
		content.Map().Range(func(key protoreflect.MapKey, element protoreflect.Value) bool {
			v, err = f.elementFromProto(element)
			items = append(items, scalarFromProto(f.MapKey, key.Value()), v)
			return err == nil
		})
		for i, entry := range f.SortedEntries(Items(items)) {
			items[2*i], items[2*i+1] = entry.Key, entry.Value
		}
		return Items(items), err
	default:
		return f.elementFromProto(content)
	}
}

func (f *Field) elementFromProto(v protoreflect.Value) (Value, error) {
	if f.Message != nil {
		return f.Message.FromProto(v.Message())
	}
	return scalarFromProto(f.Kind, v), nil
}

func scalarFromProto(kind protoreflect.Kind, v protoreflect.Value) Value {
	switch {
	case kind == protoreflect.BoolKind:
		return Bool(v.Bool())
	case kind == protoreflect.EnumKind:
		return Int(int64(v.Enum()))
	case kind == protoreflect.BytesKind:
		return Text(string(v.Bytes()))
	case IsSigned(kind):
		return Int(v.Int())
	case IsUnsigned(kind):
		return Uint(v.Uint())
	case IsFloat(kind):
		return Float(v.Float())
	default:
		return Text(v.String())
	}
}

// IsAny reports whether the message is google.protobuf.Any.
func (m *Message) IsAny() bool { return m.WellKnown && m.Desc.Name() == "Any" }

// diffAny compares what two Anys hold, since equal messages can have different bytes.
func diffAny(m *Message, want, got Value) error {
	url, body := m.Fields[0], m.Fields[1]
	if want.Get(url).Text() != got.Get(url).Text() {
		return errors.New(" holds another type")
	}
	if want.Get(body).Text() == got.Get(body).Text() {
		return nil
	}
	held, err := m.Source.Types.FindMessageByURL(want.Get(url).Text())
	if err != nil {
		return errChanged
	}
	a, b := held.New().Interface(), held.New().Interface()
	if proto.Unmarshal([]byte(want.Get(body).Text()), a) != nil || proto.Unmarshal([]byte(got.Get(body).Text()), b) != nil || !proto.Equal(a, b) {
		return errChanged
	}
	return nil
}
