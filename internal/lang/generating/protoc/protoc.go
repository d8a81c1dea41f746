// Package protoc has what the .NET and JVM generators both need to know of protoc.
package protoc

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/schema"
)

// DescriptorFile is where a build keeps protoc's input.
const DescriptorFile = "model.binpb"

// Input returns the flat .proto's descriptor set, with a language's options, and the flat file itself.
// Enum values are named by number: their names never reach the wire, and may be keywords or collide.
func Input(s *schema.Schema, options *descriptorpb.FileOptions) (encoded []byte, flat *descriptorpb.FileDescriptorProto, err error) {
	set, err := s.FlatDescriptors()
	if err != nil {
		return nil, nil, err
	}
	set = proto.CloneOf(set)
	flat = set.File[len(set.File)-1]
	flat.Options = options
	for _, message := range flat.MessageType {
		for _, enum := range message.EnumType {
			for _, value := range enum.Value {
				value.Name = proto.String(fmt.Sprintf("NUMBER_%d", uint32(value.GetNumber())))
			}
		}
	}
	encoded, err = proto.MarshalOptions{Deterministic: true}.Marshal(set)
	return encoded, flat, err
}

// FieldName is a field's name in its accessors. A well-known type keeps its own names.
func FieldName(m *schema.Message, f *schema.Field) string {
	if !m.WellKnown {
		return f.Ident.Pascal
	}
	name := f.Desc.JSONName()
	return strings.ToUpper(name[:1]) + name[1:]
}
