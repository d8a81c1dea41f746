package infer

import (
	"math"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// Declared is what a document says that a value holds. It may be circular, and nil says nothing.
type Declared struct {
	// Kind is Null where it is open.
	Kind input.Kind
	// Number is int32, int64 or double, and empty where the samples decide.
	Number   string
	Nullable bool
	// Properties are a record's. Of is an array's elements, or a map's values.
	Properties []Property
	Of         *Declared

	// shape serves every place where no sample shows the object, so a large document isn't written out in full.
	shape *shape
}

// Property is a member of a declared record.
type Property struct {
	Key string
	*Declared
}

// Find follows a key, or a dotted path of keys. It returns nil if there is none.
func (d *Declared) Find(path string) *Declared {
	if d == nil || path == "" {
		return nil
	}
	for _, p := range d.Properties {
		if p.Key == path {
			return p.Declared
		}
		if rest, ok := strings.CutPrefix(path, p.Key+"."); ok {
			return p.Find(rest)
		}
	}
	return nil
}

// declare widens what the samples have shown to what is declared. It never makes a slot mixed.
func (s *slot) declare(d *Declared) {
	if d == nil {
		return
	}
	if s.kinds() == 0 {
		s.adopt(d, 0)
		return
	}
	s.optional = s.optional || d.Nullable
	switch o := s.object(); {
	case d.Kind == input.Number && s.integers+s.fractions > 0:
		s.declareNumber(d.Number)
	case d.Kind == input.Array && s.arrays > 0:
		s.element.declare(d.Of)
	case d.Kind != input.Object || o == nil:
	case d.Of != nil:
		o.becomeMap()
		o.values.declare(d.Of)
	case o.values == nil:
		o.declare(d)
	}
}

// adopt gives a declared type to a slot that has seen no value. depth ends an array that holds itself.
func (s *slot) adopt(d *Declared, depth int) {
	const deepestArray = 8
	if d == nil || d.Kind == input.Null || depth > deepestArray {
		return
	}
	s.unseen++
	switch d.Kind {
	case input.Bool:
		s.bools++
	case input.Number:
		s.integers++
		s.declareNumber(d.Number)
	case input.Array:
		s.arrays++
		s.element = &slot{}
		s.element.adopt(d.Of, depth+1)
	case input.Object:
		s.objects++
		s.shape = d.object()
	default:
		s.strings++
	}
}

func (s *slot) declareNumber(number string) {
	switch number {
	case "int32":
		s.narrow = true
	case "int64":
		s.highest = max(s.highest, math.MaxInt32+1)
	case "double":
		s.fractions++
		s.unseen++
	}
}

func (d *Declared) object() *shape {
	if d.shape != nil {
		return d.shape
	}
	o := &shape{members: map[string]*slot{}}
	d.shape = o
	if d.Of != nil {
		o.becomeMap()
		o.values.adopt(d.Of, 0)
	}
	o.declare(d)
	return o
}

func (o *shape) declare(d *Declared) {
	o.declared = d
	for _, p := range d.Properties {
		if o.members[p.Key] == nil {
			if len(o.order) >= schema.MaxFields {
				continue
			}
			o.members[p.Key] = &slot{optional: true}
			o.order = append(o.order, p.Key)
		}
		o.members[p.Key].declare(p.Declared)
	}
}
