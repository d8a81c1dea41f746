package opaque

import (
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	// An Any may hold a well-known type that the schema never imports.
	_ "google.golang.org/protobuf/types/known/emptypb"
	_ "google.golang.org/protobuf/types/known/structpb"
	_ "google.golang.org/protobuf/types/known/timestamppb"
	_ "google.golang.org/protobuf/types/known/wrapperspb"
)

// Resolver finds types by the user's own names, which the generated code doesn't keep, and then among
// the well-known types.
type Resolver struct {
	*protoregistry.Types
	own func() []*dynamicpb.Types
}

// NewResolver takes serialized FileDescriptorSets. It reads them at the first look-up.
func NewResolver(sets ...string) *Resolver {
	return &Resolver{protoregistry.GlobalTypes, sync.OnceValue(func() (own []*dynamicpb.Types) {
		for _, serialized := range sets {
			var set descriptorpb.FileDescriptorSet
			if err := proto.Unmarshal([]byte(serialized), &set); err != nil {
				panic(err)
			}
			files, err := protodesc.NewFiles(&set)
			if err != nil {
				panic(err)
			}
			own = append(own, dynamicpb.NewTypes(files))
		}
		return own
	})}
}

// FindMessageByURL returns the type of an Any's content.
func (r *Resolver) FindMessageByURL(url string) (protoreflect.MessageType, error) {
	for _, types := range r.own() {
		if found, err := types.FindMessageByURL(url); err == nil {
			return found, nil
		}
	}
	return r.Types.FindMessageByURL(url)
}
