package grpcapi

import (
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/reflection"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	reflectionv1alpha "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/runners/go/server/contract"
)

// registerReflection describes the user's own files. The generated types have the same wire format,
// under other names.
func registerReflection(server *grpc.Server, descriptors []byte) error {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(descriptors, &set); err != nil {
		return err
	}
	files, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(&set)
	if err != nil {
		return err
	}
	options := reflection.ServerOptions{Services: describedServices{server}, DescriptorResolver: resolver{files}}
	reflectionv1.RegisterServerReflectionServer(server, reflection.NewServerV1(options))
	//nolint:staticcheck // Many clients still speak only the older version.
	reflectionv1alpha.RegisterServerReflectionServer(server, reflection.NewServer(options))
	return nil
}

// describedServices leaves out contract.PayloadsService, which no file describes.
type describedServices struct{ *grpc.Server }

func (s describedServices) GetServiceInfo() map[string]grpc.ServiceInfo {
	services := s.Server.GetServiceInfo()
	delete(services, strings.Trim(contract.PayloadsService, "/"))
	return services
}

// resolver looks among the program's own files second, for the health and reflection services.
type resolver struct{ files *protoregistry.Files }

func (r resolver) FindFileByPath(path string) (protoreflect.FileDescriptor, error) {
	if file, err := r.files.FindFileByPath(path); err == nil {
		return file, nil
	}
	return protoregistry.GlobalFiles.FindFileByPath(path)
}

func (r resolver) FindDescriptorByName(name protoreflect.FullName) (protoreflect.Descriptor, error) {
	if desc, err := r.files.FindDescriptorByName(name); err == nil {
		return desc, nil
	}
	return protoregistry.GlobalFiles.FindDescriptorByName(name)
}
