package format

import "encoding/binary"

// flatBuilder lays bytes out as FlatBuffers' own Go builder does, from the end backward. That one doubles
// its buffer and searches all the vtables for each table, which takes hours for a few megabytes of sparse
// records. Positions count from the end. Without data, a flatBuilder only counts.
type flatBuilder struct {
	data        []byte
	used, align int
	// slots belongs to the table being built.
	slots []flatSlot
	// vtables maps a layout, as pairs of a slot and its offset, to the position of its vtable.
	vtables map[string]int
	layout  []byte
}

type flatSlot struct{ index, at int }

// pad makes room so that what is written after another extra bytes is aligned.
func (b *flatBuilder) pad(align, extra int) {
	b.align = max(b.align, align)
	b.used += -(b.used + extra) & (align - 1)
}

func (b *flatBuilder) put(at int, bits uint64, size int) {
	for i := 0; b.data != nil && i < size; i++ {
		b.data[len(b.data)-at+i] = byte(bits >> (8 * i))
	}
}

func (b *flatBuilder) number(bits uint64, size int) (at int) {
	b.pad(size, 0)
	b.used += size
	b.put(b.used, bits, size)
	return b.used
}

func (b *flatBuilder) offset(target int) {
	b.pad(4, 0)
	b.number(uint64(b.used+4-target), 4)
}

// startVector is followed by the elements, last first, and then by endVector.
func (b *flatBuilder) startVector(size, align int) {
	b.pad(4, size)
	b.pad(align, size)
}

func (b *flatBuilder) endVector(length int) (at int) { return b.number(uint64(length), 4) }

// text writes bytes, followed by a number of zeros that their length leaves out.
func (b *flatBuilder) text(s string, zeros int) (at int) {
	b.startVector(len(s)+zeros, 1)
	if b.used += len(s) + zeros; b.data != nil {
		copy(b.data[len(b.data)-b.used:], s)
	}
	return b.endVector(len(s))
}

// slot gives what was just written to a field of the table being built.
func (b *flatBuilder) slot(index int) { b.slots = append(b.slots, flatSlot{index, b.used}) }

// endTable finishes a table that began at the position start.
func (b *flatBuilder) endTable(start int) (at int) {
	table, width := b.number(0, 4), 0
	b.layout = b.layout[:0]
	for _, slot := range b.slots {
		b.layout = binary.LittleEndian.AppendUint32(b.layout, uint32(slot.index<<16|(table-slot.at)))
		width = max(width, slot.index+1)
	}
	vtable, known := b.vtables[string(b.layout)]
	if !known {
		b.used += 2 * width
		for _, slot := range b.slots {
			b.put(b.used-2*slot.index, uint64(table-slot.at), 2)
		}
		b.number(uint64(table-start), 2)
		vtable = b.number(uint64(4+2*width), 2)
		if b.vtables == nil {
			b.vtables = map[string]int{}
		}
		b.vtables[string(b.layout)] = vtable
	}
	b.put(table, uint64(vtable-table), 4)
	b.slots = b.slots[:0]
	return table
}

func (b *flatBuilder) finish(root int) {
	b.pad(b.align, 4)
	b.offset(root)
}

func (b *flatBuilder) restart(data []byte) { b.data, b.used, b.align, b.vtables = data, 0, 1, nil }
