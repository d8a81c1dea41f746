package adapter

import (
	"encoding/json"

	"whichwire/generated/plain"
	"whichwire/runners/go/codec"
)

var Library = codec.Library{
	Format: "json",
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{
			Model:  m.JSON,
			Encode: func(_ []byte, value any) ([]byte, error) { return json.Marshal(value) },
			Decode: func(data []byte) (any, error) {
				var value any = new(plain.Book)
				if m.Name == "Shelf" {
					value = new(plain.Shelf)
				}
				return value, json.Unmarshal(data, value)
			},
		}
	},
}
