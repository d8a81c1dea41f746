package flat

import "encoding/binary"

// The official StartObject, Prepend and EndObject make room for each field and for each entry of a vtable.
// These make room once, and write the same bytes.

// StartTable makes room for a table with that many slots, and for its vtable.
func (b *Builder) StartTable(slots int) Offset {
	const perSlot, perTable = 16 + 2, 32 // a struct and its entry; the headers and padding
	if room := perSlot*slots + perTable; int(b.Head()) <= room {
		b.Prep(1, room)
	}
	return b.Offset()
}

// Align pads for a field of that size.
func (b *Builder) Align(size Offset) {
	if b.Offset()&(size-1) != 0 || size > b.widest {
		b.pad(size)
	}
}

//go:noinline
func (b *Builder) pad(size Offset) {
	b.widest = max(b.widest, size)
	b.Prep(int(size), 0)
}

// Link writes an offset to each target that isn't 0, and notes the field's place in its slot.
func (b *Builder) Link(slots, targets []Offset) {
	b.Align(4)
	for i, target := range targets {
		if target != 0 {
			slots[i] = b.Offset() + 4
			b.PlaceUint32(uint32(slots[i] - target))
		}
	}
}

// EndTable gives the table a vtable, an earlier one if it can. slots holds each field's place, or 0.
func (b *Builder) EndTable(start Offset, slots []Offset) Offset {
	b.Align(4)
	b.PlaceUint32(0)
	table, head := b.Offset(), int(b.Head())
	for len(slots) > 0 && slots[len(slots)-1] == 0 {
		slots = slots[:len(slots)-1]
	}
	// The vtable is drafted in the free space, just where it would stay.
	draft := b.Bytes[head-4-2*len(slots) : head]
	binary.LittleEndian.PutUint16(draft, uint16(len(draft)))
	binary.LittleEndian.PutUint16(draft[2:], uint16(table-start))
	for i, place := range slots {
		if place != 0 {
			place = table - place
		}
		binary.LittleEndian.PutUint16(draft[4+2*i:], uint16(place))
	}
	vtable := b.earlierVtable(draft)
	if vtable == 0 {
		for i := len(draft) - 2; i >= 0; i -= 2 {
			b.PlaceUint16(binary.LittleEndian.Uint16(draft[i:]))
		}
		vtable = b.Offset()
		b.vtables = append(b.vtables, vtable)
	}
	binary.LittleEndian.PutUint32(b.Bytes[head:], uint32(vtable-table))
	return table
}

// earlierVtable ignores the table's size, as the official Builder does.
func (b *Builder) earlierVtable(draft []byte) Offset {
	for i := len(b.vtables) - 1; i >= 0; i-- {
		earlier := b.Bytes[len(b.Bytes)-int(b.vtables[i]):]
		if int(binary.LittleEndian.Uint16(earlier)) == len(draft) && string(earlier[4:len(draft)]) == string(draft[4:]) {
			return b.vtables[i]
		}
	}
	return 0
}
