package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// Answer is the recommendation, arranged as a path from today.
type Answer struct {
	*results.Recommendation
	// Start is today. Path has the advised changes in order, and Beyond the ones that aren't advised.
	Start        Stop
	Path, Beyond []Stop
	// WaitTitle and CostTitle say what a stop's gauges show.
	WaitTitle, CostTitle string
	// Figures has today's beside the advised ones, and Key says how to read them.
	Figures Table
	Key     string
	// Observed, Given and Assumed each list the facts that the advice starts from.
	Observed, Given, Assumed string
}

// Stop is a change, and where it leads.
type Stop struct {
	results.Change
	// Number counts the advised changes from 1. Scope names the endpoints, where it isn't for all of them.
	Number     int
	Scope      string
	Wait, Cost Gauge
}

// Gauge is a figure, its change from the stop before, and its percentage of the largest on the path.
// It is empty for a change that couldn't be judged.
type Gauge struct {
	Text, Change string
	Bar          int
}

func (g Gauge) String() string { return g.Text + when(g.Change != "", " ("+g.Change+")") }

const estimateNote = "~ marks an estimate: added up from parts, not measured whole."

// NewAnswer returns nil where the results have no recommendation.
func NewAnswer(r *results.Results) *Answer {
	advice := r.Recommendation
	if advice == nil {
		return nil
	}
	q := cmp.Or(r.Question, &results.Question{})
	a := &Answer{
		Recommendation: advice, Key: key(r, q),
		Observed: factsFrom(q, results.Observed), Given: factsFrom(q, results.Given), Assumed: factsFrom(q, results.Assumed),
	}
	wait, cost := waitMeasure, costMeasure
	wait.name = join(" on ", wait.name, q.Network)
	measures := []measure{wait, cost, sizeMeasure, cpuMeasure, capacityMeasure}
	if advice.Today.CostPerMonth > 0 {
		cost = monthMeasure
		measures = slices.Insert(measures, 1, cost)
	}
	a.WaitTitle, a.CostTitle, a.Figures = wait.name, cost.name, todayAndAdvised(advice, measures)

	all := ledger(advice)
	stop := func(change results.Change, before results.Outcome) Stop {
		return Stop{
			Change: change, Scope: when(len(change.Endpoints) > 0, "For "+firstFew(change.Endpoints)+"."),
			Wait: wait.gauge(before, change.Outcome, all), Cost: cost.gauge(before, change.Outcome, all),
		}
	}
	a.Start = stop(results.Change{Text: "Today", Outcome: advice.Today}, results.Outcome{})
	before := advice.Today
	for i, change := range advice.Changes {
		a.Path = append(a.Path, stop(change, before))
		a.Path[i].Number, before = i+1, change.Outcome
	}
	for _, change := range advice.Declined {
		a.Beyond = append(a.Beyond, stop(change, advice.Advised))
	}
	// The first is the one that people came to ask about. Less work comes next, and then the other formats.
	if len(a.Beyond) > 1 {
		isFormat := func(s Stop) bool { return s.Kind == results.Migrate }
		a.Beyond = slices.Concat(a.Beyond[:1], slices.DeleteFunc(slices.Clone(a.Beyond[1:]), isFormat), lists.Keep(a.Beyond[1:], isFormat))
	}
	return a
}

// measure is one figure of an outcome, which is unknown where it is zero.
type measure struct {
	name  string
	of    func(results.Outcome) float64
	write func(float64) string
}

var (
	waitMeasure     = measure{"Wait", func(o results.Outcome) float64 { return o.WaitMS }, units.Milliseconds}
	costMeasure     = measure{"Cost per million", func(o results.Outcome) float64 { return o.CostPerMillion }, units.Dollars}
	monthMeasure    = measure{"Cost a month", func(o results.Outcome) float64 { return o.CostPerMonth }, units.Dollars}
	sizeMeasure     = measure{"Size", func(o results.Outcome) float64 { return float64(o.Bytes) }, units.Bytes}
	cpuMeasure      = measure{"Server CPU", func(o results.Outcome) float64 { return o.ServerCPUUS }, units.Microseconds}
	capacityMeasure = measure{"Capacity of a core", func(o results.Outcome) float64 { return o.Capacity }, perSecond}
)

func perSecond(requests float64) string { return units.Number(requests) + "/s" }

func (m measure) text(o results.Outcome) string {
	return when(m.of(o) > 0, when(o.Estimated, "~")+m.write(m.of(o)))
}

func (m measure) in(column Column, o results.Outcome) cell { return column.has(m.text(o)) }

func (m measure) gauge(before, after results.Outcome, all []results.Change) Gauge {
	if m.of(after) <= 0 {
		return Gauge{}
	}
	largest := m.of(after)
	for _, change := range all {
		largest = max(largest, m.of(change.Outcome))
	}
	return Gauge{Text: m.text(after), Change: units.Change(m.of(before), m.of(after)), Bar: int(100 * m.of(after) / largest)}
}

func todayAndAdvised(advice *results.Recommendation, measures []measure) Table {
	table := Table{Columns: []Column{label(""), number("today"), number("advised"), number("change")}}
	if advice.Advice == results.Stay {
		table.Columns = table.Columns[:2]
	}
	for _, m := range measures {
		cells := []string{m.name, m.text(advice.Today), m.text(advice.Advised), units.Change(m.of(advice.Today), m.of(advice.Advised))}
		if cells[1]+cells[2] != "" {
			table.Add("", cells[:len(table.Columns)]...)
		}
	}
	return table
}

// Estimates explains the mark of an estimate, where Figures has one.
func (a *Answer) Estimates() string {
	return when(a.Today.Estimated || a.Advised.Estimated, estimateNote)
}

func key(r *results.Results, q *results.Question) string {
	const prices = "Cost is the server's CPU at $%s a core-hour, and the bytes that it sends at $%s a gigabyte."
	decimal := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	return join(" ",
		"Wait is from sending "+cmp.Or(when(len(r.Endpoints) > 1, "the average"), "a")+" request to having its values ready to use.",
		when(r.Recommendation.Today.CostPerMillion > 0, fmt.Sprintf(prices, decimal(q.PriceCPU), decimal(q.PriceEgress))),
		when(r.Recommendation.Today.CostPerMonth > 0, "A month is 30 days at "+units.Number(q.Traffic)+" requests a second."),
		when(slices.ContainsFunc(ledger(r.Recommendation), func(c results.Change) bool { return c.Outcome.Estimated }), estimateNote))
}

func factsFrom(q *results.Question, source string) string {
	var facts []string
	for _, fact := range q.Facts {
		if fact.Source == source {
			facts = append(facts, fact.Name+": "+fact.Value)
		}
	}
	return strings.Join(facts, "; ")
}
