package verify

import (
	"cmp"
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/results/units"
)

// comparison holds replies to those that they should equal.
type comparison struct {
	want, got bodies
	// sameMoment is true where both sides were asked for in turn. A value that never moves in want must then
	// be in got too. Otherwise time has passed, and only keys and types are held.
	sameMoment bool
}

// differences words what the two sides disagree on, by path alone. It is empty where they agree.
func (c comparison) differences() string {
	if len(c.want) == 0 {
		return "no plain reply can be read to compare it with"
	}
	var added, lost, others []string
	for _, path := range slices.Concat(c.want, c.got).paths() {
		want, got := c.want.merged(path), c.got.merged(path)
		switch {
		case want.count == 0:
			if c.onlyIn(c.got, c.want, path) {
				added = append(added, path)
			}
		case got.count == 0:
			if c.onlyIn(c.want, c.got, path) {
				lost = append(lost, path)
			}
		case c.typeDiffers(want, got):
			others = append(others, shown(path)+" has another type")
		case want.fraction && !got.fraction && got.kinds != 0:
			others = append(others, shown(path)+" has lost its fraction of a second")
		case c.sameMoment && c.valueDiffers(path):
			others = append(others, shown(path)+" has another value")
		}
	}
	return some(append(wordKeys(added, lost), others...))
}

// onlyIn reports whether a key that one side lacks is part of the other's shape, and not there by chance.
func (c comparison) onlyIn(side, other bodies, path string) bool {
	key := side.merged(path)
	if !key.isKey || other.merged(key.parent).records == 0 {
		return false
	}
	if key.count == side.merged(key.parent).records {
		return true
	}
	// An optional key comes and goes with the records, unless they are the same records.
	inEveryBody := len(side.at(path)) == len(side)
	return inEveryBody && (c.sameMoment || c.sameRecords(key.parent))
}

// sameRecords reports whether the keys that both sides have at a path hold the same values.
func (c comparison) sameRecords(parent string) bool {
	for path, want := range c.want[len(c.want)-1] {
		got := c.got[0][path]
		if want.isKey && want.parent == parent && got != nil && got.values != want.values {
			return false
		}
	}
	return true
}

func (c comparison) typeDiffers(want, got place) bool {
	if c.sameMoment && want.quoted {
		// JSON quotes the integers that a binary format needn't.
		want.kinds |= 1 << input.Number
	}
	return want.kinds != 0 && got.kinds != 0 && want.kinds&got.kinds == 0
}

func (c comparison) valueDiffers(path string) bool {
	values, isSteady := c.want.steady(path)
	return isSteady && !slices.ContainsFunc(c.got.at(path), func(p *place) bool { return p.values == values })
}

// wordKeys takes a lost key and an added one for a renaming where they differ only in case and separators.
func wordKeys(added, lost []string) (words []string) {
	separators := strings.NewReplacer("_", "", "-", "")
	for _, path := range lost {
		twin := slices.IndexFunc(added, func(other string) bool {
			return strings.EqualFold(separators.Replace(path), separators.Replace(other))
		})
		if twin < 0 {
			words = append(words, shown(path)+" is lost")
			continue
		}
		words = append(words, shown(path)+" is renamed "+shown(added[twin]))
		added = slices.Delete(added, twin, twin+1)
	}
	// An added key may be a leak, so it comes first.
	for _, path := range slices.Backward(added) {
		words = slices.Insert(words, 0, shown(path)+" is added")
	}
	return words
}

func shown(path string) string {
	return cmp.Or(strings.TrimPrefix(path, "."), "the body")
}

func some(phrases []string) string { return units.List(phrases, 4) }
