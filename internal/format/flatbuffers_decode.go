package format

import (
	"fmt"
	"math"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// flatReader checks every read. After its first error it reads zeros.
type flatReader struct {
	data []byte
	// budget bounds the work. Offsets may share their targets, so a small buffer can spell a vast value.
	budget int
	depth  int
	err    error
	// unknown collects the slots that the schema lacks. Where it is nil, they are an error.
	unknown map[string]bool
}

// A level of JSON can take a mixed table, a wrapper and a map entry.
const maxFlatDepth = 4 * input.MaxDepth

func newFlatReader(data []byte) *flatReader {
	return &flatReader{data: data, budget: 64*len(data) + 1024}
}

func decodeFlatBuffers(m *schema.Message, data []byte) (schema.Value, error) {
	r := newFlatReader(data)
	v := r.table(m, r.follow(0))
	return v, r.err
}

func (r *flatReader) fail(at int, cause string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: byte %d: %s", source, at, cause)
	}
}

func (r *flatReader) slice(at, size int) []byte {
	if at < 0 || size < 0 || size > len(r.data)-at {
		r.fail(at, "an offset or a length leads outside the buffer")
	} else if r.budget -= size; r.budget < 0 {
		r.fail(at, "its offsets lead to the same bytes too often")
	}
	if r.err != nil {
		return nil
	}
	return r.data[at : at+size]
}

func (r *flatReader) littleEndian(at, size int) (n uint64) {
	for i, b := range r.slice(at, size) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func (r *flatReader) signed(at, size int) int64 {
	unused := 64 - 8*size
	return int64(r.littleEndian(at, size)<<unused) >> unused
}

func (r *flatReader) follow(at int) int { return at + int(r.littleEndian(at, 4)) }

// slots returns where each of a table's fields is, or 0 for one that is absent. m is nil for
// the tables that FlatBuffers alone needs, which never grow.
func (r *flatReader) slots(m *schema.Message, table, count int) []int {
	vtable := table - int(r.signed(table, 4))
	length := int(r.littleEndian(vtable, 2))
	if length < 4 || length%2 != 0 || length > len(r.data)-vtable {
		r.fail(vtable, "not a vtable")
	}
	slots := make([]int, count)
	for i := 0; 4+2*i < length && r.err == nil; i++ {
		at := vtable + 4 + 2*i
		// Not charged to the budget: a wide, shared vtable is no fault of the buffer's.
		offset := int(r.data[at]) | int(r.data[at+1])<<8
		switch {
		case offset == 0:
		case i < count:
			slots[i] = table + offset
		case r.unknown == nil || m == nil:
			r.fail(at, "a table has a field that the schema lacks")
		case r.slice(table+offset, 1) != nil:
			r.unknown[fmt.Sprintf("slot %d of %s", i, m.Desc.Name())] = true
		}
	}
	return slots
}

func (r *flatReader) table(m *schema.Message, at int) schema.Value {
	if r.depth++; r.depth > maxFlatDepth {
		r.fail(at, "nested too deeply")
	}
	items := make([]schema.Value, len(m.Fields))
	for i, slot := range r.slots(m, at, len(m.Fields)) {
		if slot != 0 && r.err == nil {
			items[i] = r.field(m.Fields[i], slot)
		}
	}
	for _, oneof := range m.Oneofs {
		set := 0
		for _, f := range oneof.Fields {
			if items[f.Index].IsSet() {
				set++
			}
		}
		if set > 1 {
			r.fail(at, "two fields of one oneof are set")
		}
	}
	r.depth--
	return schema.Items(items)
}

func (r *flatReader) field(f *schema.Field, slot int) schema.Value {
	if inner := f.Unboxed(); inner != nil {
		return schema.Items([]schema.Value{r.element(inner, slot)})
	}
	if f.Singular() {
		return r.element(f, slot)
	}
	vector := r.follow(slot)
	var items []schema.Value
	key, value := entryFields(f)
	for i, count := 0, int(r.littleEndian(vector, 4)); i < count && r.err == nil; i++ {
		switch at := vector + 4; {
		case f.IsMap():
			slots := r.slots(nil, r.follow(at+4*i), 2)
			items = append(items, r.orZero(key, slots[0]), r.orZero(value, slots[1]))
		case f.Kind == protoreflect.BytesKind:
			items = append(items, r.orZero(f, r.slots(nil, r.follow(at+4*i), 1)[0]))
		default:
			items = append(items, r.element(f, at+i*f.ElementSize()))
		}
	}
	return schema.Items(items)
}

func (r *flatReader) orZero(f *schema.Field, slot int) schema.Value {
	if slot == 0 {
		return schema.Value{}
	}
	return r.element(f, slot)
}

func (r *flatReader) element(f *schema.Field, at int) schema.Value {
	switch {
	case f.Message != nil && f.Message.IsStruct():
		return schema.Items([]schema.Value{schema.Int(r.signed(at, 8)), schema.Int(r.signed(at+8, 4))})
	case f.Message != nil:
		return r.table(f.Message, r.follow(at))
	case f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind:
		start := r.follow(at)
		content := r.slice(start+4, int(r.littleEndian(start, 4)))
		if f.Kind == protoreflect.StringKind && !utf8.Valid(content) {
			r.fail(start, "a string isn't UTF-8")
		}
		return schema.Text(string(content))
	case f.Kind == protoreflect.BoolKind:
		return schema.Bool(r.littleEndian(at, 1) != 0)
	case f.Kind == protoreflect.FloatKind:
		return schema.Float(float64(math.Float32frombits(uint32(r.littleEndian(at, 4)))))
	case f.Enum != nil || schema.IsSigned(f.Kind):
		return schema.Int(r.signed(at, f.ElementSize()))
	default: // a double is held as its bits too
		return schema.Uint(r.littleEndian(at, f.ElementSize()))
	}
}
