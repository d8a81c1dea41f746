package api

import (
	"io"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

var cborUploads, _ = cbor.DecOptions{
	DefaultMapType:  reflect.TypeOf(map[string]any{}),
	TextUnmarshaler: cbor.TextUnmarshalerTextString,
}.DecMode()

// DecodeCBOR reads a body into a value with json tags.
func DecodeCBOR(body io.Reader, value any) error {
	return cborUploads.NewDecoder(body).Decode(value)
}
