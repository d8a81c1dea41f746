package protobuf

import (
	"math"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/runners/go/codec"
)

type step struct {
	number protowire.Number
	kind   protoreflect.Kind
	list   bool
}

// peeker scans with protowire, and skips every field that is off the path.
func peeker(m *codec.Message) func([]byte) (codec.Scalar, error) {
	if m.Path == nil {
		return nil
	}
	path := sync.OnceValue(func() (steps []step) {
		message := m.Proto.New().(proto.Message).ProtoReflect().Descriptor()
		for _, number := range m.Path.Numbers {
			field := message.Fields().ByNumber(protowire.Number(number))
			steps, message = append(steps, step{field.Number(), field.Kind(), field.IsList()}), field.Message()
		}
		return steps
	})
	return func(data []byte) (codec.Scalar, error) { return scan(data, path()) }
}

// scan stops at a list's first element. For any other field the last occurrence counts, so it reads on.
func scan(data []byte, path []step) (found codec.Scalar, err error) {
	for len(data) > 0 {
		number, wireType, n := protowire.ConsumeTag(data)
		if n < 0 {
			return found, protowire.ParseError(n)
		}
		data = data[n:]
		if n = protowire.ConsumeFieldValue(number, wireType, data); n < 0 {
			return found, protowire.ParseError(n)
		}
		if number == path[0].number {
			value, err := read(data[:n], wireType, path)
			if err != nil || path[0].list {
				return value, err
			}
			if value.Kind != codec.Absent {
				found = value
			}
		}
		data = data[n:]
	}
	return found, nil
}

func read(content []byte, wireType protowire.Type, path []step) (codec.Scalar, error) {
	switch wireType {
	case protowire.BytesType: // a message, a string or a packed list
		content, _ = protowire.ConsumeBytes(content)
	case protowire.StartGroupType:
		content, _ = protowire.ConsumeGroup(path[0].number, content)
	}
	if len(path) > 1 {
		return scan(content, path[1:])
	}
	fixed32, _ := protowire.ConsumeFixed32(content)
	fixed64, _ := protowire.ConsumeFixed64(content)
	varint, _ := protowire.ConsumeVarint(content)
	switch path[0].kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return codec.OfString(string(content)), nil
	case protoreflect.BoolKind:
		return codec.OfBool(varint != 0), nil
	case protoreflect.FloatKind:
		return codec.OfFloat(float64(math.Float32frombits(fixed32))), nil
	case protoreflect.DoubleKind:
		return codec.OfFloat(math.Float64frombits(fixed64)), nil
	case protoreflect.Fixed32Kind:
		return codec.OfUint(uint64(fixed32)), nil
	case protoreflect.Fixed64Kind:
		return codec.OfUint(fixed64), nil
	case protoreflect.Sfixed32Kind:
		return codec.OfInt(int64(int32(fixed32))), nil
	case protoreflect.Sfixed64Kind:
		return codec.OfInt(int64(fixed64)), nil
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return codec.OfInt(protowire.DecodeZigZag(varint)), nil
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind:
		return codec.OfUint(varint), nil
	default:
		return codec.OfInt(int64(varint)), nil
	}
}
