package infer

import (
	"fmt"
	"slices"
)

// sharer merges records that are one type: a record with its like further down, and records with the
// same keys anywhere. That keeps generated code small, and gives a tree one type at every depth.
type sharer struct {
	visited map[*shape]bool
	// byKeys holds, for each set of keys, the records that couldn't be merged with each other.
	byKeys map[string][]*shape
}

// step is a record on the way down, and the key by which the way left it.
type step struct {
	record *shape
	key    string
}

const (
	longestCycle = 8
	mostRivals   = 8
)

func newSharer() *sharer { return &sharer{map[*shape]bool{}, map[string][]*shape{}} }

func (s *sharer) visit(at *slot, above []step) {
	for _, level := range at.chain() {
		o := level.object()
		if o == nil || s.visited[o] {
			continue
		}
		s.visited[o] = true
		if o.values != nil {
			s.visit(o.values, above)
			continue
		}
		s.mergeWithLike(o, above)
		// Merging can add members, or turn the record into a map, while they are being visited.
		for _, key := range slices.Clone(o.find().order) {
			if member := o.find().members[key]; member != nil && o.into == nil {
				s.visit(member, append(above, step{o, key}))
			}
		}
	}
}

func (s *sharer) mergeWithLike(o *shape, above []step) {
	var candidates []*shape
	for _, outer := range above[max(0, len(above)-longestCycle):] {
		if o.members[outer.key] != nil {
			candidates = append(candidates, outer.record)
		}
	}
	keys := fmt.Sprintf("%q", slices.Sorted(slices.Values(o.order)))
	for _, like := range append(candidates, s.byKeys[keys]...) {
		if like = like.find(); like != o && like.values == nil && (comparison{}).shapes(like, o) {
			m := merger{pending: [][2]*shape{{like, o}}}
			m.finish()
			return
		}
	}
	if len(s.byKeys[keys]) < mostRivals {
		s.byKeys[keys] = append(s.byKeys[keys], o)
	}
}

// comparison asks whether a merge would cost nothing: no field may become mixed, gain a wrapper for
// nulls, or come to confuse null with absent. It holds the pairs that are assumed to fit.
type comparison map[[2]*shape]bool

func (c comparison) shapes(a, b *shape) bool {
	if a == b || c[[2]*shape{a, b}] {
		return true
	}
	c[[2]*shape{a, b}] = true
	switch {
	case a.values != nil && b.values != nil:
		return c.elements(a.values, b.values)
	case a.declared != b.declared && a.declared != nil && b.declared != nil && overlap(a, b) < 1:
		return false // a document has told them apart
	case a.values == nil && len(a.order) == 0, b.values == nil && len(b.order) == 0:
	case a.values != nil || b.values != nil || overlap(a, b) < 0.5:
		return false
	}
	for _, key := range slices.Concat(a.order, b.order) {
		x, y := a.members[key], b.members[key]
		if x == nil {
			x = &slot{}
		} else if y == nil {
			y = &slot{}
		}
		confuses := func(nulls, present, count int) bool { return nulls > 0 && present < count }
		if confuses(x.nulls+y.nulls, x.total()+y.total(), a.count+b.count) &&
			!confuses(x.nulls, x.total(), a.count) && !confuses(y.nulls, y.total(), b.count) || !c.slots(x, y) {
			return false
		}
	}
	return true
}

func (c comparison) elements(a, b *slot) bool {
	return (a.total() == 0 || b.total() == 0 || (a.nulls > 0) == (b.nulls > 0)) && c.slots(a, b)
}

func (c comparison) slots(a, b *slot) bool {
	if a == b || a.kinds() == 0 || b.kinds() == 0 {
		return true
	}
	numbers := slot{integers: a.integers + b.integers, fractions: a.fractions + b.fractions, lowest: min(a.lowest, b.lowest), highest: max(a.highest, b.highest)}
	return a.kinds() == b.kinds() &&
		len(numbers.numberTypes()) <= max(len(a.numberTypes()), len(b.numberTypes())) &&
		(a.element == nil || c.elements(a.element, b.element)) &&
		(a.object() == nil || c.shapes(a.object(), b.object()))
}
