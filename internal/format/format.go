// Package format holds one reference encoder and decoder per wire format. They walk the schema, favour
// plain code over speed, and are never timed: they give sizes, and judge the libraries' output.
package format

import (
	"whichwire/internal/input"
	"whichwire/internal/schema"
	"whichwire/internal/sys/lists"
)

// Format is a way to put a message on the wire.
type Format struct {
	Name      string
	MediaType string
	// Aliases are the other media types in use for it.
	Aliases []string

	Encode func(m *schema.Message, v schema.Value) ([]byte, error)
	// Decode takes any valid encoding, and refuses a field that the schema lacks.
	Decode func(m *schema.Message, data []byte) (schema.Value, error)
	// DecodeStrictly is Decode for a library's output, which must also keep the user's keys.
	DecodeStrictly func(m *schema.Message, data []byte) (schema.Value, error)
	// DecodeNewer is Decode for bytes of a schema that has grown since: it leaves out the fields that m
	// lacks, and names them. It is nil for the formats that carry their keys.
	DecodeNewer func(m *schema.Message, data []byte) (v schema.Value, unknown []string, err error)
	NewWeigher  func() Weigher
	// Parse reads a format that has JSON's keys and shape, with no schema. It is nil for the others.
	Parse func(data []byte) (*input.Document, error)
}

// Weigher returns the bytes that one field of a record takes, its key or tag included. It is for one
// goroutine, and for a schema whose spelling is settled.
type Weigher func(f *schema.Field, content schema.Value) int

// The formats' names.
const (
	JSON        = "json"
	ProtoJSON   = "protojson"
	Protobuf    = "protobuf"
	FlatBuffers = "flatbuffers"
	CBOR        = "cbor"
	MessagePack = "msgpack"
)

// All lists the formats in the order that reports show them.
var All = []Format{
	treeFormat(JSON, "application/json", []string{"text/json"}, newJSONWriter, parseJSON),
	{
		Name: ProtoJSON, MediaType: "application/protobuf+json", Aliases: []string{"application/x-protobuf+json"},
		Encode: protoJSON.encode, Decode: decodeProtoJSON, DecodeStrictly: decodeProtoJSON, NewWeigher: protoJSON.newWeigher,
	},
	{
		Name: Protobuf, MediaType: "application/x-protobuf", Aliases: []string{"application/protobuf", "application/vnd.google.protobuf"},
		Encode: encodeProtobuf, Decode: decodeProtobuf, DecodeStrictly: decodeProtobuf, NewWeigher: func() Weigher { return weighProtobuf },
		DecodeNewer: decodeNewerProtobuf,
	},
	{
		Name: FlatBuffers, MediaType: "application/x-flatbuffers", Aliases: []string{"application/flatbuffers", "application/x-flatbuffer"},
		Encode: encodeFlatBuffers, Decode: decodeFlatBuffers, DecodeStrictly: decodeFlatBuffers, NewWeigher: func() Weigher { return new(flatWriter).weigh },
		DecodeNewer: decodeNewerFlatBuffers,
	},
	treeFormat(CBOR, "application/cbor", nil, newCBORWriter, parseCBOR),
	treeFormat(MessagePack, "application/msgpack", []string{"application/x-msgpack", "application/vnd.msgpack"}, newMessagePackWriter, parseMessagePack),
}

// Named finds a format.
func Named(name string) (Format, bool) {
	return lists.First(All, func(f Format) bool { return f.Name == name })
}

// Names lists the names of All.
func Names() []string {
	names := make([]string, len(All))
	for i, f := range All {
		names[i] = f.Name
	}
	return names
}

// EncodeAll encodes each of a payload's values.
func (f Format) EncodeAll(m *schema.Message, values []schema.Value) ([][]byte, error) {
	encoded := make([][]byte, len(values))
	for i, v := range values {
		var err error
		if encoded[i], err = f.Encode(m, v); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}
