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

// Number returns the digits of a number within the bounds that aren't nil.
func (n *Named) Number(name string, whole bool, least, most *float64) string {
	const exact = 1 << 53
	words, kind := schema.Words(name, ""), protoreflect.DoubleKind
	if whole {
		kind = protoreflect.Int64Kind
	}
	// Bounds say what is allowed, not what is usual, so they only move a number that falls outside them.
	x := n.g.numberFor(kind, words, Hint{})
	if least != nil && x < *least || most != nil && x > *most {
		usable := func(bound *float64) *float64 {
			if bound == nil || !(math.Abs(*bound) < exact) {
				return nil
			}
			return bound
		}
		x = n.g.numberFor(kind, words, Hint{Min: usable(least), Max: usable(most)})
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
