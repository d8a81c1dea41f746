package adapter

import (
	jsoniter "github.com/json-iterator/go"

	"whichwire/runners/go/codec"
)

var Library = codec.Library{
	Format: "json",
	Traits: []string{"reuses-buffer", "no-utf8-check"},
	Open: func(m *codec.Message) codec.Codec {
		api := jsoniter.Config{UseNumber: m.JSON.Untyped}.Froze()
		return codec.Codec{
			Model: m.JSON,
			Encode: func(buf []byte, value any) ([]byte, error) {
				stream := api.BorrowStream(nil)
				defer api.ReturnStream(stream)
				stream.WriteVal(value)
				return append(buf, stream.Buffer()...), stream.Error
			},
			Decode: codec.Decoder(m.JSON, api.Unmarshal),
		}
	},
}
