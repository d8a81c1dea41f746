// Package jsonv2 adapts go-json-experiment/json, the module form of encoding/json/v2.
package jsonv2

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "json-v2", Format: "json", Module: "github.com/go-json-experiment/json",
	Traits: []string{"reuses-buffer"},
	Open: func(m *codec.Message) codec.Codec {
		var options []json.Options
		if m.JSON.Untyped {
			options = append(options, exactNumbers)
		}
		unmarshal := func(data []byte, into any) error { return json.Unmarshal(data, into, options...) }
		return codec.Codec{Model: m.JSON, Encode: encode, Decode: codec.Decoder(m.JSON, unmarshal), Peek: peeker(m.Path)}
	},
}

// The model's tags and nil values mean what they mean to encoding/json.
var likeV1 = json.JoinOptions(json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true), jsonv1.OmitEmptyWithLegacySemantics(true))

var encode = codec.Buffered(func(out *bytes.Buffer) func(any) error {
	return func(value any) error { return json.MarshalWrite(out, value, likeV1) }
})

// exactNumbers keeps the digits of a number in an `any`, in the way that the library documents.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *any) error {
	if decoder.PeekKind() == '0' {
		*into = jsontext.Value{}
	}
	return errors.ErrUnsupported
}))
