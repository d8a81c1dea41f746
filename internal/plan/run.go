package plan

import (
	"cmp"
	"reflect"
	"slices"

	"whichwire/internal/advice"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/stage/load"
	"whichwire/internal/workload"
)

// Situation is what `run` is told. What it leaves out is observed in the workload, or else assumed.
type Situation struct {
	// Server and Proxy are nil where they weren't given. NoProxy says that there is none, whatever the replies show.
	Server, Proxy *stack.Hop
	NoProxy       bool
	// ClientsGiven, TrafficGiven and NetworkGiven are false where those are the defaults.
	ClientsGiven, TrafficGiven, NetworkGiven bool
	Baseline                                 Baseline
	Terms                                    advice.Terms
	Network                                  Network

	// Languages have their codecs timed, whether or not the advice needs that.
	Languages []string
	Pressure  Pressure
	// Tell shows the user a line at once.
	Tell func(string)
}

// Answer is what Run adds to the rows.
type Answer struct {
	// Question and Decision are nil where the run ended before they were settled.
	Question *results.Question
	Decision *advice.Decision
}

// Fill puts the answer into results. verify is the command that checks the advice on the user's server.
func (a Answer) Fill(r *results.Results, w *workload.Workload, verify string) {
	if r.Question = a.Question; a.Decision == nil {
		return
	}
	r.Recommendation = a.Decision.Recommend(r.Workload, verify)
	if len(w.Endpoints) > 0 {
		r.Endpoints = append(a.Decision.Ranked(), w.Unjudged...)
	}
}

// Run finds what runs today, gives a first estimate, and then measures what could change it.
func (p *Plan) Run(s Situation) (answer Answer, err error) {
	p.advising = true
	err = p.inOrder(func() error {
		asked, err := p.askedLoad(s.Pressure)
		if err != nil {
			return err
		}
		today, err := p.findToday(s, asked)
		if err != nil {
			return err
		}
		if err := p.estimate(today.withUsualLibraries(), s.Tell); err != nil {
			return err
		}
		r, err := p.buildRig(today, s)
		if err != nil {
			return err
		}
		answer.Question = r.question()
		if answer.Decision, err = r.settle(); err != nil || answer.Decision == nil {
			return err
		}
		p.Rows.Sizes = answer.Decision.Sizes()
		return p.inOrder(func() error { return r.otherPayloads(answer.Decision) }, func() error { return r.driveAsked(asked, answer.Decision) })
	})
	if err == nil && answer.Decision == nil {
		p.warn("no-recommendation", "There is no recommendation, since what you run today couldn't be measured. See the skipped and failed rows.")
	}
	return answer, err
}

// askedLoad returns the load that the user's flags describe, if any. It finds a wrong scenario now, and not
// after the other stages.
func (p *Plan) askedLoad(pressure Pressure) ([]load.Setting, error) {
	settings, err := p.checkedSettings(pressure)
	if len(pressure.Demand.Scenarios) == 0 && pressure.Options.CapacityP99 == 0 && reflect.ValueOf(pressure.Demand.Overrides).IsZero() {
		return nil, err
	}
	return settings, err
}

// estimate needs no compiler: sizes and the link's model are enough for it.
func (p *Plan) estimate(today *advice.Today, tell func(string)) error {
	decision, err := p.decide(today, advice.Estimate)
	if decision != nil {
		tell("First estimate: " + decision.Summary() + " Measuring to confirm it.")
	}
	return err
}

// decide sizes what the decision needs, and makes it. Today's format is sized in every coding on offer, and the
// other formats only in those that turn out to matter.
func (p *Plan) decide(today *advice.Today, decide func(*advice.Today, results.Rows) *advice.Decision) (*advice.Decision, error) {
	codings := slices.Concat([]results.Coding{results.Uncompressed}, today.Codings())
	if _, err := p.sizeNew(today, []string{today.Format}, codings); err != nil {
		return nil, err
	}
	decision := decide(today, p.evidence())
	if decision == nil {
		return nil, nil
	}
	if !p.common.Effort.Everything {
		codings = append(decision.Codings(), results.Uncompressed)
	}
	var others []string
	for _, f := range p.filters.formats() {
		others = append(others, f.Name)
	}
	added, err := p.sizeNew(today, others, codings)
	if added && err == nil {
		decision = decide(today, p.evidence())
	}
	return decision, cmp.Or(err, p.ctx.Err())
}

// evidence is the rows so far, with what was noticed in reading the input.
func (p *Plan) evidence() results.Rows {
	rows := p.Rows
	rows.Warnings = slices.Concat(p.workload.Warnings, rows.Warnings)
	return rows
}
