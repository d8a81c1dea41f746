// Package cbor adapts fxamacker/cbor.
package cbor

import (
	"bytes"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "fxamacker-cbor", Format: "cbor", Module: "github.com/fxamacker/cbor/v2",
	Traits: []string{"reuses-buffer"},
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{Model: m.Binary, Encode: encode, Decode: codec.Decoder(m.Binary, decoding.Unmarshal), Peek: m.PeekSlim(decoding.Unmarshal)}
	},
}

var encoding = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, OmitEmpty: cbor.OmitEmptyGoValue}.UserBufferEncMode())

// The defaults stop at 32 levels and 131,072 elements.
var decoding = must(cbor.DecOptions{
	MaxNestedLevels: 10000, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	DefaultMapType: reflect.TypeFor[map[string]any](),
}.DecMode())

var encode = codec.Buffered(func(out *bytes.Buffer) func(any) error {
	return func(value any) error { return encoding.MarshalToBuffer(value, out) }
})

func must[Mode any](mode Mode, err error) Mode {
	if err != nil {
		panic(err)
	}
	return mode
}
