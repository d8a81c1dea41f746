package format

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"whichwire/internal/schema"
)

func decodeNewerProtobuf(m *schema.Message, data []byte) (schema.Value, []string, error) {
	message, err := parseProtobuf(m, data)
	if err != nil {
		return schema.Value{}, nil, err
	}
	unknown := map[string]bool{}
	// With no types to resolve, what an Any holds stays bytes.
	err = protorange.Options{Resolver: new(protoregistry.Types)}.Range(message, func(at protopath.Values) error {
		if inner, ok := at.Index(-1).Value.Interface().(protoreflect.Message); ok {
			dropUnknown(inner, unknown)
		}
		return nil
	}, nil)
	if err != nil {
		return schema.Value{}, nil, err
	}
	v, err := m.FromProto(message)
	return v, slices.Sorted(maps.Keys(unknown)), err
}

// dropUnknown leaves the fields whose number the schema has. Theirs is another type, which is no growth.
func dropUnknown(message protoreflect.Message, names map[string]bool) {
	var mistyped []byte
	for rest := message.GetUnknown(); len(rest) > 0; {
		number, _, size := protowire.ConsumeField(rest)
		if message.Descriptor().Fields().ByNumber(number) != nil {
			mistyped = append(mistyped, rest[:size]...)
		} else {
			names[fmt.Sprintf("field %d of %s", number, message.Descriptor().Name())] = true
		}
		rest = rest[size:]
	}
	message.SetUnknown(mistyped)
}

func decodeNewerFlatBuffers(m *schema.Message, data []byte) (schema.Value, []string, error) {
	r := newFlatReader(data)
	r.unknown = map[string]bool{}
	v := r.table(m, r.follow(0))
	return v, slices.Sorted(maps.Keys(r.unknown)), r.err
}
