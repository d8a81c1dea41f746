package fake

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/brianvoe/gofakeit/v7"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// Named makes single values from their names, for a schema that isn't a .proto.
type Named struct{ g *generator }

// NewNamed gives the same values for the same seed.
func NewNamed(seed uint64) *Named {
	return &Named{&generator{Faker: gofakeit.NewFaker(rand.NewPCG(seed, 1), false)}}
}

// IntN returns a number from 0 up to, but not including, limit.
func (n *Named) IntN(limit int) int { return n.g.IntN(limit) }

// Key makes a key of a map, which reads as data and not as a field's name.
func (n *Named) Key() string { return n.g.word() + n.g.Numerify("-#####") }

// Text makes text of a kind that a hint's "as" takes. With none, it goes by the names.
func (n *Named) Text(owner, name, kind string) string {
	return textKinds[cmp.Or(kind, guessKind(owner, schema.Words(name, "")))](n.g, nil, Hint{})
}

// Bound is a minimum or a maximum. Limit is nil where there is none.
type Bound struct {
	Limit     *float64
	Exclusive bool
}

// inward returns the nearest allowed number, which is one step from an exclusive limit, or nil.
func (b Bound) inward(step float64) *float64 {
	const exact = 1 << 53
	if b.Limit == nil || !(math.Abs(*b.Limit) < exact) {
		return nil
	}
	if !b.Exclusive {
		return b.Limit
	}
	return new((math.Floor(*b.Limit/step+1e-9) + 1) * step)
}

// Number returns the digits of a number within the bounds.
func (n *Named) Number(name string, whole bool, low, high Bound) string {
	words, kind, step := schema.Words(name, ""), protoreflect.DoubleKind, 0.01
	if whole {
		kind, step = protoreflect.Int64Kind, 1
	}
	least, most := low.inward(step), high.inward(-step)
	isInside := func(x float64) bool { return (least == nil || x >= *least) && (most == nil || x <= *most) }
	// Bounds say what is allowed, not what is usual, so they only move a number that falls outside them.
	x := n.g.numberFor(kind, words, Hint{})
	if !isInside(x) {
		x = n.g.numberFor(kind, words, Hint{Min: least, Max: most})
	}
	if !isInside(x) && !whole && low.Limit != nil && high.Limit != nil {
		x = (*low.Limit + *high.Limit) / 2 // the range is narrower than the decimals that it was rounded to
	} else if !isInside(x) {
		x = *cmp.Or(least, most)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
