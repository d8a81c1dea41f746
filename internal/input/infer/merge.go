package infer

import "cmp"

// merger joins slots and shapes. Shapes wait in a queue, because a recursive shape is merged into one
// that contains it.
type merger struct{ pending [][2]*shape }

func (m *merger) slots(to, from *slot) {
	to.nulls += from.nulls
	to.bools += from.bools
	to.strings += from.strings
	to.integers += from.integers
	to.fractions += from.fractions
	to.lowest, to.highest = min(to.lowest, from.lowest), max(to.highest, from.highest)
	to.arrays += from.arrays
	to.emptyArrays += from.emptyArrays
	to.objects += from.objects
	to.emptyObjects += from.emptyObjects
	to.unseen += from.unseen
	to.optional = to.optional || from.optional
	to.narrow = to.narrow && from.narrow
	if to.element == nil {
		to.element = from.element
	} else if from.element != nil {
		m.slots(to.element, from.element)
	}
	if to.shape == nil {
		to.shape = from.shape
	} else if from.shape != nil {
		m.pending = append(m.pending, [2]*shape{to.shape, from.shape})
	}
}

func (m *merger) finish() {
	for ; len(m.pending) > 0; m.pending = m.pending[1:] {
		to, from := m.pending[0][0].find(), m.pending[0][1].find()
		if to == from {
			continue
		}
		from.into = to
		to.count += from.count
		to.declared = cmp.Or(to.declared, from.declared)
		if to.values != nil || from.values != nil {
			m.makeMap(to)
			m.makeMap(from)
			m.slots(to.values, from.values)
			continue
		}
		for i, key := range from.order {
			if member := to.members[key]; member != nil {
				m.slots(member, from.members[key])
			} else {
				to.add(key, from.members[key], i, func() string { return from.order[i-1] })
			}
		}
		from.members, from.order = nil, nil
	}
}

func (m *merger) makeMap(o *shape) {
	if o.values == nil {
		o.values = &slot{}
	}
	for _, key := range o.order {
		m.slots(o.values, o.members[key])
	}
	o.members, o.order = nil, nil
}

// becomeMap merges all of a record's members into one slot.
func (o *shape) becomeMap() {
	var m merger
	m.makeMap(o)
	m.finish()
}

// children returns the slots directly inside a shape.
func (o *shape) children() []*slot {
	if o.values != nil {
		return []*slot{o.values}
	}
	slots := make([]*slot, len(o.order))
	for i, key := range o.order {
		slots[i] = o.members[key]
	}
	return slots
}
