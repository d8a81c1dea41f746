// Package codec is the contract between a Go library's adapter and the programs that use it: the
// runner and the service. Adapters know no schema. Values cross the contract as pointers in an `any`,
// which costs no allocation.
//
// For each schema, whichwire generates these packages:
//
//	plain       typed structs with the user's JSON keys as tags: the application's own objects
//	pb          protoc-gen-go's and vtprotobuf's output
//	protomodel  conversion between plain and pb
//	treemodel   what JSON, CBOR and MessagePack need where tags on plain can't express the data
//	flatmodel   FlatBuffers building, verifying, unpacking and visiting, straight from and to plain
//	model       `var Messages []*codec.Message`, one for each of the workload's whole messages
//
// A generated main joins model.Messages with the `var Library codec.Library` of each adapter package.
package codec

import (
	"cmp"

	"whichwire/runners/go/server/contract"
)

// Library is what an adapter package exports, as `var Library`.
type Library struct {
	Name   string
	Format string
	// Module is the Go module whose version the rows show. It is empty for the standard library.
	Module string
	// Traits and Limits are those of docs/runner-protocol.md. The harness adds "untyped" by itself.
	Traits []string
	Limits []Limit
	// Open returns the library's calls for one message type. It must not call the library itself, or
	// the first call's time would be too low.
	Open func(m *Message) Codec
	// Own is set by Named. Nothing has tested the traits of a user's own adapter.
	Own bool
}

// Named gives a user's adapter the name in its manifest, and a Module if it has none.
func (l Library) Named(name, module string) Library {
	l.Name, l.Module, l.Own = name, cmp.Or(l.Module, module), true
	return l
}

// Limit declares data that a library can't carry.
type Limit = contract.Limit

// Codec is one library at work on one message type. Its functions are safe for concurrent use.
type Codec struct {
	// Model is the Go type that Encode takes and Decode returns: one of the Message's.
	Model
	// Encode appends the value's bytes to buf.
	Encode func(buf []byte, value any) ([]byte, error)
	// Decode returns a new value.
	Decode func(data []byte) (any, error)
	// Peek reads the field at the Message's Path by the library's fastest public way. Where it is nil,
	// the harness decodes and reads.
	Peek func(data []byte) (Scalar, error)
	// InPlace says that Peek is how a program ordinarily reads this format, so a roundtrip uses it.
	InPlace bool
	// Visit reads every field where it lies and returns a checksum. Where it is set, it is what the
	// decode operation times.
	Visit func(data []byte) (uint64, error)
}

// Decoder turns a library's usual Unmarshal function into a Codec's Decode.
func Decoder(model Model, unmarshal func(data []byte, into any) error) func([]byte) (any, error) {
	return func(data []byte) (any, error) {
		value := model.New()
		return value, unmarshal(data, value)
	}
}
