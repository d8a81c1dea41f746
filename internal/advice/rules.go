package advice

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// The defaults of the question.
const (
	// DefaultMargin is about twice what the same measurement moves between two runs on a quiet machine.
	DefaultMargin = 0.1
	// DefaultPriceCPU and DefaultPriceEgress are the large clouds' list prices, in dollars a core-hour and a
	// gigabyte sent.
	DefaultPriceCPU    = 0.04
	DefaultPriceEgress = 0.09
	// DefaultTraffic is a small production API's, in requests a second. With none, cost could stop no change.
	DefaultTraffic = 10
)

const (
	// worseWaitMS is the most that any wait may grow. Nobody notices less, and links vary by as much.
	worseWaitMS = 5
	// costOfAMillisecond is the dollars a million calls that a millisecond saved may cost. It prices an hour of
	// users' waiting at 14 cents, so that only a change that spends a lot for very little is stopped.
	costOfAMillisecond = 0.04
	// nearlyBest is how far behind the best wait and cost a set-up may be, and still be taken for its CPU. It is
	// half the usual margin, so that it never gives up a gain that counts.
	nearlyBest = DefaultMargin / 2
	// sameCPU is how far apart two figures for server CPU are when nothing but noise parts them.
	sameCPU = 0.03

	secondsPerMonth = 30 * 24 * 3600
	// rounding keeps a figure that is just on a limit from falling under it.
	rounding = 1e-9
)

// effort is how much work a change is.
type effort int

const (
	nothing effort = iota
	aSetting
	aLibrary
	aFormat
	// aTransport is a migration that also changes every call.
	aTransport
)

// floors holds the least saving that repays each effort: an hour's work, a day's or some weeks', within a year or two.
var floors = [...]struct{ waitMS, monthlyCost float64 }{
	nothing:    {5, 5},
	aSetting:   {5, 5},
	aLibrary:   {10, 20},
	aFormat:    {20, 100},
	aTransport: {20, 100},
}

// rules say when one candidate is worth having over another. They name no remedy.
type rules struct {
	*field
	// traffic is that of the endpoints that were measured.
	traffic float64
	// strictness scales the margin and the floors, to see how close a call is.
	strictness float64
}

func (r rules) waitCounts() bool { return r.Goal != results.GoalCost }
func (r rules) costCounts() bool { return r.Goal != results.GoalWait }

// beats reports whether the challenger wins by enough to repay an effort, and does no harm.
func (r rules) beats(challenger, rival *candidate, e effort) bool {
	return r.wins(challenger, rival, e) && !r.harms(challenger, rival)
}

// wins reports a gain in cost, in the wait or in one endpoint's wait.
func (r rules) wins(challenger, rival *candidate, e effort) bool {
	// With no traffic the floor is infinite.
	costFloor := floors[e].monthlyCost / (r.traffic * secondsPerMonth / 1e6)
	if r.costCounts() && r.clears(challenger.cost, rival.cost, costFloor) {
		return true
	}
	return r.waitCounts() && (r.clears(challenger.waitMS, rival.waitMS, floors[e].waitMS) || r.fasterEndpoint(challenger, rival, e) >= 0)
}

// fasterEndpoint returns the first endpoint whose wait alone is a win, or -1.
func (r rules) fasterEndpoint(challenger, rival *candidate, e effort) int {
	for i := range r.Endpoints {
		if r.clears(r.endpointWait(challenger, i), r.endpointWait(rival, i), floors[e].waitMS) {
			return i
		}
	}
	return -1
}

// clears reports whether a figure is lower than another by the margin, the floor and the noise.
func (r rules) clears(own, other figure, floor float64) bool {
	return own.gainOver(other) >= r.strictness*r.Margin-rounding && own.below(other, r.strictness*floor)
}

// harms reports a loss that no gain makes up for. Noise doesn't excuse it. With one goal, nothing else counts.
func (r rules) harms(challenger, rival *candidate) bool {
	for i, p := range challenger.parts {
		if r.waitCounts() && p.waitMS.value > rival.parts[i].waitMS.value+worseWaitMS {
			return true
		}
	}
	allowed := costOfAMillisecond * max(0, rival.waitMS.value-challenger.waitMS.value)
	return r.costCounts() && challenger.cost.value > rival.cost.value+allowed+rounding
}

// earns reports whether a candidate beats today, and each of its changes beats the same set-up without it.
func (r rules) earns(c *candidate) bool {
	if !r.beats(c, r.all[0], c.effort()) {
		return false
	}
	return !slices.ContainsFunc(c.changes, func(change *change) bool {
		less := r.without(c, change)
		return less != nil && !r.beats(c, less, change.effort)
	})
}

// choose returns the advice among some candidates, and all of them that pass. It goes from the least effort to
// the most. Each must beat the advice so far, and the best that less effort can do, advised or not.
func (r rules) choose(candidates []*candidate) (advised *candidate, passing []*candidate) {
	advised = r.all[0]
	for e := aSetting; e <= aTransport; e++ {
		best := r.best(lists.Keep(candidates, func(c *candidate) bool { return c.effort() < e && !r.harms(c, r.all[0]) }))
		passed := lists.Keep(candidates, func(c *candidate) bool {
			return c.effort() == e && r.beats(c, advised, e) && (e == aSetting || r.beats(c, best, e)) && r.earns(c)
		})
		passing = append(passing, passed...)
		advised = cmp.Or(r.bestUnbeaten(passed, passing), advised)
	}
	return advised, passing
}

// bestUnbeaten returns the best of some candidates that no rival beats, or nil. Small losses can add up until
// candidates of one effort beat each other in a ring, and then it is the best of them.
func (r rules) bestUnbeaten(candidates, rivals []*candidate) *candidate {
	var ringed *candidate
	for left := slices.Clone(candidates); len(left) > 0; {
		best := r.best(left)
		winners := lists.Keep(rivals, func(rival *candidate) bool { return r.beats(rival, best, rival.effort()) })
		if len(winners) == 0 {
			return best
		}
		if !slices.ContainsFunc(winners, func(winner *candidate) bool { return winner.effort() < best.effort() }) {
			ringed = cmp.Or(ringed, best)
		}
		left = slices.DeleteFunc(left, func(c *candidate) bool { return c == best })
	}
	return ringed
}

// best spends CPU last: of the candidates that are nearly the best in both wait and cost, it returns the one with
// the least server CPU, and then the fewest changes. Where none is, it returns the least wait times cost.
func (r rules) best(candidates []*candidate) *candidate {
	leastWait, leastCost := math.Inf(1), math.Inf(1)
	for _, c := range candidates {
		leastWait, leastCost = min(leastWait, c.waitMS.value), min(leastCost, c.cost.value)
	}
	near := lists.Keep(candidates, func(c *candidate) bool {
		return (!r.waitCounts() || c.waitMS.value <= (1+nearlyBest)*leastWait) && (!r.costCounts() || c.cost.value <= (1+nearlyBest)*leastCost)
	})
	if len(near) == 0 {
		return r.lowest(candidates)
	}
	leastCPU := slices.MinFunc(near, func(a, b *candidate) int { return cmp.Compare(a.cpuUS.value, b.cpuUS.value) }).cpuUS.value
	frugal := lists.Keep(near, func(c *candidate) bool { return c.cpuUS.value <= (1+sameCPU)*leastCPU })
	return slices.MinFunc(frugal, func(a, b *candidate) int { return len(a.changes) - len(b.changes) })
}

// lowest returns the candidate with the least product of the figures that count.
func (r rules) lowest(candidates []*candidate) *candidate {
	score := func(c *candidate) float64 {
		product := 1.0
		if r.waitCounts() {
			product *= c.waitMS.value + rounding
		}
		if r.costCounts() {
			product *= c.cost.value + rounding
		}
		return product
	}
	return slices.MinFunc(candidates, func(a, b *candidate) int { return cmp.Compare(score(a), score(b)) })
}
