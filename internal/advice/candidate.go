package advice

import (
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// candidate is today with some changes made.
type candidate struct {
	changes []*change
	// parts has one for each call.
	parts []*part
	total
	// next leads to the candidate with one more change, of those that come after its own.
	next map[*change]*candidate
}

// total is the mean over some calls. The same total is judged and shown.
type total struct {
	waitMS, cpuUS, cost figure
	bytes, headerBytes  float64
	whole, free         bool
}

func (c *candidate) effort() (most effort) {
	for _, change := range c.changes {
		most = max(most, change.effort)
	}
	return most
}

func (c *candidate) hole() string {
	holed, _ := lists.First(c.changes, func(change *change) bool { return change.hole != "" })
	if holed == nil {
		return ""
	}
	return holed.hole
}

// field is every candidate.
type field struct {
	*ledger
	calls []call
	// changes are those that the remedies propose, in order.
	changes []*change
	// all starts with today. No candidate has two changes that are alternatives.
	all []*candidate
	// known saves working out the same settings for a call twice.
	known []map[settings]*part
}

// newField returns nil where today has no figures.
func newField(l *ledger) *field {
	f := &field{ledger: l, calls: l.calls()}
	for _, propose := range remedies {
		f.changes = append(f.changes, propose(l)...)
	}
	var now []settings
	for _, c := range f.calls {
		now, f.known = append(now, l.now(c)), append(f.known, map[settings]*part{})
	}
	if today := f.extend(nil, now, f.changes); today.parts == nil {
		return nil
	}
	return f
}

// extend adds the candidate with these changes, and each that has some of the later ones too.
func (f *field) extend(changes []*change, current []settings, later []*change) *candidate {
	c := &candidate{changes: changes, parts: f.partsOf(current), next: map[*change]*candidate{}}
	if c.parts != nil {
		c.total = f.sum(c, everyCall)
		f.all = append(f.all, c)
	}
	for i, added := range later {
		if !slices.ContainsFunc(changes, added.clashes) {
			c.next[added] = f.extend(append(slices.Clip(changes), added), f.applied(added, current), later[i+1:])
		}
	}
	return c
}

func (f *field) applied(change *change, before []settings) []settings {
	after := make([]settings, len(before))
	for i, c := range f.calls {
		after[i] = change.apply(c, before[i])
	}
	return after
}

// partsOf returns nil where any call has no figures.
func (f *field) partsOf(current []settings) []*part {
	parts := make([]*part, len(current))
	for i, s := range current {
		p, known := f.known[i][s]
		if !known {
			p = f.partOf(f.calls[i], s)
			f.known[i][s] = p
		}
		if parts[i] = p; p == nil {
			return nil
		}
	}
	return parts
}

// with returns the candidate that has just these changes, which are in order. It is nil where that has no figures.
func (f *field) with(changes []*change) *candidate {
	c := f.all[0]
	for _, change := range changes {
		c = c.next[change]
	}
	if c.parts == nil {
		return nil
	}
	return c
}

func (f *field) without(c *candidate, left *change) *candidate {
	return f.with(lists.Keep(c.changes, func(change *change) bool { return change != left }))
}

// onTop returns a candidate with one more change, in place of any alternative to it.
func (f *field) onTop(c *candidate, added *change) *candidate {
	return f.with(lists.Keep(f.changes, func(change *change) bool {
		return change == added || slices.Contains(c.changes, change) && !change.clashes(added)
	}))
}

// settingsOf returns how a candidate sets one call.
func (f *field) settingsOf(c *candidate, one call) settings {
	s := f.now(one)
	for _, change := range c.changes {
		s = change.apply(one, s)
	}
	return s
}

// sum returns the mean over the calls that count. A call with a body each way waits twice, but is paid for once.
func (f *field) sum(c *candidate, counts func(call) bool) total {
	t := total{whole: true}
	var replies, uploads, sent float64
	for i, one := range f.calls {
		if !counts(one) {
			continue
		}
		p, weight := c.parts[i], one.Weight*one.client.Share
		t.waitMS, t.cpuUS = t.waitMS.plus(p.waitMS.times(weight)), t.cpuUS.plus(p.cpuUS.times(weight))
		t.bytes, t.headerBytes = t.bytes+weight*p.bytes, t.headerBytes+weight*p.headerBytes
		t.whole, t.free = t.whole && p.whole, t.free || p.free
		if one.uploads() {
			uploads += weight
		} else {
			replies, sent = replies+weight, sent+weight*(p.bytes+p.headerBytes)
		}
	}
	calls := max(replies, uploads)
	t.waitMS, t.cpuUS = t.waitMS.times(1/(replies+uploads)), t.cpuUS.times(1/calls)
	t.bytes, t.headerBytes = t.bytes/calls, t.headerBytes/calls
	// A million calls of a microsecond are one second, and of a byte one megabyte.
	t.cost = t.cpuUS.times(f.PriceCPU / 3600).plus(exact(sent / calls * f.PriceEgress / 1000))
	return t
}

// endpointWait is the mean over the clients.
func (f *field) endpointWait(c *candidate, endpoint int) (wait figure) {
	for j, client := range f.Clients {
		wait = wait.plus(c.parts[endpoint*len(f.Clients)+j].waitMS.times(client.Share))
	}
	return wait
}

// outcome shows the total of the calls that count, under the set-up of the first that has the candidate's format.
func (f *field) outcome(c *candidate, counts func(call) bool) results.Outcome {
	t := f.sum(c, counts)
	o := results.Outcome{
		WaitMS: t.waitMS.value, ServerCPUUS: t.cpuUS.value, Capacity: 1e6 / t.cpuUS.value, CostPerMillion: t.cost.value,
		Bytes: int(math.Round(t.bytes)), HeaderBytes: int(math.Round(t.headerBytes)), Estimated: !t.whole,
	}
	for i, one := range f.calls {
		setup := c.parts[i].cases[0].Setup
		if counts(one) && (o.Format == "" || o.Format == f.Format && setup.Format != f.Format) {
			o.Setup = setup
		}
	}
	return o
}

func everyCall(call) bool { return true }
