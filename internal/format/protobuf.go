package format

import (
	"errors"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/schema"
)

func decodeProtobuf(m *schema.Message, data []byte) (schema.Value, error) {
	message, err := parseProtobuf(m, data)
	if err != nil {
		return schema.Value{}, err
	}
	return m.FromProto(message)
}

func parseProtobuf(m *schema.Message, data []byte) (_ *dynamicpb.Message, err error) {
	// dynamicpb panics on a map entry that repeats its key with another wire type.
	defer func() {
		if recover() != nil {
			err = errors.New("cannot parse invalid wire-format data")
		}
	}()
	message := dynamicpb.NewMessage(m.Desc)
	return message, proto.Unmarshal(data, message)
}

func decodeProtoJSON(m *schema.Message, data []byte) (schema.Value, error) {
	message := dynamicpb.NewMessage(m.Desc)
	if err := (protojson.UnmarshalOptions{Resolver: m.Source.Types}).Unmarshal(data, message); err != nil {
		return schema.Value{}, err
	}
	return m.FromProto(message)
}
