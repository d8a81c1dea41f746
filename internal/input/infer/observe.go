// Package infer writes a .proto that holds every value of a JSON tree.
package infer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// slot sums up all the values that were seen at one position.
type slot struct {
	nulls, bools, strings int
	integers, fractions   int
	lowest                int64
	highest               uint64

	arrays, emptyArrays int
	element             *slot

	objects, emptyObjects int
	shape                 *shape

	// unseen is how many of the counts above stand for a declared type, and for no value.
	unseen int
	// optional and narrow are declared: that it may be null or absent, and that it fits 32 bits.
	optional, narrow bool
}

// shape sums up objects. It has members, or, once it is known to be a map, values.
type shape struct {
	count   int
	members map[string]*slot
	order   []string
	values  *slot
	// declared is what a document says of it, or nil.
	declared *Declared
	// into is the shape that this one has been merged into.
	into *shape
}

// object returns the present shape of the slot's objects, or nil if it has none.
func (s *slot) object() *shape {
	if s.shape != nil {
		s.shape = s.shape.find()
	}
	return s.shape
}

func (o *shape) find() *shape {
	for o.into != nil {
		if o.into.into != nil {
			o.into = o.into.into
		}
		o = o.into
	}
	return o
}

func (s *slot) total() int {
	return s.nulls + s.bools + s.strings + s.integers + s.fractions + s.arrays + s.objects - s.unseen
}

// kinds has one bit for each JSON type seen, null aside.
func (s *slot) kinds() (bits uint) {
	for i, count := range [...]int{s.bools, s.strings, s.integers + s.fractions, s.arrays, s.objects} {
		if count > 0 {
			bits |= 1 << i
		}
	}
	return bits
}

// chain returns the slot, the slot of its arrays' elements, theirs, and so on.
func (s *slot) chain() []*slot {
	var chain []*slot
	for ; s != nil; s = s.element {
		chain = append(chain, s)
	}
	return chain
}

func (s *slot) observe(node input.Node) {
	switch node.Kind {
	case input.Null:
		s.nulls++
	case input.Bool:
		s.bools++
	case input.Number:
		s.observeNumber(node.Text)
	case input.Array:
		if s.arrays++; node.Len() == 0 {
			s.emptyArrays++
		}
		if s.element == nil {
			s.element = &slot{}
		}
		for _, item := range node.All() {
			s.element.observe(item)
		}
	case input.Object:
		if s.objects++; node.Len() == 0 {
			s.emptyObjects++
		}
		if s.shape == nil {
			s.shape = &shape{members: map[string]*slot{}}
		}
		s.object().observe(node)
	default:
		s.strings++
	}
}

func (o *shape) observe(object input.Node) {
	o.count++
	previous := ""
	for i, item := range object.All() {
		member := cmp.Or(o.values, o.members[item.Key])
		if member == nil {
			member = &slot{}
			o.add(item.Key, member, i, func() string { return previous })
		}
		member.observe(item)
		previous = item.Key
		if len(o.order) > schema.MaxFields { // it will be a map, so a slot for each key would be wasted
			o.becomeMap()
		}
	}
}

// observeNumber counts 2.0 as a fraction, since its writer meant a double, and so too an integer that
// no integer type holds.
func (s *slot) observeNumber(text string) {
	if text[0] == '-' {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && n != 0 {
			s.integers, s.lowest = s.integers+1, min(s.lowest, n)
			return
		}
	} else if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		s.integers, s.highest = s.integers+1, max(s.highest, n)
		return
	}
	s.fractions++
}

// numberTypes lists the fewest Protobuf types that together hold the slot's numbers exactly.
func (s *slot) numberTypes() []string {
	const exact = 1 << 53
	var types []string
	signed := "int"
	if s.lowest < 0 {
		signed = "sint" // a negative int takes ten bytes
	}
	switch {
	case s.integers == 0, s.fractions > 0 && s.lowest >= -exact && s.highest <= exact:
	case s.highest > math.MaxInt64 && s.lowest < 0:
		types = []string{"sint64", "uint64"}
	case s.highest > math.MaxInt64:
		types = []string{"uint64"}
	case s.highest > math.MaxInt32 || s.lowest < math.MinInt32:
		types = []string{signed + "64"}
	default:
		types = []string{signed + "32"}
	}
	if s.fractions > 0 {
		types = append(types, "double")
	}
	return types
}

// growingKey matches the last word in the name of an id or a time.
var growingKey = regexp.MustCompile(`^(id|pk|at|ts|time|timestamp|date|epoch|created|updated|modified|expires|since|until)\d*$`)

// willGrow tells the integers that fit 32 bits only for now: ids, times, and any that is halfway there.
func (s *slot) willGrow(key string) bool {
	words := schema.Words(key, "field")
	return !s.narrow && (s.highest > math.MaxInt32/2 || growingKey.MatchString(words[len(words)-1]))
}

// add puts a new member after the one that preceded it in its own object, so that the fields keep the
// user's order even when the first object lacks some. Past a record's size, order no longer matters.
func (o *shape) add(key string, member *slot, position int, previous func() string) {
	at := len(o.order)
	if position == 0 && at < 1000 {
		at = 0
	} else if at < 1000 && o.order[at-1] != previous() {
		at = slices.Index(o.order, previous()) + 1
	}
	o.members[key], o.order = member, slices.Insert(o.order, at, key)
}
