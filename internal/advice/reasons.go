package advice

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// reasons say what the advice does to the bill and the servers, and what would change it.
func (d *Decision) reasons() []string {
	return slices.Concat(d.moneyAndCores(), d.endpointWin(), d.afterAPause(), d.atMoreTraffic())
}

func (d *Decision) moneyAndCores() []string {
	if d.advised == d.today || d.traffic == 0 {
		return nil
	}
	saved, verb := d.monthly(d.today)-d.monthly(d.advised), "saves"
	if saved < 0 {
		verb = "costs"
	}
	cores := func(c *candidate) float64 { return units.Round(c.cpuUS.value*d.traffic/1e6, 2) }
	needs := fmt.Sprintf("%s cores in place of %s", units.Number(cores(d.advised)), units.Number(cores(d.today)))
	if max(cores(d.advised), cores(d.today)) < 0.1 {
		needs = "under a tenth of a core either way"
	}
	capacity := func(c *candidate) string { return units.Count(int(math.Round(1e6 / c.cpuUS.value))) }
	return []string{fmt.Sprintf("At %s requests a second this %s %s a month. One core's capacity goes from %s to %s requests a second, and that traffic needs %s.",
		units.Number(d.Traffic), verb, units.Dollars(math.Abs(saved)), capacity(d.today), capacity(d.advised), needs)}
}

// endpointWin shows the endpoint whose wait is a win, which the mean may hide.
func (d *Decision) endpointWin() (sentences []string) {
	if len(d.Endpoints) == 1 || !d.waitCounts() {
		return nil
	}
	for _, change := range d.advised.changes {
		less := d.without(d.advised, change)
		if less == nil {
			continue
		}
		if i := d.fasterEndpoint(d.advised, less, change.effort); i >= 0 {
			sentences = append(sentences, fmt.Sprintf("On %s, the wait goes from %s to %s.", d.Endpoints[i].Name,
				units.Milliseconds(d.endpointWait(d.today, i).value), units.Milliseconds(d.endpointWait(d.advised, i).value)))
		}
	}
	return lists.Unique(sentences)
}

// afterAPause shows the wait on an idle connection, where Linux starts TCP slowly again.
func (d *Decision) afterAPause() []string {
	idle := func(c *candidate) float64 {
		var added, weights float64
		for i, one := range d.calls {
			p, weight := c.parts[i], one.Weight*one.client.Share
			added += weight * (d.onTheWire(one.Endpoint, p.bytes, p.headerBytes, true) - d.onTheWire(one.Endpoint, p.bytes, p.headerBytes, false))
			weights += weight
		}
		return c.waitMS.value + added/weights
	}
	switch {
	case idle(d.advised) < (1+d.Margin)*d.advised.waitMS.value:
		return nil
	case d.advised == d.today:
		return []string{fmt.Sprintf("After a pause, TCP starts slowly again, and the wait is about %s.", units.Milliseconds(idle(d.today)))}
	}
	return []string{fmt.Sprintf("After a pause, TCP starts slowly again: expect about %s, against %s today.",
		units.Milliseconds(idle(d.advised)), units.Milliseconds(idle(d.today)))}
}

// atMoreTraffic says from what traffic a further step pays, if one that was timed ever does.
func (d *Decision) atMoreTraffic() []string {
	const mostTraffic, precision = 1e6, 1.05
	busier, judged := d.rules, d.judged()
	further := func(traffic float64) *candidate {
		busier.traffic = traffic
		if c, _ := busier.choose(judged); c.effort() > d.advised.effort() || len(c.changes) > len(d.advised.changes) {
			return c
		}
		return nil
	}
	low, high := max(d.traffic, 0.1), mostTraffic
	if !d.costCounts() || low >= high || further(high) == nil {
		return nil
	}
	for high > precision*low {
		if middle := math.Sqrt(low * high); further(middle) != nil {
			high = middle
		} else {
			low = middle
		}
	}
	return []string{fmt.Sprintf("From about %s requests a second, %s would save enough to be worth the work.",
		units.Number(units.Round(high/(1-d.Unmeasured), 2)), d.contrast(further(high)))}
}
