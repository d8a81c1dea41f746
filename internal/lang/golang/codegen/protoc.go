package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	// The features register themselves with vtprotobuf's generator.
	_ "github.com/planetscale/vtprotobuf/features/marshal"
	_ "github.com/planetscale/vtprotobuf/features/size"
	_ "github.com/planetscale/vtprotobuf/features/unmarshal"
	vtprotobuf "github.com/planetscale/vtprotobuf/generator"
	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
)

// VTProtobufTag is the build tag of vtprotobuf's output. Without it, package pb is protoc-gen-go's alone.
const VTProtobufTag = "vtprotobuf"

// protoTypes holds the names that protoc-gen-go chose, by the full name in the flat .proto.
type protoTypes map[protoreflect.FullName]*protogen.Message

func (types protoTypes) of(message *schema.Message) *protogen.Message {
	if message.WellKnown {
		return types[message.Desc.FullName()]
	}
	return types[protoreflect.FullName(schema.Package+"."+message.Ident.Pascal)]
}

func (types protoTypes) field(message *schema.Message, f *schema.Field) *protogen.Field {
	return types.of(message).Fields[f.Index]
}

// runProtocPlugins writes package pb with the real generators, called in this process.
func (m *Model) runProtocPlugins() (runner.Files, protoTypes, error) {
	set, err := m.Workload.Schema.FlatDescriptors()
	if err != nil {
		return nil, nil, err
	}
	plugin, err := protogen.Options{}.New(&pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{schema.FlatFile},
		Parameter:      proto.String(fmt.Sprintf("paths=source_relative,M%s=%s/pb", schema.FlatFile, Root)),
		ProtoFile:      set.File,
	})
	if err != nil {
		return nil, nil, err
	}
	flat := plugin.FilesByPath[schema.FlatFile]
	gengo.GenerateFile(plugin, flat)
	// vtprotobuf doesn't know editions, which the flat file uses only for groups.
	if flat.Desc.Syntax() != protoreflect.Editions {
		generator, err := vtprotobuf.NewGenerator(plugin, []string{"marshal", "size", "unmarshal"}, &vtprotobuf.Config{BuildTag: VTProtobufTag})
		if err != nil {
			return nil, nil, err
		}
		generator.Generate()
	}
	response := plugin.Response()
	if response.Error != nil {
		return nil, nil, errors.New(response.GetError())
	}
	files, types := runner.Files{}, protoTypes{}
	for _, file := range response.File {
		files["pb/"+file.GetName()] = []byte(file.GetContent())
	}
	for _, file := range plugin.Files {
		for _, message := range file.Messages {
			// The fields start in the order of declaration, and vtprotobuf reorders those that it visits.
			slices.SortFunc(message.Fields, func(a, b *protogen.Field) int { return cmp.Compare(a.Desc.Number(), b.Desc.Number()) })
			types[message.Desc.FullName()] = message
		}
	}
	return files, types, nil
}
