package verdict

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
)

// The default prices, in dollars a core-hour and a gigabyte sent.
const (
	DefaultPriceCPU    = 0.04
	DefaultPriceEgress = 0.09
)

// effort is how much work it takes to get from today to a set-up.
type effort int

const (
	staying effort = iota
	compressing
	switching
	migrating
	// movingToGRPC is a migration that also changes every call.
	movingToGRPC
)

// efforts holds each effort's advice, and the least saving that is worth it.
var efforts = [...]struct {
	advice              string
	waitMS, monthlyCost float64
}{
	staying:      {results.Stay, 5, 5},
	compressing:  {results.Compress, 5, 5},
	switching:    {results.SwitchLibrary, 10, 20},
	migrating:    {results.Migrate, 20, 100},
	movingToGRPC: {results.Migrate, 20, 100},
}

func effortOf(from, to results.Setup) effort {
	switch {
	case to.Transport != from.Transport:
		return movingToGRPC
	case to.Format != from.Format:
		return migrating
	case to.ServerLibrary != from.ServerLibrary, to.ClientLibrary != from.ClientLibrary, to.Compressor != from.Compressor:
		return switching
	case to.Coding != from.Coding:
		return compressing
	}
	return staying
}

// rules say when one candidate is worth having over another.
type rules struct {
	goal            string
	margin, traffic float64
	// strictness scales the margin and the floors, to see how close a call is.
	strictness float64
}

// measure is wait or cost, as the rules see it.
type measure struct {
	of    func(*candidate) figure
	floor func(effort) float64
}

func (r rules) measures() (counted []measure) {
	if r.goal != results.GoalCost {
		counted = append(counted, measure{
			func(c *candidate) figure { return c.wait },
			func(e effort) float64 { return r.strictness * efforts[e].waitMS },
		})
	}
	if r.goal != results.GoalWait {
		// With no traffic the floor is infinite.
		millions := r.traffic * secondsPerMonth / 1e6
		counted = append(counted, measure{
			func(c *candidate) figure { return c.cost },
			func(e effort) float64 { return r.strictness * efforts[e].monthlyCost / millions },
		})
	}
	return counted
}

// beats reports whether the challenger wins on one measure by the margin, the floor and the noise,
// without losing as much on the other. One that takes no more effort, and wins on every measure by the
// margin, needs no floor.
func (r rules) beats(challenger, rival *candidate) bool {
	measures, margin := r.measures(), r.strictness*r.margin-rounding
	gain := func(m measure) float64 { return m.of(challenger).gainOver(m.of(rival)) }
	if challenger.effort <= rival.effort && !slices.ContainsFunc(measures, func(m measure) bool { return gain(m) < margin }) {
		return true
	}
	return slices.ContainsFunc(measures, func(won measure) bool {
		lostAsMuch := func(m measure) bool {
			return m.of(rival).gainOver(m.of(challenger)) >= gain(won) && m.of(rival).below(m.of(challenger), m.floor(compressing))
		}
		return gain(won) >= margin && won.of(challenger).below(won.of(rival), won.floor(challenger.effort)) &&
			!slices.ContainsFunc(measures, lostAsMuch)
	})
}

// choose returns the first candidate that no other beats. They must be in order of effort, then of preference.
func (r rules) choose(candidates []*candidate) *candidate {
	for _, c := range candidates {
		if !slices.ContainsFunc(candidates, func(other *candidate) bool { return r.beats(other, c) }) {
			return c
		}
	}
	// Losses under a floor can make candidates beat each other in a ring.
	return r.lowest(candidates)
}

// lowest returns the candidate with the least product of the measures that count, or nil if there are none.
func (r rules) lowest(candidates []*candidate) *candidate {
	if len(candidates) == 0 {
		return nil
	}
	score := func(c *candidate) (sum float64) {
		for _, m := range r.measures() {
			sum += math.Log(m.of(c).value + math.SmallestNonzeroFloat64)
		}
		return sum
	}
	return slices.MinFunc(candidates, func(a, b *candidate) int { return cmp.Compare(score(a), score(b)) })
}
