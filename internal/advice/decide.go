package advice

import (
	"iter"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// Decision is the advice as the rows so far have it.
type Decision struct {
	rules
	today, advised *candidate
	// allowed are the candidates that may be advised, and passing those of them that pass the rules.
	allowed, passing []*candidate
	// unjudged has a change for each format that passes, or might, but for something that wasn't measured.
	unjudged []*change
	// contending also has the candidates that pass over a hole.
	contending []*candidate
}

// Decide weighs every set of the changes that could help today. It returns nil where today has no size.
func Decide(t *Today, rows results.Rows) *Decision { return decide(newLedger(t, rows)) }

// Estimate is Decide before anything is built. It takes each library at the usual speed of its kind.
func Estimate(t *Today, rows results.Rows) *Decision {
	l := newLedger(t, rows)
	l.rough = true
	return decide(l)
}

func decide(l *ledger) *Decision {
	f := newField(l)
	if f == nil {
		return nil
	}
	d := &Decision{rules: rules{f, l.Traffic * (1 - l.Unmeasured), 1}, today: f.all[0]}
	d.allowed = lists.Keep(f.all, func(c *candidate) bool { return c.hole() == "" })
	if len(d.allowed) < len(f.all) {
		_, d.contending = d.choose(f.all)
		for _, change := range f.changes {
			passes := slices.ContainsFunc(d.contending, func(c *candidate) bool { return slices.Contains(c.changes, change) })
			if change.hole != "" && passes && !d.isUnjudged(change.topic) {
				d.unjudged = append(d.unjudged, change)
			}
		}
	}
	// Protobuf is the format that people ask about, so no other is advised over a hole in it.
	if d.isUnjudged(formatName(format.Protobuf)) {
		d.allowed = lists.Keep(d.allowed, func(c *candidate) bool { return c.effort() < aFormat })
	}
	d.advised, d.passing = d.choose(d.allowed)
	return d
}

func (d *Decision) isUnjudged(topic string) bool {
	return slices.ContainsFunc(d.unjudged, func(c *change) bool { return c.topic == topic })
}

// NeedsLibraries reports whether a library that hasn't been timed could change the advice.
func (d *Decision) NeedsLibraries() bool {
	return slices.ContainsFunc(slices.Concat(d.passing, d.contending), func(c *candidate) bool {
		return slices.ContainsFunc(c.parts, func(p *part) bool { return p.untimed })
	})
}

// Codings returns those that matter for a comparison of formats: today's, the advised ones, and the best.
func (d *Decision) Codings() (codings []results.Coding) {
	settingsOnly := lists.Keep(d.allowed, func(c *candidate) bool { return c.effort() <= aSetting })
	for _, c := range casesOf(d.today, d.advised, d.best(settingsOnly)) {
		codings = append(codings, c.Coding)
	}
	return lists.Unique(codings)
}

// Essential returns the cases that the answer shows, and that are to be measured whole on every endpoint.
func (d *Decision) Essential() []Case { return casesOf(d.today, d.advised) }

// Evidence returns the further cases that the answer rests on, for which the heaviest endpoint is enough: each
// step on the way, the advice without each change, the best of each format that passes, and Protobuf on top.
func (d *Decision) Evidence() []Case {
	var rivals []*candidate
	for i, change := range d.advised.changes {
		rivals = append(rivals, d.with(d.advised.changes[:i]), d.without(d.advised, change))
	}
	for change, best := range d.furtherSteps() {
		passes := slices.ContainsFunc(d.passing, func(c *candidate) bool { return c.has(change.topic) })
		if passes || change.effort == aTransport || change.topic == formatName(format.Protobuf) {
			rivals = append(rivals, best)
		}
	}
	return casesOf(rivals...)
}

// Everything returns the cases of every candidate.
func (d *Decision) Everything() []Case { return casesOf(d.all...) }

// casesOf leaves out those with the free codec.
func casesOf(candidates ...*candidate) (cases []Case) {
	seen := map[*part]bool{}
	for _, c := range lists.Keep(candidates, func(c *candidate) bool { return c != nil }) {
		for _, p := range c.parts {
			if !seen[p] && p.real() {
				seen[p] = true
				cases = append(cases, p.cases...)
			}
		}
	}
	return lists.Unique(cases)
}

// furtherSteps yields, for each topic that the advice leaves alone, its best change with the advice under it.
// Protobuf comes first, since people came to ask about it, and the other formats last.
func (d *Decision) furtherSteps() iter.Seq2[*change, *candidate] {
	return func(yield func(*change, *candidate) bool) {
		// gRPC is a step beyond Protobuf, and means nothing without it.
		formats := lists.Keep(d.changes, func(c *change) bool {
			return c.effort == aFormat || c.effort == aTransport && d.advised.effort() >= aFormat
		})
		others := lists.Keep(d.changes, func(c *change) bool { return c.effort < aFormat && !slices.ContainsFunc(d.advised.changes, c.clashes) })
		done := map[string]bool{}
		for _, change := range d.advised.changes {
			done[change.topic] = true
		}
		protobuf := lists.Keep(formats, func(c *change) bool { return c.topic == formatName(format.Protobuf) })
		further := lists.Unique(slices.Concat(protobuf, others, formats))
		for _, lead := range further {
			if done[lead.topic] {
				continue
			}
			done[lead.topic] = true
			if added, best := d.bestOf(lists.Keep(further, func(c *change) bool { return c.topic == lead.topic })); best != nil && !yield(added, best) {
				return
			}
		}
	}
}

// bestOf returns the one of some alternatives that does most on top of the advice. One with real libraries
// comes before one with the free codec.
func (d *Decision) bestOf(alternatives []*change) (*change, *candidate) {
	added := map[*candidate]*change{}
	var candidates []*candidate
	for _, change := range alternatives {
		if c := d.putToWork(change); c != nil {
			candidates, added[c] = append(candidates, c), change
		}
	}
	unreal := func(p *part) bool { return !p.real() }
	if named := lists.Keep(candidates, func(c *candidate) bool { return !slices.ContainsFunc(c.parts, unreal) }); len(named) > 0 {
		candidates = named
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	best := d.lowest(candidates)
	return added[best], best
}

// putToWork returns the advice with a change on top, and with the client's side of it where it does nothing alone.
func (d *Decision) putToWork(added *change) *candidate {
	alone := d.onTop(d.advised, added)
	if alone == nil || !slices.Equal(alone.parts, d.advised.parts) {
		return alone
	}
	for _, other := range d.changes[slices.Index(d.changes, added):] {
		if both := d.onTop(alone, other); other.kind == added.kind && !other.clashes(added) && both != nil && !slices.Equal(both.parts, alone.parts) {
			return both
		}
	}
	return nil
}

// Weighed is one set of changes, for checking the choice from outside.
type Weighed struct {
	// Changes has the text of each, and Effort ranks the costliest.
	Changes []string
	Effort  int
	Outcome results.Outcome
	Passes  bool
}

// Weighed returns every set of changes that could be advised.
func (d *Decision) Weighed() (all []Weighed) {
	for _, c := range d.allowed {
		w := Weighed{Effort: int(c.effort()), Outcome: d.outcome(c, everyCall), Passes: slices.Contains(d.passing, c)}
		for _, change := range c.changes {
			w.Changes = append(w.Changes, change.text)
		}
		all = append(all, w)
	}
	return all
}
