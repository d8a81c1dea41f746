package flat

import (
	"cmp"
	"slices"
	"sync"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Offset is the place of a finished string, vector or table.
type Offset = flatbuffers.UOffsetT

// Builder is the official Builder, with a cheaper way to write tables.
type Builder struct {
	flatbuffers.Builder
	// pending is a stack of the elements of the vectors being built.
	pending []Offset
	vtables []Offset
	// widest is the largest alignment that the official Builder has been told of.
	widest Offset
}

var builders = sync.Pool{New: func() any { return &Builder{Builder: *flatbuffers.NewBuilder(1024)} }}

// Append builds a value in a pooled builder, and appends the bytes to buf.
func (r *Root) Append(buf []byte, value any) []byte {
	b := builders.Get().(*Builder)
	b.Reset()
	b.vtables, b.widest = b.vtables[:0], 1
	b.Finish(r.Build(b, value))
	buf = append(buf, b.FinishedBytes()...)
	builders.Put(b)
	return buf
}

// Text writes a string, unless it is empty.
func (b *Builder) Text(s string) Offset {
	if s == "" {
		return 0
	}
	return b.CreateString(s)
}

// Blob writes bytes, unless there are none.
func (b *Builder) Blob(data []byte) Offset {
	if len(data) == 0 {
		return 0
	}
	return b.CreateByteVector(data)
}

// BytesElement writes the table that wraps one element of a list of bytes.
func (b *Builder) BytesElement(data []byte) Offset {
	slots := []Offset{b.CreateByteVector(data)}
	start := b.StartTable(len(slots))
	b.Link(slots, slots)
	return b.EndTable(start, slots)
}

// Push notes one element of a vector of strings or tables.
func (b *Builder) Push(element Offset) { b.pending = append(b.pending, element) }

// Collect writes the last n elements that were pushed as a vector, unless n is 0.
func (b *Builder) Collect(n int) Offset {
	if n == 0 {
		return 0
	}
	rest := len(b.pending) - n
	b.StartVector(4, n, 4)
	for i := len(b.pending) - 1; i >= rest; i-- {
		b.PlaceUint32(uint32(b.Offset() - b.pending[i] + 4))
	}
	b.pending = b.pending[:rest]
	return b.EndVector(n)
}

// PlaceSeconds writes a Timestamp or Duration struct.
func (b *Builder) PlaceSeconds(seconds int64, nanos int32) {
	b.PlaceUint32(0)
	b.PlaceInt32(nanos)
	b.PlaceInt64(seconds)
}

// SortedKeys returns a map's keys in the order that FlatBuffers' look-up by key needs.
func SortedKeys[K cmp.Ordered, V any](entries map[K]V) []K {
	keys := make([]K, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// BoolKeys is SortedKeys for bools.
func BoolKeys[V any](entries map[bool]V) []bool {
	return slices.DeleteFunc([]bool{false, true}, func(key bool) bool {
		_, present := entries[key]
		return !present
	})
}
