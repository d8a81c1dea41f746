// Package protobuf adapts protobuf-go, the official library.
package protobuf

import (
	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "protobuf-go", Format: "protobuf", Module: "google.golang.org/protobuf",
	Traits: []string{"reuses-buffer"},
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{Model: m.Proto, Encode: encode, Decode: codec.Decoder(m.Proto, unmarshal), Peek: peeker(m)}
	},
}

func encode(buf []byte, value any) ([]byte, error) {
	return proto.MarshalOptions{}.MarshalAppend(buf, value.(proto.Message))
}

func unmarshal(data []byte, into any) error { return proto.Unmarshal(data, into.(proto.Message)) }
