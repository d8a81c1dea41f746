// Package formats holds the little that the service must know about particular formats before it lets
// a library see a stranger's bytes.
package formats

import "whichwire/runners/go/codec"

// maxNesting is far above what a record may have, and far below what overflows a stack.
const maxNesting = 1000

func always(check func([]byte) error) func(*codec.Message) func([]byte) error {
	return func(*codec.Message) func([]byte) error { return check }
}

// Handling is what the service knows of a format. The zero value suits most.
type Handling struct {
	// Default is the library that serves the format unless the user picks another. Without one, the
	// first library does.
	Default string
	// Check returns what refuses a body that a library would spend too much on, or read too leniently.
	// That is nil where the message needs nothing.
	Check func(m *codec.Message) func(body []byte) error
	// Unwrap returns what lies inside the envelope with the given key, or else the body itself.
	Unwrap func(body []byte, key string) []byte
	// View checks a body's bounds, and returns it as a value that getters read in place.
	View func(m *codec.Message, body []byte) (any, error)
}

// ByName holds the formats that need handling.
var ByName = map[string]Handling{
	"json":        {Default: "encoding/json", Check: always(checkJSON), Unwrap: unwrapJSON},
	"protojson":   {Unwrap: unwrapJSON},
	"protobuf":    {Default: "protobuf-go", Check: protobufCheck},
	"flatbuffers": {View: viewFlatBuffer},
	"msgpack":     {Check: always(checkMessagePack)},
}
