// Package flatbuffers adapts FlatBuffers for untrusted input: every read verifies the buffer first, and
// decoding gives values of their own.
package flatbuffers

import (
	"strings"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/flat"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "flatbuffers", Format: "flatbuffers", Module: "github.com/google/flatbuffers",
	Traits: []string{"reuses-buffer", "no-utf8-check"},
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{
			Model: m.Plain, InPlace: true,
			Encode: func(buf []byte, value any) (_ []byte, err error) {
				defer codec.Catch(&err)
				return m.Flat.Append(buf, value), nil
			},
			Decode: func(data []byte) (any, error) {
				if err := m.Flat.Layout.Verify(data); err != nil {
					return nil, err
				}
				return m.Flat.Unpack(flat.Open(data)), nil
			},
			Peek: func(data []byte) (codec.Scalar, error) {
				if err := m.Flat.Layout.Verify(data); err != nil {
					return codec.Scalar{}, err
				}
				found := m.Path.Flat(data)
				found.Text = strings.Clone(found.Text)
				return found, nil
			},
		}
	},
}
