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
	ErrString    = errors.New("flatbuffers: a string doesn't end in a zero byte")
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
	v := verifier{data: data, budget: minBudget + maxExpansion*int64(len(data))}
	return v.table(l, v.follow(0), MaxDepth)
}

// Positions are int64, in which no sum of 32-bit offsets and lengths overflows.
type verifier struct {
	data   []byte
	budget int64
}

func (v *verifier) uint32(at int64) int64 { return int64(binary.LittleEndian.Uint32(v.data[at:])) }
func (v *verifier) uint16(at int64) int64 { return int64(binary.LittleEndian.Uint16(v.data[at:])) }
func (v *verifier) follow(at int64) int64 { return at + v.uint32(at) }

func (v *verifier) table(l *Layout, pos int64, depth int) error {
	size := int64(len(v.data))
	if depth == 0 {
		return ErrDepth
	}
	if pos+4 > size {
		return ErrBounds
	}
	vtable := pos - int64(int32(v.uint32(pos)))
	if vtable < 0 || vtable+4 > size {
		return ErrBounds
	}
	length := v.uint16(vtable)
	if length < 4 || vtable+length > size {
		return ErrBounds
	}
	v.budget -= 4
	for i := range min(int64(len(l.Slots)), length/2-2) {
		offset := v.uint16(vtable + 4 + 2*i)
		if offset == 0 {
			continue
		}
		slot, at := &l.Slots[i], pos+offset
		inline := int64(slot.Size)
		if slot.Vector {
			inline = 4
		}
		if at+inline > size {
			return ErrBounds
		}
		v.budget -= inline
		var err error
		switch {
		case slot.Vector:
			err = v.vector(slot, v.follow(at), depth)
		case slot.String:
			err = v.string(v.follow(at))
		case slot.Table != nil:
			err = v.table(slot.Table, v.follow(at), depth-1)
		}
		if err != nil {
			return err
		}
	}
	if v.budget < 0 {
		return ErrExpansion
	}
	return nil
}

func (v *verifier) string(pos int64) error {
	if pos+4 > int64(len(v.data)) {
		return ErrBounds
	}
	length := v.uint32(pos)
	if pos+4+length >= int64(len(v.data)) {
		return ErrBounds
	}
	if v.data[pos+4+length] != 0 {
		return ErrString
	}
	v.budget -= 4 + length
	return nil
}

func (v *verifier) vector(slot *Slot, pos int64, depth int) error {
	if pos+4 > int64(len(v.data)) {
		return ErrBounds
	}
	end := pos + 4 + v.uint32(pos)*int64(slot.Size)
	if end > int64(len(v.data)) {
		return ErrBounds
	}
	if v.budget -= end - pos; v.budget < 0 {
		return ErrExpansion
	}
	if !slot.String && slot.Table == nil {
		return nil
	}
	for at := pos + 4; at < end; at += 4 {
		var err error
		if slot.String {
			err = v.string(v.follow(at))
		} else {
			err = v.table(slot.Table, v.follow(at), depth-1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
