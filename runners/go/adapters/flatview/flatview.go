// Package flatview adapts FlatBuffers for trusted input: the timed reads are in place and unverified, as
// those of flatc's Go code are.
package flatview

import (
	"whichwire/runners/go/adapters/flatbuffers"
	"whichwire/runners/go/codec"
	"whichwire/runners/go/flat"
)

// Library is the adapter. Its Decode, which the runner never times, still verifies.
var Library = codec.Library{
	Name: "flatbuffers-view", Format: "flatbuffers", Module: "github.com/google/flatbuffers",
	Traits: []string{"reuses-buffer", "in-place", "aliases-input", "no-bounds-check", "no-utf8-check"},
	Open: func(m *codec.Message) codec.Codec {
		c := flatbuffers.Library.Open(m)
		c.Visit = func(data []byte) (uint64, error) { return m.Flat.Visit(flat.Open(data)), nil }
		c.Peek = func(data []byte) (codec.Scalar, error) { return m.Path.Flat(data), nil }
		return c
	},
}
