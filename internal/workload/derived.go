package workload

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/schema"
	"whichwire/runners/go/server/contract"
)

const derivedPackage = "whichwire.v1"

// derivedService stands for this file, less the methods that the workload maps:
//
//	message ListRequest { int64 start = 1; optional int64 limit = 2; }
//	message Key { string id = 1; }
//	service Records {
//	  rpc List(ListRequest) returns (ROOT);
//	  rpc Get(Key) returns (RECORD);
//	  rpc Save(RECORD) returns (Key);
//	  rpc Validate(RECORD) returns (Key);
//	}
type derivedService struct {
	service  protoreflect.ServiceDescriptor
	messages []*schema.Message
}

func derivedName(operation string) string { return strings.ToUpper(operation[:1]) + operation[1:] }

func (w *Workload) deriveService() (*derivedService, error) {
	const paging, key = derivedPackage + ".ListRequest", derivedPackage + ".Key"
	root, record := string(w.Root.Desc.FullName()), string(w.Record.Desc.FullName())
	types := map[string][2]string{
		contract.List: {paging, root}, contract.Get: {key, record}, contract.Save: {record, key}, contract.Validate: {record, key},
	}
	service := &descriptorpb.ServiceDescriptorProto{Name: proto.String("Records")}
	for _, m := range w.Service.GRPC.mappings() {
		if m.method == "" {
			service.Method = append(service.Method, &descriptorpb.MethodDescriptorProto{
				Name:       proto.String(derivedName(m.operation)),
				InputType:  proto.String("." + types[m.operation][0]),
				OutputType: proto.String("." + types[m.operation][1]),
			})
		}
	}
	file := &descriptorpb.FileDescriptorProto{
		Name:        proto.String("whichwire/v1/records.proto"),
		Package:     proto.String(derivedPackage),
		Syntax:      proto.String("proto3"),
		MessageType: derivedMessages(),
		Service:     []*descriptorpb.ServiceDescriptorProto{service},
	}
	imports := new(protoregistry.Files)
	for _, m := range []*schema.Message{w.Root, w.Record} {
		if imported := m.Desc.ParentFile(); !slices.Contains(file.Dependency, imported.Path()) {
			file.Dependency = append(file.Dependency, imported.Path())
			if err := imports.RegisterFile(imported); err != nil {
				return nil, fmt.Errorf("deriving a gRPC service: %w", err)
			}
		}
	}
	desc, err := protodesc.NewFile(file, imports)
	if err != nil {
		return nil, fmt.Errorf("deriving a gRPC service: %w", err)
	}
	return &derivedService{
		service:  desc.Services().Get(0),
		messages: []*schema.Message{w.modelOf(desc.Messages().Get(0), "Paging"), w.modelOf(desc.Messages().Get(1), "Key")},
	}, nil
}

func derivedMessages() []*descriptorpb.DescriptorProto {
	field := func(name string, number int32, kind descriptorpb.FieldDescriptorProto_Type) *descriptorpb.FieldDescriptorProto {
		return &descriptorpb.FieldDescriptorProto{
			Name: &name, JsonName: &name, Number: &number, Type: &kind, Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum(),
		}
	}
	limit := field("limit", 2, descriptorpb.FieldDescriptorProto_TYPE_INT64)
	limit.Proto3Optional, limit.OneofIndex = proto.Bool(true), proto.Int32(0)
	return []*descriptorpb.DescriptorProto{{
		Name:      proto.String("ListRequest"),
		Field:     []*descriptorpb.FieldDescriptorProto{field("start", 1, descriptorpb.FieldDescriptorProto_TYPE_INT64), limit},
		OneofDecl: []*descriptorpb.OneofDescriptorProto{{Name: proto.String("_limit")}},
	}, {
		Name:  proto.String("Key"),
		Field: []*descriptorpb.FieldDescriptorProto{field("id", 1, descriptorpb.FieldDescriptorProto_TYPE_STRING)},
	}}
}

// modelOf describes a derived message, under a name that starts like none in the schema.
func (w *Workload) modelOf(desc protoreflect.MessageDescriptor, word string) *schema.Message {
	prefix := "Whichwire"
	for slices.ContainsFunc(w.Schema.Messages, func(m *schema.Message) bool { return strings.HasPrefix(m.Ident.Pascal, prefix) }) ||
		slices.ContainsFunc(w.Schema.Enums, func(e *schema.Enum) bool { return strings.HasPrefix(e.Ident.Pascal, prefix) }) {
		prefix += "x"
	}
	lower := strings.ToLower(prefix)
	m := &schema.Message{Ident: schema.Ident{Snake: lower + "_" + strings.ToLower(word), Camel: lower + word, Pascal: prefix + word}, Desc: desc, Source: w.Schema.Source}
	for i := range desc.Fields().Len() {
		f := desc.Fields().Get(i)
		name := string(f.Name())
		m.Fields = append(m.Fields, &schema.Field{
			Ident: schema.Ident{Snake: name, Camel: name, Pascal: derivedName(name)}, Index: i, Number: int32(f.Number()),
			Kind: f.Kind(), Optional: f.HasPresence(), Key: name, Unset: schema.Omitted, Desc: f,
		})
	}
	return m
}

func (d *derivedService) find(w *Workload, desc protoreflect.MessageDescriptor) *schema.Message {
	for _, m := range slices.Concat(d.messages, w.Messages()) {
		if m.Desc.FullName() == desc.FullName() {
			return m
		}
	}
	return w.Schema.Find(desc.FullName())
}
