package format

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

type flatWriter struct {
	flatBuilder
	members memberStack
	// children holds the positions of the elements of every open vector.
	children []uint32
	err      error
}

// encodeFlatBuffers counts the bytes first, and then writes them into a buffer that fits.
func encodeFlatBuffers(m *schema.Message, v schema.Value) ([]byte, error) {
	var w flatWriter
	if w.finish(w.table(m, v)); w.used > math.MaxInt32 {
		return nil, errors.New("a FlatBuffer can't pass 2 GB")
	}
	w.restart(make([]byte, w.used))
	w.finish(w.table(m, v))
	return w.data, w.err
}

// weigh counts the field's slot and what the slot points to. Vtables are shared, so they belong to no field.
func (w *flatWriter) weigh(f *schema.Field, content schema.Value) int {
	if f.HoldsNothing(content) {
		return 0
	}
	if isInline(f) {
		return f.SlotSize()
	}
	w.restart(nil)
	return f.SlotSize() + w.child(f, content)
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

func (w *flatWriter) table(m *schema.Message, v schema.Value) int {
	members := w.members.push(m, v, nil)
	for i, member := range members {
		if !isInline(member.Field) {
			members[i].child = w.child(member.Field, member.content)
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return schema.WidestFirst(a.Field, b.Field) })
	start := w.used
	for _, member := range members {
		stored, content := unbox(member.Field, member.content)
		w.prepend(stored, content, member.child)
		w.slot(member.Index)
	}
	w.members.pop(members)
	return w.endTable(start)
}

// child builds what a field's slot points to.
func (w *flatWriter) child(f *schema.Field, content schema.Value) int {
	if f.Singular() {
		return w.outOfLine(unbox(f, content))
	}
	items, first := content.Items(), len(w.children)
	if f.List && elementIsInline(f) {
		w.startVector(f.ElementSize()*len(items), min(f.ElementSize(), 8))
		for _, item := range slices.Backward(items) {
			w.prepend(f, item, 0)
		}
		return w.endVector(len(items))
	}
	w.children = slices.Grow(w.children, len(items))
	if f.IsMap() {
		key, value := entryFields(f)
		for _, entry := range f.SortedEntries(content) {
			child := w.entry(key, value, entry)
			w.children = append(w.children, uint32(child))
		}
	} else {
		for _, item := range items {
			child := w.listElement(f, item)
			w.children = append(w.children, uint32(child))
		}
	}
	children := w.children[first:]
	w.startVector(4*len(children), 4)
	for _, child := range slices.Backward(children) {
		w.offset(int(child))
	}
	w.children = w.children[:first]
	return w.endVector(len(children))
}

func (w *flatWriter) listElement(f *schema.Field, v schema.Value) int {
	child := w.outOfLine(f, v)
	if f.Kind != protoreflect.BytesKind {
		return child
	}
	w.offset(child) // vectors can't nest, so a table goes between
	w.slot(0)
	return w.endTable(child)
}

func (w *flatWriter) outOfLine(f *schema.Field, v schema.Value) int {
	switch {
	case elementIsInline(f):
		return 0
	case f.Message != nil:
		return w.table(f.Message, v)
	case f.Kind == protoreflect.BytesKind:
		return w.text(v.Text(), 0)
	default:
		return w.text(v.Text(), 1)
	}
}

// entryFields returns the two fields of a map's entry table.
func entryFields(f *schema.Field) (key, value *schema.Field) {
	// List keeps a well-known wrapper from being unboxed, as it isn't in a list either.
	return &schema.Field{Kind: f.MapKey}, &schema.Field{Index: 1, Kind: f.Kind, Message: f.Message, Enum: f.Enum, List: true}
}

func (w *flatWriter) entry(key, value *schema.Field, entry schema.Entry) int {
	keyChild := w.outOfLine(key, entry.Key)
	// flatc makes a string key required. Other zeros are left out as usual.
	hasKey := keyChild != 0 || entry.Key.Uint() != 0
	hasValue := value.Message != nil || entry.Value.Uint() != 0 || !schema.IsFloat(value.Kind) && entry.Value.Text() != ""
	var valueChild int
	if hasValue {
		valueChild = w.outOfLine(value, entry.Value)
	}
	start := w.used
	if hasValue {
		w.prepend(value, entry.Value, valueChild)
		w.slot(1)
	}
	if hasKey {
		w.prepend(key, entry.Key, keyChild)
		w.slot(0)
	}
	return w.endTable(start)
}

// prepend writes one inline value, or the offset of child where that isn't 0.
func (w *flatWriter) prepend(f *schema.Field, v schema.Value, child int) {
	bits := v.Uint()
	switch {
	case child != 0:
		w.offset(child)
		return
	case f.Message != nil:
		w.number(uint64(uint32(v.Get(f.Message.Fields[1]).Int())), 8) // an int, and padding
		w.number(v.Get(f.Message.Fields[0]).Uint(), 8)
		return
	case f.Kind == protoreflect.FloatKind:
		bits = uint64(math.Float32bits(float32(v.Float())))
	case f.Enum != nil && schema.EnumWidth(v.Int()) > f.Enum.Width:
		w.err = fmt.Errorf("%d doesn't fit the enum %s", v.Int(), f.Enum.Desc.Name())
	}
	w.number(bits, f.ElementSize())
}
