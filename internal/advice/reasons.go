package advice

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// reasons say what the advice does to the bill and the servers, and what would change it.
func (d *Decision) reasons() []string {
	return slices.Concat(d.moneyAndCores(), d.endpointWin(), d.afterAPause(), d.atMoreTraffic(), d.pageWeight())
}

func (d *Decision) moneyAndCores() []string {
	if d.advised == d.today || d.traffic == 0 {
		return nil
	}
	saved, verb := d.monthly(d.today)-d.monthly(d.advised), "saves"
	if saved < 0 {
		verb = "costs"
	}
	cores := func(c *candidate) string { return units.Number(units.Round(c.cpuUS.value*d.traffic/1e6, 2)) }
	capacity := func(c *candidate) string { return units.Number(units.Round(1e6/c.cpuUS.value, 3)) }
	return []string{fmt.Sprintf("At %s requests a second this %s %s a month. One core's capacity goes from %s to %s requests a second, so that traffic needs %s cores in place of %s.",
		units.Number(d.traffic), verb, units.Dollars(math.Abs(saved)), capacity(d.today), capacity(d.advised), cores(d.advised), cores(d.today))}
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
	return unique(sentences)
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

// pageWeight says what a new library adds to a browser's download: the advised one, or else Protobuf's.
func (d *Decision) pageWeight() (sentences []string) {
	c := d.advised
	for change, further := range d.furtherSteps() {
		if change.topic == formatName(format.Protobuf) && d.advised.effort() < aFormat {
			c = further
		}
	}
	for j, client := range d.Clients {
		library := c.parts[j].cases[0].ClientLibrary
		bundle, _ := first(d.rows.Bundles, func(b results.Bundle) bool { return b.Language == client.Language && b.Library == library })
		if library != client.Library && bundle.GzipBytes > 0 {
			sentences = append(sentences, fmt.Sprintf("%s would add %s to the page, gzipped.", library, units.Bytes(float64(bundle.GzipBytes))))
		}
	}
	return unique(sentences)
}
