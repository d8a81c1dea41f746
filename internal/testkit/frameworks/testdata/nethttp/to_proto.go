package main

import (
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// toProto is the part that a team writes. It lays the fields out itself, so that the test needs no protoc.
func toProto(value any) proto.Message {
	var fields []byte
	switch v := value.(type) {
	case User:
		fields = userFields(v)
	case []User:
		for _, user := range v {
			fields = withBytes(fields, 1, userFields(user))
		}
	default:
		return nil
	}
	message := &emptypb.Empty{}
	message.ProtoReflect().SetUnknown(fields)
	return message
}

func userFields(user User) []byte {
	fields := withBytes(firstNumber(int64(user.ID)), 2, []byte(user.Name))
	fields = withBytes(fields, 3, []byte(user.Created.Format(time.RFC3339Nano)))
	return withBytes(fields, 4, firstNumber(user.Account.Number))
}

func firstNumber(n int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(n))
}

func withBytes(fields []byte, number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(fields, number, protowire.BytesType), content)
}
