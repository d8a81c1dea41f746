package formats

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/runners/go/codec"
)

// protobufCheck limits nesting where a type can contain itself, because vtprotobuf doesn't.
func protobufCheck(m *codec.Message) func([]byte) error {
	desc := m.Proto.New().(proto.Message).ProtoReflect().Descriptor()
	if !recurses(desc, map[protoreflect.FullName]bool{}) {
		return nil
	}
	return func(body []byte) error { return checkNesting(desc, body, maxNesting) }
}

// recurses holds true in entered for the types on the way to desc, and false for those found harmless.
func recurses(desc protoreflect.MessageDescriptor, entered map[protoreflect.FullName]bool) bool {
	if onTheWay, seen := entered[desc.FullName()]; seen {
		return onTheWay
	}
	entered[desc.FullName()] = true
	for i := range desc.Fields().Len() {
		if inner := desc.Fields().Get(i).Message(); inner != nil && recurses(inner, entered) {
			return true
		}
	}
	entered[desc.FullName()] = false
	return false
}

func checkNesting(desc protoreflect.MessageDescriptor, body []byte, depth int) error {
	if depth == 0 {
		return errTooDeep
	}
	for len(body) > 0 {
		number, kind, length := protowire.ConsumeField(body)
		if length < 0 {
			return protowire.ParseError(length)
		}
		if field := desc.Fields().ByNumber(number); field != nil && field.Message() != nil && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(body)
			inner, _ := protowire.ConsumeBytes(body[tag:])
			if err := checkNesting(field.Message(), inner, depth-1); err != nil {
				return err
			}
		}
		body = body[length:]
	}
	return nil
}
