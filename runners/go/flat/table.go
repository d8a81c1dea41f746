// Package flat supports the generated FlatBuffers code: views, a bounds verifier, which the official
// Go runtime lacks, and shorthands for its Builder.
package flat

import (
	"encoding/binary"
	"math"
	"time"
	"unsafe"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Root is the generated code for one root table. Values are pointers to the plain type.
type Root struct {
	// Layout's Verify must pass before untrusted bytes reach a Table, Unpack or Visit.
	Layout *Layout
	Build  func(b *Builder, value any) Offset
	// Unpack returns a value that shares no memory with the buffer.
	Unpack func(t Table) any
	// Visit reads every field in place, and returns a checksum.
	Visit func(t Table) uint64
}

// Table is a view of a table. Field returns a field's position, which the other methods read. They
// take the position 0 as an absent field, and then return the zero value. The zero Table has no fields.
type Table struct {
	bytes []byte
	// slots is the vtable after its two sizes.
	slots []byte
	pos   uint32
}

// Open returns the root table of a buffer.
func Open(data []byte) Table { return tableAt(data, uint32(flatbuffers.GetUOffsetT(data))) }

func tableAt(data []byte, pos uint32) Table {
	vtable := pos - binary.LittleEndian.Uint32(data[pos:])
	return Table{data, data[vtable+4 : vtable+uint32(binary.LittleEndian.Uint16(data[vtable:]))], pos}
}

// Field returns the position of the field in a slot, or 0.
func (t *Table) Field(slot uint32) uint32 {
	if i := 2 * int(slot); i+1 < len(t.slots) {
		if offset := binary.LittleEndian.Uint16(t.slots[i:]); offset != 0 {
			return t.pos + uint32(offset)
		}
	}
	return 0
}

// Table follows an offset to a table.
func (t *Table) Table(at uint32) Table {
	if at == 0 {
		return Table{}
	}
	return tableAt(t.bytes, at+binary.LittleEndian.Uint32(t.bytes[at:at+4]))
}

// Vector follows an offset to a vector, and returns its first element's position and its length.
func (t *Table) Vector(at uint32) (first, length uint32) {
	if at == 0 {
		return 0, 0
	}
	at += binary.LittleEndian.Uint32(t.bytes[at : at+4])
	return at + 4, binary.LittleEndian.Uint32(t.bytes[at : at+4])
}

// Bytes follows an offset to a string or to bytes. The result points into the buffer.
func (t *Table) Bytes(at uint32) []byte {
	if at == 0 {
		return nil
	}
	at += binary.LittleEndian.Uint32(t.bytes[at:])
	return t.bytes[at+4:][:binary.LittleEndian.Uint32(t.bytes[at:])]
}

// String is Bytes as a string, which also points into the buffer.
func (t *Table) String(at uint32) string {
	text := t.Bytes(at)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// CopyString is String in memory of its own.
func (t *Table) CopyString(at uint32) string { return string(t.Bytes(at)) }

// BytesElement is Bytes for an element of a list of bytes.
func (t *Table) BytesElement(at uint32) []byte {
	wrapper := t.Table(at)
	return wrapper.Bytes(wrapper.Field(0))
}

// First follows an offset to a vector, and returns its first element's position, or 0.
func (t *Table) First(at uint32) uint32 {
	if first, length := t.Vector(at); length > 0 {
		return first
	}
	return 0
}

// Bool reads a bool.
func (t *Table) Bool(at uint32) bool { return at != 0 && t.bytes[at] != 0 }

// Int8 reads a one-byte enum.
func (t *Table) Int8(at uint32) int8 {
	if at == 0 {
		return 0
	}
	return flatbuffers.GetInt8(t.bytes[at:])
}

// Int16 reads a two-byte enum.
func (t *Table) Int16(at uint32) int16 {
	if at == 0 {
		return 0
	}
	return flatbuffers.GetInt16(t.bytes[at:])
}

// Uint32 reads a uint.
func (t *Table) Uint32(at uint32) uint32 {
	if at == 0 {
		return 0
	}
	return binary.LittleEndian.Uint32(t.bytes[at : at+4])
}

// Uint64 reads a ulong.
func (t *Table) Uint64(at uint32) uint64 {
	if at == 0 {
		return 0
	}
	return binary.LittleEndian.Uint64(t.bytes[at : at+8])
}

// Int32 reads an int.
func (t *Table) Int32(at uint32) int32 { return int32(t.Uint32(at)) }

// Int64 reads a long.
func (t *Table) Int64(at uint32) int64 { return int64(t.Uint64(at)) }

// Float32 reads a float.
func (t *Table) Float32(at uint32) float32 { return math.Float32frombits(t.Uint32(at)) }

// Float64 reads a double.
func (t *Table) Float64(at uint32) float64 { return math.Float64frombits(t.Uint64(at)) }

// Seconds reads a Timestamp or Duration struct.
func (t *Table) Seconds(at uint32) (seconds int64, nanos int32) {
	if at == 0 {
		return 0, 0
	}
	return t.Int64(at), t.Int32(at + 8)
}

// Time reads a Timestamp struct.
func (t *Table) Time(at uint32) time.Time {
	seconds, nanos := t.Seconds(at)
	return time.Unix(seconds, int64(nanos)).UTC()
}
