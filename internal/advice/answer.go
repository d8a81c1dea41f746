package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// Recommend words the decision. verify is the command that checks the changes.
func (d *Decision) Recommend(w results.Workload, verify string) *results.Recommendation {
	reply, _ := lists.First(d.calls, func(c call) bool { return !c.uploads() })
	heaviest := d.settingsOf(d.advised, cmp.Or(reply, d.calls[0]))
	r := &results.Recommendation{
		Advice: results.Stay, Text: d.text(), Label: "advised", Work: "None.", Codings: heaviest.offered(), MinBytes: heaviest.minBytes,
		Today: d.overall(d.today), Advised: d.overall(d.advised), Declined: d.declined(),
		Reasons: d.reasons(), Notes: d.notes(), Confidence: d.confidence(), Caveats: d.caveats(w),
	}
	r.Setup = r.Advised.Setup
	var work []string
	for i, change := range d.advised.changes {
		shown := change.shown()
		shown.Steps = change.steps(heaviest)
		if soFar := d.with(d.advised.changes[:i+1]); soFar != nil {
			shown.Outcome = d.overall(soFar)
		}
		r.Changes, work = append(r.Changes, shown), append(work, change.work)
		r.Advice, r.Work = change.kind, sentence(list(lists.Unique(work)))
		for _, step := range shown.Steps {
			r.NextSteps = append(r.NextSteps, strings.TrimSpace(strings.Join(lists.Unique([]string{step.Text, step.Install, step.Code}), "\n")))
		}
	}
	if len(r.Changes) > 0 {
		r.Verify, r.NextSteps = verify, append(r.NextSteps, "Check it on your server, with its address in place of URL.\n"+verify)
	}
	for i := range d.Clients {
		client := &d.Clients[i]
		own := func(c call) bool { return c.client == client }
		r.Clients = append(r.Clients, results.ClientAdvice{
			Client: client.Kind.Name, Share: client.Share, Today: d.outcome(d.today, own), Advised: d.outcome(d.advised, own),
		})
	}
	return r
}

// overall is a candidate's outcome for the whole API.
func (d *Decision) overall(c *candidate) results.Outcome {
	o := d.outcome(c, everyCall)
	o.CostPerMonth = d.monthly(c)
	return o
}

func (c *change) shown() results.Change {
	return results.Change{Kind: c.kind, Where: c.where, Endpoints: c.endpoints, Text: c.text, Work: c.work, Risks: c.risks}
}

// Summary is the answer in one line.
func (d *Decision) Summary() string {
	if d.advised == d.today {
		return d.text()
	}
	return fmt.Sprintf("%s The wait would go from about %s to %s, and the size from %s to %s.", d.text(),
		units.Milliseconds(d.today.waitMS.value), units.Milliseconds(d.advised.waitMS.value), units.Bytes(d.today.bytes), units.Bytes(d.advised.bytes))
}

// text is the answer: what to do, and then whether to migrate.
func (d *Decision) text() string {
	var actions []string
	for _, change := range d.advised.changes {
		actions = append(actions, change.action)
	}
	text := sentence(cmp.Or(list(lists.Unique(actions)), "stay as you are"))
	cantJudge := func(what, hole string) string {
		return fmt.Sprintf("%s %s can't be judged, since %s wasn't measured.", text, what, hole)
	}
	protobuf := formatName(format.Protobuf)
	switch {
	case d.advised.effort() >= aFormat:
		return text
	case slices.Contains(d.Holes, Compression):
		return cantJudge("A migration", Compression)
	case d.Format != format.Protobuf && !slices.ContainsFunc(d.all, func(c *candidate) bool { return c.has(protobuf) }):
		return cantJudge("A migration", protobuf)
	case len(d.unjudged) == 0:
		return text + " Don't migrate."
	case d.isUnjudged(protobuf):
		return cantJudge("A migration", d.unjudged[0].hole)
	}
	text += " Protobuf isn't worth it."
	return cantJudge(d.unjudged[0].topic, d.unjudged[0].hole)
}

// Compression is the hole where no coding is weighed. Sizes and times with it can't be guessed from those without.
const Compression = "compression"

func (c *candidate) has(topic string) bool {
	return slices.ContainsFunc(c.changes, func(change *change) bool { return change.topic == topic })
}

// noticeable is the least difference that is worth a figure.
const noticeable = 0.01

// declined lists the further steps, but for those that would gain nothing and that nobody came to ask about.
func (d *Decision) declined() (steps []results.Change) {
	for change, c := range d.furtherSteps() {
		gain := max(c.waitMS.gainOver(d.advised.waitMS), c.cost.gainOver(d.advised.cost))
		if change.effort != aFormat && gain < noticeable {
			continue
		}
		shown := change.shown()
		shown.Text, shown.Outcome = sentence(change.action), d.overall(c)
		subject := change.topic
		if c.free && change.kind == results.SwitchLibrary {
			shown.Text = sentence("use " + change.topic)
		}
		if c.free {
			subject = "even if it took no time to encode and decode, " + subject
		} else if change.kind == results.Compress {
			subject, shown.Text = "at best, "+subject, change.text
		}
		shown.Why = sentence(subject + " would " + d.difference(c) + d.shortfall(change, c))
		steps = append(steps, shown)
	}
	return steps
}

// difference words a candidate's wait and cost against the advised one's.
func (d *Decision) difference(c *candidate) string {
	change := func(own, advised figure, what, amount string) string {
		switch gain := own.gainOver(advised); {
		case math.Abs(gain) < noticeable:
			return "leave the " + what + " as it is"
		case gain > 0:
			return fmt.Sprintf("cut the %s by %s (%s)", what, units.Percent(gain), amount)
		default:
			return fmt.Sprintf("add %s to the %s (%s)", units.Percent(-gain), what, amount)
		}
	}
	wait := units.Milliseconds(math.Abs(d.advised.waitMS.value - c.waitMS.value))
	cost := units.Dollars(math.Abs(d.monthly(d.advised)-d.monthly(c))) + " a month"
	return change(c.waitMS, d.advised.waitMS, "wait", wait) + " and " + change(c.cost, d.advised.cost, "cost", cost)
}

// shortfall says why a step isn't advised, where its figures don't.
func (d *Decision) shortfall(change *change, c *candidate) string {
	wait, cost := c.waitMS.gainOver(d.advised.waitMS), c.cost.gainOver(d.advised.cost)
	switch {
	case d.isUnjudged(change.topic) || change.hole == Compression:
		return ", but " + change.hole + " wasn't measured"
	case wait+cost < noticeable:
		return ""
	case !d.wins(c, d.advised, change.effort):
		return ", which isn't worth the work"
	case d.harms(c, d.advised):
		return ", but some call would get slower, or the cost would rise too far"
	}
	return ", but a smaller change gets nearly as much"
}

// monthly is a candidate's cost for a month of the traffic.
func (d *Decision) monthly(c *candidate) float64 {
	return c.cost.value * d.traffic * secondsPerMonth / 1e6
}

// confidence says whether rules a little looser or stricter would answer otherwise, and what was measured.
func (d *Decision) confidence() string {
	// A third is well past what another run would move the gains by.
	const leeway = 1.33
	text := "The call is clear: stricter or looser rules give the same advice."
	for _, strictness := range []float64{leeway, 1 / leeway} {
		other := d.rules
		other.strictness = strictness
		if rival, _ := other.choose(d.judged()); rival != d.advised {
			text = "It is a close call with " + d.contrast(rival) + ", so confirm it with --thorough."
		}
	}
	if d.noisy() {
		text = "The machine was noisy, which can hide a real gain, so confirm this on an idle one."
	}
	whole := 0
	for i := range d.Endpoints {
		own := func(c call) bool { return c.Endpoint == &d.Endpoints[i] }
		if d.sum(d.today, own).whole && d.sum(d.advised, own).whole {
			whole++
		}
	}
	switch {
	case whole == 0:
		return text + " Part of each figure is estimated; see the caveats."
	case whole < len(d.Endpoints):
		return text + fmt.Sprintf(" The heaviest %d of the %d replies and uploads were measured whole, and the rest are estimated.", whole, len(d.Endpoints))
	}
	return text + " The figures were measured whole, over the network and under load."
}

// judged are the candidates whose libraries have been timed.
func (d *Decision) judged() []*candidate {
	return lists.Keep(d.allowed, func(c *candidate) bool { return !c.free || c == d.advised })
}

// contrast names what a rival has that the advice hasn't, or else what it leaves out.
func (d *Decision) contrast(rival *candidate) string {
	only := func(own, other *candidate) (topics []string) {
		for _, change := range own.changes {
			if !slices.Contains(other.changes, change) {
				topics = append(topics, change.topic)
			}
		}
		return topics
	}
	added, dropped := only(rival, d.advised), only(d.advised, rival)
	further := lists.Keep(added, func(topic string) bool { return !slices.Contains(dropped, topic) })
	lacking := lists.Keep(dropped, func(topic string) bool { return !slices.Contains(added, topic) })
	switch {
	case len(further) > 0:
		return list(further)
	case len(lacking) > 0:
		return "leaving out " + list(lacking)
	}
	return "other settings for " + list(added)
}

// Ranked returns each endpoint with its own figures, the one that gains the most first.
func (d *Decision) Ranked() (ranked []results.Endpoint) {
	var gains []float64
	var all float64
	for i := range d.Endpoints {
		e := &d.Endpoints[i]
		own := func(c call) bool { return c.Endpoint == e }
		row := e.Endpoint
		row.Today, row.Advised = new(d.outcome(d.today, own)), new(d.outcome(d.advised, own))
		row.Advice, row.Format = d.adviceFor(i), row.Advised.Format
		// Wait and cost count alike, each as a share of the whole API's.
		gain := (row.Today.WaitMS-row.Advised.WaitMS)/(d.today.waitMS.value+rounding) + (row.Today.CostPerMillion-row.Advised.CostPerMillion)/(d.today.cost.value+rounding)
		ranked, gains = append(ranked, row), append(gains, e.Weight*max(0, gain))
		all += gains[i]
	}
	for i := range ranked {
		ranked[i].Share = new(gains[i] / cmp.Or(all, 1))
	}
	slices.SortStableFunc(ranked, func(a, b results.Endpoint) int { return cmp.Compare(*b.Share, *a.Share) })
	return ranked
}

// adviceFor returns the kind of the costliest change that alters an endpoint.
func (d *Decision) adviceFor(endpoint int) string {
	from, to := endpoint*len(d.Clients), (endpoint+1)*len(d.Clients)
	kind := results.Stay
	for _, change := range d.advised.changes {
		less := d.without(d.advised, change)
		if less == nil || !slices.EqualFunc(less.parts[from:to], d.advised.parts[from:to], func(a, b *part) bool { return slices.Equal(a.cases, b.cases) }) {
			kind = change.kind
		}
	}
	return kind
}

// Sizes returns the size rows as they were judged.
func (d *Decision) Sizes() []results.Size {
	sizes := slices.Clone(d.rows.Sizes)
	for i, row := range sizes {
		sizes[i].Bytes = int(math.Round(d.sizes[bodyOfSize(row)]))
	}
	return sizes
}
