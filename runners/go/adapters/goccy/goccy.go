// Package goccy adapts goccy/go-json.
package goccy

import (
	"bytes"

	"github.com/goccy/go-json"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "goccy", Format: "json", Module: "github.com/goccy/go-json",
	Traits: []string{"reuses-buffer"},
	Open: func(m *codec.Message) codec.Codec {
		unmarshal := json.Unmarshal
		if m.JSON.Untyped {
			unmarshal = unmarshalExactly
		}
		return codec.Codec{Model: m.JSON, Encode: encode, Decode: codec.Decoder(m.JSON, unmarshal), Peek: m.PeekSlim(json.Unmarshal)}
	},
}

var encode = codec.Buffered(func(out *bytes.Buffer) func(any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	unordered := json.UnorderedMap()
	return codec.WithoutNewline(out, func(value any) error { return encoder.EncodeWithOption(value, unordered) })
})

// Only a Decoder can keep the digits of a number in an `any`.
func unmarshalExactly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if decoder.More() {
		return codec.ErrTrailingData
	}
	return nil
}
