package binding

import (
	"iter"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/flat"
)

// Generated code calls these.

// Copy returns a shallow copy, or a zero value for nil.
func Copy[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return new(*p)
}

// Blank returns an empty plain value in the workload's notation.
func Blank(m *codec.Message) any {
	plain, _ := m.Proto.ToPlain(m.Proto.New()) // An empty message holds nothing to refuse.
	return plain
}

// Has reports whether a member of a oneof is the one that is set.
func Has(m proto.Message, number protoreflect.FieldNumber) bool {
	message := m.ProtoReflect()
	return message.Has(message.Descriptor().Fields().ByNumber(number))
}

// Length counts the elements of the vector in a table's field.
func Length(t *flat.Table, at uint32) int {
	_, length := t.Vector(at)
	return int(length)
}

// Positions yields where each of that vector's elements lies.
func Positions(t *flat.Table, at, size uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		first, length := t.Vector(at)
		for i := range length {
			if !yield(first + i*size) {
				return
			}
		}
	}
}
