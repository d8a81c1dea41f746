// Package msgpack adapts vmihailenco/msgpack.
package msgpack

import (
	"bytes"
	"reflect"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "vmihailenco-msgpack", Format: "msgpack", Module: "github.com/vmihailenco/msgpack/v5",
	Traits: []string{"reuses-buffer", "no-utf8-check"},
	Open: func(m *codec.Message) codec.Codec {
		return codec.Codec{Model: m.Binary, Encode: encode, Decode: codec.Decoder(m.Binary, msgpack.Unmarshal), Peek: peeker(m.Path)}
	},
}

var encode = codec.Buffered(func(out *bytes.Buffer) func(any) error {
	encoder := msgpack.NewEncoder(out)
	encoder.UseCompactInts(true)
	return encoder.Encode
})

// Timestamps are text, as in the payload that the sizes describe. The library's own form is an extension.
func init() {
	msgpack.Register(time.Time{},
		func(encoder *msgpack.Encoder, v reflect.Value) error {
			t, _ := reflect.TypeAssert[time.Time](v)
			return encoder.EncodeString(t.Format(time.RFC3339Nano))
		},
		func(decoder *msgpack.Decoder, v reflect.Value) (err error) {
			*v.Addr().Interface().(*time.Time), err = decoder.DecodeTime()
			return err
		})
}
