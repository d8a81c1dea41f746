// Package vtprotobuf adapts planetscale/vtprotobuf, which adds unrolled methods to protoc-gen-go's types.
package vtprotobuf

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "vtprotobuf", Format: "protobuf", Module: "github.com/planetscale/vtprotobuf",
	Traits: []string{"reuses-buffer", "no-utf8-check"},
	Limits: []codec.Limit{{Feature: "groups", Reason: "vtprotobuf can't generate working code for groups"}},
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{Model: m.Proto, Encode: encode, Decode: codec.Decoder(m.Proto, unmarshal)}
	},
}

type message interface {
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	UnmarshalVT([]byte) error
}

// A message from another file, such as google.protobuf.Empty, has no such methods. vtprotobuf's own
// code then falls back on protobuf-go, and so does this.

func encode(buf []byte, value any) ([]byte, error) {
	m, ok := value.(message)
	if !ok {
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
	return proto.Unmarshal(data, into.(proto.Message))
}
