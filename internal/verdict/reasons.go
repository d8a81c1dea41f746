package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// reasons say what the other steps would bring, and what would change the answer.
func (d *decision) reasons() []string {
	return slices.Concat(d.otherSteps(), d.whereTheGainIs(), d.atTraffic(), d.withGeneratedTypes(), d.pageWeight(), d.otherConnections())
}

func (d *decision) otherSteps() (sentences []string) {
	// People came to ask about migrating, so that comes first.
	for _, e := range []effort{migrating, movingToGRPC, switching, compressing} {
		rival := d.rival(e)
		switch {
		case rival == nil || e == d.advised.effort:
		case e < d.advised.effort && max(rival.wait.gainOver(d.today.wait), rival.cost.gainOver(d.today.cost)) < d.margin:
		case e < d.advised.effort:
			o := d.outcomeOf(rival, everyone, everyone)
			sentences = append(sentences, fmt.Sprintf("With less effort, %s gets to %s and %s per million.",
				d.name(rival, d.today), units.Milliseconds(o.WaitMS), units.Dollars(o.CostPerMillion)))
		default:
			name := d.name(rival, d.advised)
			if e == switching {
				name = "Putting " + name
			} else if d.advised != d.today && rival.Coding == d.advised.Coding {
				name += " on top"
			}
			sentences = append(sentences, fmt.Sprintf("%s would %s%s.", name, d.difference(rival), d.estimated(rival)))
		}
	}
	return sentences
}

// difference words a candidate's wait and cost against the advised one's.
func (d *decision) difference(c *candidate) string {
	part := func(own, advised figure, what string) (verb, amount string) {
		switch gain := own.gainOver(advised); {
		case math.Abs(gain) < noticeable:
			return "leave", "the " + what + " as it is"
		case gain > 0:
			return "save", units.Percent(gain) + " of the " + what
		default:
			return "add", units.Percent(-gain) + " to the " + what
		}
	}
	waitVerb, wait := part(c.wait, d.advised.wait, "wait")
	costVerb, cost := part(c.cost, d.advised.cost, "cost")
	if costVerb != waitVerb {
		cost = costVerb + " " + cost
	}
	text := waitVerb + " " + wait + " and " + cost
	if waitVerb == "leave" && costVerb == "leave" {
		text = "change neither the wait nor the cost"
	}
	// A large share of a small figure needs the figure beside it.
	if saved := d.advised.wait.value - c.wait.value; c.wait.gainOver(d.advised.wait) >= d.margin && saved < efforts[c.effort].waitMS {
		text += ", but only " + units.Milliseconds(saved) + " a call"
	}
	if saved := monthly(d.advised.cost.value-c.cost.value, d.traffic); c.cost.gainOver(d.advised.cost) >= d.margin && saved > 0 {
		text += fmt.Sprintf(" (%s a month)", units.Dollars(saved))
	}
	return text
}

func (d *decision) estimated(c *candidate) string {
	if !c.measured() && d.today.measured() {
		return ", by estimate"
	}
	return ""
}

func monthly(perMillion, traffic float64) float64 {
	return perMillion * traffic * secondsPerMonth / 1e6
}

func (d *decision) whereTheGainIs() []string {
	if len(d.endpoints) == 1 || d.advised == d.today {
		return nil
	}
	var names, carrying []string
	covered := 0.0
	ranked := d.rankEndpoints()
	for _, endpoint := range ranked {
		if covered < worthShare-rounding {
			covered, carrying = covered+*endpoint.Share, append(carrying, endpoint.Name)
		}
		names = append(names, endpoint.Name)
	}
	count := func(names []string) int { return len(slices.Compact(slices.Sorted(slices.Values(names)))) }
	verb, top := "carry", ranked[0]
	if count(carrying) == 1 {
		verb = "carries"
	}
	return []string{fmt.Sprintf("%d of %s %s %s of the gain. On %s, the wait goes from %s to %s.", count(carrying),
		units.Plural(count(names), "endpoint"), verb, units.Percent(covered), top.Name, units.Milliseconds(top.Today.WaitMS), units.Milliseconds(top.Advised.WaitMS))}
}

// atTraffic says what the advice saves a month, and from what traffic a further step pays.
func (d *decision) atTraffic() (sentences []string) {
	if saved := monthly(d.today.cost.value-d.advised.cost.value, d.traffic); saved != 0 {
		verb := "saves"
		if saved < 0 {
			verb = "costs"
		}
		sentences = append(sentences, fmt.Sprintf("At %s requests/s the change %s %s a month.", units.Number(d.traffic), verb, units.Dollars(math.Abs(saved))))
	}
	const fewest, most, step = 0.1, 1e6, 1.1
	busier := d.rules
	for busier.traffic = max(fewest, d.traffic); d.goal != results.GoalWait && busier.traffic <= most; busier.traffic *= step {
		if next := busier.choose(d.allowed); next.effort > d.advised.effort {
			return append(sentences, fmt.Sprintf("From about %s requests/s, %s would save enough to be worth the work%s.",
				units.Number(units.Round(busier.traffic, 2)), d.name(next, d.advised), d.estimated(next)))
		}
	}
	if d.traffic == 0 && d.goal != results.GoalWait && d.advised.effort < migrating {
		sentences = append(sentences, "No further step saves enough money to be worth the work, at any traffic.")
	}
	return sentences
}

// withGeneratedTypes shows a server's CPU without the building of the library's values, where that was measured too.
func (d *decision) withGeneratedTypes() []string {
	for _, generated := range d.results.Loads {
		plain, found := d.loads[Case{Payload: generated.Payload, Setup: generated.Setup()}]
		if found && generated.Objects == results.Generated && plain.Objects == results.Plain && generated.ServerCPUUS < (1-d.margin)*plain.ServerCPUUS {
			return []string{fmt.Sprintf("%s's server CPU of %s, with %s, counts converting your own objects. A server that works on the generated types would spend %s.",
				formatName(plain.Format), units.Microseconds(plain.ServerCPUUS), plain.Library, units.Microseconds(generated.ServerCPUUS))}
		}
	}
	return nil
}

// pageWeight says when a library's download has paid for itself in a browser.
func (d *decision) pageWeight() (sentences []string) {
	c := d.advised
	if c.effort < migrating {
		c = cmp.Or(d.rival(migrating), c)
	}
	without := d.today
	if rival := d.rival(compressing); rival != nil && rival.Coding == c.Coding {
		without = rival
	}
	for j, client := range d.Clients {
		with := d.outcomeOf(c, everyone, j)
		weigh := func(library string) int {
			bundle, _ := first(d.results.Bundles, func(b results.Bundle) bool { return b.Language == client.Name && b.Library == library })
			return bundle.GzipBytes
		}
		added, kbps := float64(weigh(with.ClientLibrary)-weigh(client.Library)), c.parts[0][j].row.Link.DownKbps
		if added <= 0 || kbps == 0 {
			continue
		}
		payback := "never pays for itself, since it shortens no wait"
		if saved := d.outcomeOf(without, everyone, j).WaitMS - with.WaitMS; saved > 0 {
			payback = "has paid for itself by reply " + units.Count(int(math.Ceil(8*added/kbps/saved)))
		}
		sentences = append(sentences, fmt.Sprintf("%s adds %s to the page, gzipped. That download %s.", with.ClientLibrary, units.Bytes(added), payback))
	}
	return sentences
}

// otherConnections weighs the candidates again on a connection that has been idle, and on a new one.
func (d *decision) otherConnections() (sentences []string) {
	for _, way := range []struct {
		words, connection string
		idle              bool
	}{{"After a pause, when TCP starts slowly again", "warm", true}, {"On a new connection", "cold", false}} {
		other := decide(d.results, way.connection, way.idle)
		if other == nil {
			continue
		}
		wait := other.outcomeOf(other.advised, everyone, everyone).WaitMS
		switch usual := d.outcomeOf(d.advised, everyone, everyone).WaitMS; {
		case other.advised.effort != d.advised.effort:
			sentences = append(sentences, fmt.Sprintf("%s, the advice would be %s.", way.words, other.name(other.advised, other.today)))
		case way.idle && wait > usual*(1+d.margin):
			sentences = append(sentences, fmt.Sprintf("%s, expect about %s in place of %s. The advice holds.",
				way.words, units.Milliseconds(wait), units.Milliseconds(usual)))
		}
	}
	return sentences
}
