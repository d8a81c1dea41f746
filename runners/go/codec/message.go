package codec

import (
	"google.golang.org/protobuf/reflect/protoregistry"

	"whichwire/runners/go/flat"
)

// Message is everything that is generated for one message type.
type Message struct {
	// Name is the type's name in the runner protocol, and in the packages plain and pb.
	Name string

	// Plain is the struct in package plain. Its conversions return their argument.
	Plain Model
	// JSON is the type for JSON libraries, and Binary that for CBOR and MessagePack. Both are Plain
	// wherever struct tags can express the data.
	JSON, Binary Model
	// Proto is protoc-gen-go's type. Its values are proto.Messages.
	Proto Model
	// Flat reads and writes FlatBuffers, from and to Plain values.
	Flat flat.Root

	// Path leads to the field that peek reads. It is nil where the message holds no scalar.
	Path *Path
	// Types finds the type of an Any's content among the user's own.
	Types interface {
		protoregistry.MessageTypeResolver
		protoregistry.ExtensionTypeResolver
	}
}

// Model is one Go representation of a message. Every value is a pointer.
type Model struct {
	// New returns an empty value to decode into.
	New func() any
	// FromPlain and ToPlain convert from and to a pointer to the plain type. The result may share
	// memory with the argument. They fail on what the schema forbids, such as an unknown enum name.
	FromPlain, ToPlain func(value any) (any, error)
	// Read returns the field at the Message's Path.
	Read func(value any) Scalar
	// Untyped is true where some values are generic trees, whose numbers the library must keep exact.
	Untyped bool
}

// Normalize checks a plain value that came from outside against the schema, and returns it in the
// user's notation: a list that was absent no longer encodes as null, nor a missing enum as "".
func (m *Message) Normalize(plain any) (any, error) {
	value, err := m.Proto.FromPlain(plain)
	if err != nil {
		return nil, err
	}
	return m.Proto.ToPlain(value)
}

// Same is the conversion of a Model whose type is the plain one.
func Same(value any) (any, error) { return value, nil }
