package adapter

import (
	"example.test/library"

	"whichwire/runners/go/codec"
)

var Library = codec.Library{
	Format: "json",
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{Model: m.JSON, Encode: library.Append, Decode: decoders[m.Name]}
	},
}
