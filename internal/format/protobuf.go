package format

import (
	"bytes"
	"encoding/json"
	"errors"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/schema"
)

func encodeProtobuf(m *schema.Message, v schema.Value) ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(m.ToProto(v))
}

func decodeProtobuf(m *schema.Message, data []byte) (_ schema.Value, err error) {
	// dynamicpb panics on a map entry that repeats its key with another wire type.
	defer func() {
		if recover() != nil {
			err = errors.New("cannot parse invalid wire-format data")
		}
	}()
	message := dynamicpb.NewMessage(m.Desc)
	if err := proto.Unmarshal(data, message); err != nil {
		return schema.Value{}, err
	}
	return m.FromProto(message)
}

func encodeProtoJSON(m *schema.Message, v schema.Value) ([]byte, error) {
	spaced, err := protojson.MarshalOptions{Resolver: m.Source.Types}.Marshal(m.ToProto(v))
	if err != nil {
		return nil, err
	}
	// protojson adds spaces at random, differently in each binary.
	var compact bytes.Buffer
	err = json.Compact(&compact, spaced)
	return compact.Bytes(), err
}

func decodeProtoJSON(m *schema.Message, data []byte) (schema.Value, error) {
	message := dynamicpb.NewMessage(m.Desc)
	if err := (protojson.UnmarshalOptions{Resolver: m.Source.Types}).Unmarshal(data, message); err != nil {
		return schema.Value{}, err
	}
	return m.FromProto(message)
}

func weighProtoJSON(f *schema.Field, content schema.Value) int {
	return (&speller{out: newJSONWriter(), canonical: true}).weigh(f, content)
}

func weighProtobuf(f *schema.Field, content schema.Value) int {
	if f.HoldsNothing(content) {
		return 0
	}
	tag, items, size := protowire.SizeTag(protowire.Number(f.Number)), content.Items(), 0
	switch {
	case f.IsMap():
		for i := 0; i < len(items); i += 2 {
			size += tag + protowire.SizeBytes(2+scalarSize(f.MapKey, items[i])+elementSize(f, items[i+1]))
		}
	case f.List:
		for _, item := range items {
			size += elementSize(f, item)
		}
		if f.Packed {
			return tag + protowire.SizeBytes(size)
		}
		size += tag * len(items)
	default:
		size = tag + elementSize(f, content)
	}
	return size
}

func elementSize(f *schema.Field, v schema.Value) int {
	if f.Message == nil {
		return scalarSize(f.Kind, v)
	}
	size := 0
	for _, inner := range f.Message.Fields {
		size += weighProtobuf(inner, v.Get(inner))
	}
	if f.Group {
		return size + protowire.SizeTag(protowire.Number(f.Number))
	}
	return protowire.SizeBytes(size)
}

func scalarSize(kind protoreflect.Kind, v schema.Value) int {
	switch kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return protowire.SizeBytes(len(v.Text()))
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return protowire.SizeVarint(protowire.EncodeZigZag(v.Int()))
	case protoreflect.FloatKind, protoreflect.DoubleKind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind,
		protoreflect.Sfixed32Kind, protoreflect.Sfixed64Kind:
		return schema.KindSize(kind)
	default:
		return protowire.SizeVarint(v.Uint())
	}
}
