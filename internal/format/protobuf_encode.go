package format

import (
	"cmp"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// protobufWriter writes the bytes of protobuf-go's deterministic Marshal. That would need a dynamic
// message first, which takes hundreds of bytes for each of ours.
type protobufWriter struct {
	out     []byte
	members memberStack
}

func encodeProtobuf(m *schema.Message, v schema.Value) ([]byte, error) {
	w := protobufWriter{out: make([]byte, 0, messageSize(m, v))}
	w.message(m, v)
	return w.out, nil
}

// spellNull gives a google.protobuf.Value that holds nothing its null_value.
func spellNull(m *schema.Message, v schema.Value) schema.Value {
	if m.WellKnown && m.Shape == schema.Mixed && m.Choice(v) == nil {
		return schema.MessageOf(schema.Member{Index: 0, Content: schema.Int(0)})
	}
	return v
}

func (w *protobufWriter) message(m *schema.Message, v schema.Value) {
	members := w.members.push(m, spellNull(m, v), nil)
	if len(m.Oneofs) > 0 {
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(oneofRank(a.Field), oneofRank(b.Field)) })
	}
	for _, member := range members {
		w.field(member.Field, member.content)
	}
	w.members.pop(members)
}

// oneofRank puts oneofs last, in the order of their declarations.
func oneofRank(f *schema.Field) int {
	if f.Oneof == nil {
		return -1
	}
	return f.Desc.ContainingOneof().Index()
}

func (w *protobufWriter) field(f *schema.Field, content schema.Value) {
	number := protowire.Number(f.Number)
	switch {
	case f.IsMap():
		for _, entry := range f.SortedEntries(content) {
			start := w.open(number)
			w.scalar(1, f.MapKey, entry.Key)
			w.element(2, f, entry.Value)
			w.close(start)
		}
	case f.Packed:
		start := w.open(number)
		for _, item := range content.Items() {
			w.untagged(f.Kind, item)
		}
		w.close(start)
	case f.List:
		for _, item := range content.Items() {
			w.element(number, f, item)
		}
	default:
		w.element(number, f, content)
	}
}

func (w *protobufWriter) element(number protowire.Number, f *schema.Field, v schema.Value) {
	switch {
	case f.Message == nil:
		w.scalar(number, f.Kind, v)
	case f.Group:
		w.out = protowire.AppendTag(w.out, number, protowire.StartGroupType)
		w.message(f.Message, v)
		w.out = protowire.AppendTag(w.out, number, protowire.EndGroupType)
	default:
		start := w.open(number)
		w.message(f.Message, v)
		w.close(start)
	}
}

// open starts a field whose length close puts in front of it.
func (w *protobufWriter) open(number protowire.Number) (start int) {
	w.out = protowire.AppendTag(w.out, number, protowire.BytesType)
	return len(w.out)
}

func (w *protobufWriter) close(start int) {
	var length [10]byte
	w.out = slices.Insert(w.out, start, protowire.AppendVarint(length[:0], uint64(len(w.out)-start))...)
}

func (w *protobufWriter) scalar(number protowire.Number, kind protoreflect.Kind, v schema.Value) {
	w.out = protowire.AppendTag(w.out, number, wireType(kind))
	w.untagged(kind, v)
}

func (w *protobufWriter) untagged(kind protoreflect.Kind, v schema.Value) {
	switch wireType(kind) {
	case protowire.BytesType:
		w.out = protowire.AppendString(w.out, v.Text())
	case protowire.Fixed32Type:
		w.out = protowire.AppendFixed32(w.out, uint32(wireNumber(kind, v)))
	case protowire.Fixed64Type:
		w.out = protowire.AppendFixed64(w.out, wireNumber(kind, v))
	default:
		w.out = protowire.AppendVarint(w.out, wireNumber(kind, v))
	}
}

func wireType(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return protowire.BytesType
	case protoreflect.FloatKind, protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind:
		return protowire.Fixed32Type
	case protoreflect.DoubleKind, protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind:
		return protowire.Fixed64Type
	default:
		return protowire.VarintType
	}
}

func wireNumber(kind protoreflect.Kind, v schema.Value) uint64 {
	switch kind {
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return protowire.EncodeZigZag(v.Int())
	case protoreflect.FloatKind:
		return uint64(math.Float32bits(float32(v.Float())))
	default:
		return v.Uint()
	}
}

func weighProtobuf(f *schema.Field, content schema.Value) int {
	if f.HoldsNothing(content) {
		return 0
	}
	tag, items, size := protowire.SizeTag(protowire.Number(f.Number)), content.Items(), 0
	switch {
	case f.IsMap():
		for i := 0; i < len(items); i += 2 {
			size += tag + protowire.SizeBytes(2+scalarSize(f.MapKey, items[i])+elementSize(f, items[i+1]))
		}
	case f.List:
		for _, item := range items {
			size += elementSize(f, item)
		}
		if f.Packed {
			return tag + protowire.SizeBytes(size)
		}
		size += tag * len(items)
	default:
		size = tag + elementSize(f, content)
	}
	return size
}

func messageSize(m *schema.Message, v schema.Value) (size int) {
	for f, content := range m.Filled(spellNull(m, v)) {
		size += weighProtobuf(f, content)
	}
	return size
}

func elementSize(f *schema.Field, v schema.Value) int {
	switch {
	case f.Message == nil:
		return scalarSize(f.Kind, v)
	case f.Group:
		return messageSize(f.Message, v) + protowire.SizeTag(protowire.Number(f.Number))
	default:
		return protowire.SizeBytes(messageSize(f.Message, v))
	}
}

func scalarSize(kind protoreflect.Kind, v schema.Value) int {
	switch wireType(kind) {
	case protowire.BytesType:
		return protowire.SizeBytes(len(v.Text()))
	case protowire.VarintType:
		return protowire.SizeVarint(wireNumber(kind, v))
	default:
		return schema.KindSize(kind)
	}
}
