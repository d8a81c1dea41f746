package flat

import (
	"encoding/binary"
	"errors"
	"math"
)

// MaxDepth is the deepest nesting of tables that Verify accepts, the same as protobuf-go's default.
const MaxDepth = 10000

// A buffer may point at one string or table many times. Verify counts every visit, and refuses a buffer
// that reads as more than this many times its size, so a small body can't cost much time or memory.
const (
	maxExpansion = 8
	minBudget    = 64 << 10
)

// The reasons for which Verify refuses a buffer.
var (
	ErrBounds    = errors.New("flatbuffers: an offset or a length leads outside the buffer")
	ErrString    = errors.New("flatbuffers: a string doesn't end in a zero byte inside the buffer")
	ErrDepth     = errors.New("flatbuffers: tables are nested too deeply")
	ErrExpansion = errors.New("flatbuffers: shared offsets expand the buffer too many times")
)

// Layout describes a table to the verifier, with one entry per slot.
type Layout struct{ Slots []Slot }

// Slot describes a field, or each element of a vector.
type Slot struct {
	// Size is the number of inline bytes: 4 for the offset to a string or a table.
	Size   uint8
	Vector bool
	String bool
	Table  *Layout
}

// BytesElement is the layout of the table that wraps one element of a list of bytes.
var BytesElement = Layout{Slots: []Slot{{Size: 1, Vector: true}}}

// Verify returns nil only if every field of the root table, and of all that it leads to, can be read.
// Like the verifier of the C++ library, it doesn't check UTF-8. Alignment doesn't matter to Go.
func (l *Layout) Verify(data []byte) error {
	if len(data) < 8 || len(data) > math.MaxInt32 {
		return ErrBounds
	}
	v := verifier{budget: minBudget + maxExpansion*int64(len(data))}
	return v.table(data, l, follow(data, 0), MaxDepth)
}

type verifier struct{ budget int64 }

// Positions are int64, in which no sum of 32-bit offsets and lengths overflows.

func uint32At(data []byte, at int64) int64 { return int64(binary.LittleEndian.Uint32(data[at : at+4])) }
func follow(data []byte, at int64) int64   { return at + uint32At(data, at) }

// stringSize returns the bytes that a string takes, or 0 where it isn't whole.
func stringSize(data []byte, pos int64) int64 {
	if pos+4 <= int64(len(data)) {
		if end := pos + 4 + uint32At(data, pos); uint64(end) < uint64(len(data)) && data[end] == 0 {
			return end - pos
		}
	}
	return 0
}

func (v *verifier) table(data []byte, l *Layout, pos int64, depth int) error {
	size := int64(len(data))
	if depth == 0 {
		return ErrDepth
	}
	if pos+4 > size {
		return ErrBounds
	}
	vtable := pos - int64(int32(uint32At(data, pos)))
	if vtable < 0 || vtable+4 > size {
		return ErrBounds
	}
	length := int64(binary.LittleEndian.Uint16(data[vtable:]))
	if length < 4 || vtable+length > size {
		return ErrBounds
	}
	offsets, slots, cost := data[vtable+4:vtable+length], l.Slots, int64(4)
	for i := 0; i < len(slots) && len(offsets) >= 2; i, offsets = i+1, offsets[2:] {
		at := pos + int64(binary.LittleEndian.Uint16(offsets))
		if at == pos {
			continue
		}
		slot := &slots[i]
		inline := int64(slot.Size)
		if slot.Vector {
			inline = 4
		}
		if cost += inline; at+inline > size {
			return ErrBounds
		}
		switch {
		case slot.Vector:
			if err := v.vector(data, slot, follow(data, at), depth); err != nil {
				return err
			}
		case slot.String:
			taken := stringSize(data, follow(data, at))
			if cost += taken; taken == 0 {
				return ErrString
			}
		case slot.Table != nil:
			if err := v.table(data, slot.Table, follow(data, at), depth-1); err != nil {
				return err
			}
		}
	}
	if v.budget -= cost; v.budget < 0 {
		return ErrExpansion
	}
	return nil
}

func (v *verifier) vector(data []byte, slot *Slot, pos int64, depth int) error {
	if pos+4 > int64(len(data)) {
		return ErrBounds
	}
	end := pos + 4 + uint32At(data, pos)*int64(slot.Size)
	if end > int64(len(data)) {
		return ErrBounds
	}
	if v.budget -= end - pos; v.budget < 0 {
		return ErrExpansion
	}
	for at := pos + 4; slot.String && at < end; at += 4 {
		taken := stringSize(data, follow(data, at))
		if v.budget -= taken; taken == 0 {
			return ErrString
		}
	}
	for at := pos + 4; slot.Table != nil && at < end; at += 4 {
		if err := v.table(data, slot.Table, follow(data, at), depth-1); err != nil {
			return err
		}
	}
	return nil
}
