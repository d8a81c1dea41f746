// Package vtprotobuf adapts planetscale/vtprotobuf, which adds unrolled methods to protoc-gen-go's types.
package vtprotobuf

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/adapters/protobuf"
	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "vtprotobuf", Format: "protobuf", Module: "github.com/planetscale/vtprotobuf",
	Traits: []string{"reuses-buffer", "no-utf8-check"},
	Limits: []codec.Limit{{Feature: "groups", Reason: "whichwire writes groups as a Protobuf edition, which vtprotobuf's generator doesn't support"}},
	Open: func(m *codec.Message) codec.Codec {
		// Its users always have protobuf-go, and so that library's way to one field.
		peek := protobuf.Library.Open(m).Peek
		return codec.Codec{Model: m.Proto, Encode: encode, Decode: codec.Decoder(m.Proto, unmarshal), Peek: peek}
	},
}

type message interface {
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	UnmarshalVT([]byte) error
}

// ungenerated checks a message that lacks those methods. A well-known one, such as a gRPC method's Empty,
// is left to protobuf-go. Any other would give that library's time under this one's name.
func ungenerated(value any) error {
	if proto.MessageName(value.(proto.Message)).Parent() == "google.protobuf" {
		return nil
	}
	return errors.New("vtprotobuf generated no code for this schema")
}

func encode(buf []byte, value any) ([]byte, error) {
	m, ok := value.(message)
	if !ok {
		if err := ungenerated(value); err != nil {
			return buf, err
		}
		return proto.MarshalOptions{}.MarshalAppend(buf, value.(proto.Message))
	}
	start, size := len(buf), m.SizeVT()
	buf = slices.Grow(buf, size)[:start+size]
	_, err := m.MarshalToSizedBufferVT(buf[start:])
	return buf, err
}

func unmarshal(data []byte, into any) error {
	if m, ok := into.(message); ok {
		return m.UnmarshalVT(data)
	}
	if err := ungenerated(into); err != nil {
		return err
	}
	return proto.Unmarshal(data, into.(proto.Message))
}
