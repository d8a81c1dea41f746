package format

import (
	"fmt"
	"math"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

type flatWriter struct {
	*flatbuffers.Builder
	orders map[*schema.Message][]*schema.Field
	err    error
}

func newFlatWriter() *flatWriter {
	return &flatWriter{Builder: flatbuffers.NewBuilder(64), orders: map[*schema.Message][]*schema.Field{}}
}

func encodeFlatBuffers(m *schema.Message, v schema.Value) (data []byte, err error) {
	// The builder has no other way to say that a buffer would pass 2 GB.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	w := newFlatWriter()
	w.Finish(w.table(m, v))
	return w.FinishedBytes(), w.err
}

// weighFlatBuffers counts the field's slot and what the slot points to. Vtables are shared, so they
// belong to no field.
func weighFlatBuffers(f *schema.Field, content schema.Value) int {
	if f.HoldsNothing(content) {
		return 0
	}
	if isInline(f) {
		return f.SlotSize()
	}
	if f.Singular() && f.Kind == protoreflect.StringKind {
		return 8 + (len(content.Text())+4)&^3 // slot, length, and the text with its NUL, padded
	}
	return f.SlotSize() + int(newFlatWriter().child(f, content))
}

// unbox swaps a well-known wrapper for the value that FlatBuffers stores in its place.
func unbox(f *schema.Field, content schema.Value) (*schema.Field, schema.Value) {
	if inner := f.Unboxed(); inner != nil {
		return inner, content.Get(inner)
	}
	return f, content
}

// elementIsInline reports whether one of the field's values is stored where it is used, not behind an offset.
func elementIsInline(f *schema.Field) bool {
	if f.Message != nil {
		return f.Message.IsStruct()
	}
	return f.Kind != protoreflect.StringKind && f.Kind != protoreflect.BytesKind
}

func isInline(f *schema.Field) bool {
	f, _ = unbox(f, schema.Value{})
	return f.Singular() && elementIsInline(f)
}

func (w *flatWriter) table(m *schema.Message, v schema.Value) flatbuffers.UOffsetT {
	children := make([]flatbuffers.UOffsetT, len(m.Fields))
	for i, f := range m.Fields {
		if !isInline(f) && !f.HoldsNothing(v.Get(f)) {
			children[i] = w.child(f, v.Get(f))
		}
	}
	if w.orders[m] == nil {
		w.orders[m] = m.BuildOrder()
	}
	w.StartObject(len(m.Fields))
	for _, f := range w.orders[m] {
		if !f.HoldsNothing(v.Get(f)) {
			stored, content := unbox(f, v.Get(f))
			w.prepend(stored, content, children[f.Index])
			w.Slot(f.Index)
		}
	}
	return w.EndObject()
}

// child builds what a field's slot points to.
func (w *flatWriter) child(f *schema.Field, content schema.Value) flatbuffers.UOffsetT {
	if f.Singular() {
		return w.outOfLine(unbox(f, content))
	}
	items := content.Items()
	var children []flatbuffers.UOffsetT
	if f.IsMap() {
		for _, entry := range f.SortedEntries(content) {
			children = append(children, w.entry(f, entry))
		}
	} else if !elementIsInline(f) {
		for _, item := range items {
			child := w.outOfLine(f, item)
			if f.Kind == protoreflect.BytesKind {
				w.StartObject(1)
				w.PrependUOffsetTSlot(0, child, 0)
				child = w.EndObject()
			}
			children = append(children, child)
		}
	} else {
		w.StartVector(f.ElementSize(), len(items), min(f.ElementSize(), 8))
		for _, item := range slices.Backward(items) {
			w.prepend(f, item, 0)
		}
		return w.EndVector(len(items))
	}
	return w.CreateVectorOfTables(children)
}

func (w *flatWriter) outOfLine(f *schema.Field, v schema.Value) flatbuffers.UOffsetT {
	switch {
	case elementIsInline(f):
		return 0
	case f.Message != nil:
		return w.table(f.Message, v)
	case f.Kind == protoreflect.BytesKind:
		return w.CreateByteVector([]byte(v.Text()))
	default:
		return w.CreateString(v.Text())
	}
}

// entryFields returns the two fields of a map's entry table.
func entryFields(f *schema.Field) (key, value *schema.Field) {
	// List keeps a well-known wrapper from being unboxed, as it isn't in a list either.
	return &schema.Field{Kind: f.MapKey}, &schema.Field{Index: 1, Kind: f.Kind, Message: f.Message, Enum: f.Enum, List: true}
}

func (w *flatWriter) entry(f *schema.Field, entry schema.Entry) flatbuffers.UOffsetT {
	key, value := entryFields(f)
	keyChild := w.outOfLine(key, entry.Key)
	// flatc makes a string key required. Other zeros are left out as usual.
	hasKey := keyChild != 0 || entry.Key.Uint() != 0
	hasValue := f.Message != nil || entry.Value.Uint() != 0 || !schema.IsFloat(f.Kind) && entry.Value.Text() != ""
	var valueChild flatbuffers.UOffsetT
	if hasValue {
		valueChild = w.outOfLine(value, entry.Value)
	}
	w.StartObject(2)
	if hasValue {
		w.prepend(value, entry.Value, valueChild)
		w.Slot(1)
	}
	if hasKey {
		w.prepend(key, entry.Key, keyChild)
		w.Slot(0)
	}
	return w.EndObject()
}

// prepend writes one inline value, or the offset of child where that isn't 0.
func (w *flatWriter) prepend(f *schema.Field, v schema.Value, child flatbuffers.UOffsetT) {
	bits := v.Uint()
	switch {
	case child != 0:
		w.PrependUOffsetT(child)
		return
	case f.Message != nil:
		w.Prep(8, 16)
		w.Pad(4)
		w.PrependInt32(int32(v.Get(f.Message.Fields[1]).Int()))
		w.PrependInt64(v.Get(f.Message.Fields[0]).Int())
		return
	case f.Kind == protoreflect.FloatKind:
		bits = uint64(math.Float32bits(float32(v.Float())))
	case f.Enum != nil && schema.EnumWidth(v.Int()) > f.Enum.Width:
		w.err = fmt.Errorf("%d doesn't fit the enum %s", v.Int(), f.Enum.Desc.Name())
	}
	switch f.ElementSize() {
	case 1:
		w.PrependUint8(uint8(bits))
	case 2:
		w.PrependUint16(uint16(bits))
	case 4:
		w.PrependUint32(uint32(bits))
	default:
		w.PrependUint64(bits)
	}
}
