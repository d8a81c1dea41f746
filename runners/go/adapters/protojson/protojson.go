// Package protojson adapts protobuf-go's ProtoJSON.
package protojson

import (
	_ "unsafe" // for go:linkname

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
)

// protobuf-go puts a space after each comma in half of all builds, by a hash of the binary. That would make
// bytes and times differ between the runner, the server and the sizes. It has no public switch.
//
//go:linkname disableRandomSpaces google.golang.org/protobuf/internal/detrand.Disable
func disableRandomSpaces()

func init() { disableRandomSpaces() }

// Library is the adapter.
var Library = codec.Library{
	Name: "protojson", Format: "protojson", Module: "google.golang.org/protobuf",
	Traits: []string{"reuses-buffer"},
	Open: func(m *codec.Message) codec.Codec {
		marshal, unmarshal := protojson.MarshalOptions{Resolver: m.Types}, protojson.UnmarshalOptions{Resolver: m.Types}
		return codec.Codec{
			Model:  m.Proto,
			Encode: func(buf []byte, value any) ([]byte, error) { return marshal.MarshalAppend(buf, value.(proto.Message)) },
			Decode: codec.Decoder(m.Proto, func(data []byte, into any) error { return unmarshal.Unmarshal(data, into.(proto.Message)) }),
		}
	},
}
