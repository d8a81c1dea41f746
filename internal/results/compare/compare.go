// Package compare finds what changed between two results files, and leaves out what noise can explain.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/metric"
	"whichwire/internal/results/units"
)

// Stages are the stages whose figures are exact or carry samples, and so can be compared.
var Stages = []string{"size", "codec", "fetch", "load", "bundle"}

// Comparison is what differs between an old run and a new one.
type Comparison struct {
	// Compared counts the figures that both runs have.
	Compared int `json:"compared"`
	// Changes are the significant ones, worst first.
	Changes []Change `json:"changes"`
	// Fields made a payload grow.
	Fields []Field `json:"fields"`
	// Server says where the user's server now sends the same data in a worse way, and Improved in a better.
	Server   []results.Warning `json:"server"`
	Improved []results.Warning `json:"improved"`
	// Regrouped names the endpoints whose calls the two runs file under different names.
	Regrouped []string `json:"regrouped"`
	// Recommendation is nil unless both runs have one, and they advise different set-ups.
	Recommendation *Advice `json:"recommendation,omitempty"`
	// Gone and Added name the rows that only one run has.
	Gone  []string `json:"gone"`
	Added []string `json:"added"`
	// Failed is what fails in the new run and didn't in the old.
	Failed   []results.Failed  `json:"failed"`
	Warnings []results.Warning `json:"warnings"`
}

// Change is a figure that moved. Lower is better for all of them.
type Change struct {
	Stage  string  `json:"stage"`
	Row    string  `json:"row"`
	Metric string  `json:"metric"`
	Unit   string  `json:"unit"`
	Old    float64 `json:"old"`
	New    float64 `json:"new"`
}

// Advice is the text of two recommendations.
type Advice struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// growth is infinite for a figure that was zero.
func (c Change) growth() float64 { return (c.New - c.Old) / c.Old }

// Weight is alike for a figure that doubled and one that halved.
func (c Change) Weight() float64 { return math.Abs(math.Log(c.New / c.Old)) }

// Slight reports whether it is a size that moved no more than another day's data would move it, and that
// passes the threshold.
func (c Change) Slight(threshold float64) bool {
	const bytes, fraction = 2, 0.01
	return c.Unit == "bytes" && math.Abs(c.New-c.Old) <= max(bytes, fraction*c.Old) && c.growth() <= threshold
}

// Runs compares the given stages of two runs.
func Runs(before, after *results.Results, stages []string) Comparison {
	c := Comparison{Warnings: warnings(before, after), Recommendation: changedAdvice(before, after)}
	if slices.Contains(stages, "size") {
		c.Fields = grownFields(before, after)
	}
	matches := matchEndpoints(before.Endpoints, after.Endpoints)
	olds := align(comparableFigures(withObjectsOf(after, before), stages), matches, func(m match) []results.Endpoint { return m.old })
	news := align(comparableFigures(withObjectsOf(before, after), stages), matches, func(m match) []results.Endpoint { return m.now })
	pairs := pairUp(olds, news)
	for _, m := range matches {
		old, now := sendingOf(m.old), sendingOf(m.now)
		c.noteServer(m.name(), old, now)
		if slices.Contains(stages, "size") && old.wireBytes > 0 && now.wireBytes > 0 {
			pairs = append(pairs, [2]metric.Metric{onTheWire(m, old), onTheWire(m, now)})
		}
		if was := payloadNames(m.old); was != m.name() {
			c.Regrouped = append(c.Regrouped, was+" is now "+m.name())
			c.Fields = slices.DeleteFunc(c.Fields, func(f Field) bool {
				return slices.ContainsFunc(m.now, func(e results.Endpoint) bool { return e.Payload == f.Payload })
			})
		}
	}
	old, askedBefore := sendingOfTarget(before)
	if now, asked := sendingOfTarget(after); asked && askedBefore {
		c.noteServer("your server's reply", old, now)
	}

	c.Compared = len(pairs)
	for _, pair := range pairs {
		if old, m := pair[0], pair[1]; significant(old, m, len(pairs)) {
			c.Changes = append(c.Changes, Change{Stage: m.Stage, Row: m.Row(), Metric: m.Name, Unit: m.Unit, Old: old.Value, New: m.Value})
		}
	}
	slices.SortStableFunc(c.Changes, func(a, b Change) int { return cmp.Compare(b.growth(), a.growth()) })
	c.Gone, c.Added = onlyIn(olds, news, namer(after)), onlyIn(news, olds, namer(before))
	for _, failed := range after.Failed {
		if !slices.ContainsFunc(before.Failed, func(old results.Failed) bool { return old.What == failed.What }) {
			c.Failed = append(c.Failed, failed)
		}
	}
	return c
}

func pairUp(olds, news []metric.Metric) (pairs [][2]metric.Metric) {
	byID := map[string]metric.Metric{}
	for _, m := range olds {
		byID[rowID(m)+m.Name] = m
	}
	for _, m := range news {
		if old, found := byID[rowID(m)+m.Name]; found {
			pairs = append(pairs, [2]metric.Metric{old, m})
		}
	}
	return pairs
}

func onTheWire(m match, s sending) metric.Metric {
	return metric.Metric{Stage: "size", Name: "on the wire", Unit: "bytes", Value: s.wireBytes, Exact: !m.regrouped()}.WithPayload(m.name())
}

// Regressions counts the figures that grew by more than the fraction, the rows that are gone, the new
// failures and the server's changes. A row that can no longer be measured must not pass for one that held steady.
func (c Comparison) Regressions(threshold float64) int {
	count := len(c.Gone) + len(c.Failed) + len(c.Server)
	for _, change := range c.Changes {
		if change.growth() > threshold {
			count++
		}
	}
	return count
}

func changedAdvice(before, after *results.Results) *Advice {
	old, now := before.Recommendation, after.Recommendation
	if old == nil || now == nil || old.Advice == now.Advice && old.Setup == now.Setup {
		return nil
	}
	// Two set-ups can share their words, as when only a library differs.
	if old.Text == now.Text {
		return &Advice{Old: old.Text + " " + spell(old.Setup), New: now.Text + " " + spell(now.Setup)}
	}
	return &Advice{Old: old.Text, New: now.Text}
}

func spell(s results.Setup) string {
	return fmt.Sprintf("(%s, %s, %s, %s to %s)", s.Format, s.Coding, s.Transport, s.ServerLibrary, s.ClientLibrary)
}

func comparableFigures(r *results.Results, stages []string) []metric.Metric {
	return slices.DeleteFunc(metric.All(r), func(m metric.Metric) bool {
		return !slices.Contains(stages, m.Stage) || (!m.Exact && len(m.Samples) == 0 && m.Name != metric.FailedShare)
	})
}

// withObjectsOf returns r with the objects filled in where its load rows don't say. Their like in the
// other run is the row with generated types where there is one, and else the plain one.
func withObjectsOf(other, r *results.Results) *results.Results {
	filled := *r
	filled.Loads = slices.Clone(r.Loads)
	for i, row := range r.Loads {
		if row.Objects == "" && slices.ContainsFunc(other.Loads, func(like results.Load) bool {
			return like.Objects == results.Generated && like.Setting() == row.Setting() && like.Library == row.Library &&
				like.Compression == row.Compression
		}) {
			filled.Loads[i].Objects = results.Generated
		}
	}
	return &filled
}

func rowID(m metric.Metric) string { return fmt.Sprintf("%s %#v", m.Stage, m.Identity()) }

// planned has the keys of each stage that `run` picks by what it has measured so far, and so by noise.
var planned = map[string][]string{
	"size":  {"compressor", "level"},
	"codec": {"operation"},
	"fetch": {"format", "server_library", "library", "compressor", "compression", "level", "transport", "validation"},
	"load":  {"format", "library", "compressor", "compression", "level", "transport", "objects", "validation"},
}

// namer says how to look for a row in r. One that a recommendation had no need of isn't missing, and
// nor is one for JSON as it was sent, which exists only while that has white space to lose.
func namer(r *results.Results) func(metric.Metric) string {
	return func(m metric.Metric) string {
		if r.Recommendation != nil {
			m = m.Without(planned[m.Stage]...)
		}
		return rowID(m.Without("as_sent"))
	}
}

// onlyIn names the rows that the other run lacks, or just their stage or payload where it lacks all of that.
func onlyIn(these, others []metric.Metric, id func(metric.Metric) string) (names []string) {
	known, stages, payloads := map[string]bool{}, map[string]bool{}, map[[2]string]bool{}
	for _, m := range others {
		known[id(m)], stages[m.Stage], payloads[[2]string{m.Stage, m.Payload()}] = true, true, true
	}
	for _, m := range these {
		switch {
		case !stages[m.Stage]:
			names = append(names, "the whole "+m.Stage+" stage")
		case !payloads[[2]string{m.Stage, m.Payload()}] && m.Payload() != "":
			names = append(names, "every "+m.Stage+" row of "+m.Payload())
		case !known[id(m)]:
			names = append(names, m.Stage+" "+m.Row())
		}
	}
	return slices.Compact(names)
}

// objects is what the built-in server held, and empty where none was load-tested.
func objects(r *results.Results) string {
	if len(r.Loads) == 0 || r.Loads[0].Server == "target" {
		return ""
	}
	if slices.ContainsFunc(r.Loads, func(row results.Load) bool { return row.Objects == results.Plain }) {
		return results.Plain
	}
	return results.Generated
}

func warnings(before, after *results.Results) (all []results.Warning) {
	warn := func(code, format string, old, now any) {
		if old != now {
			all = append(all, results.Warning{Code: code, Message: fmt.Sprintf(format, old, now)})
		}
	}
	describe := func(r *results.Results) string {
		// Captures have any name, and an endpoint that only one has is listed as such.
		if len(r.Endpoints) > 0 {
			return "an API"
		}
		return r.Workload.Name + ", " + units.Plural(r.Workload.Records, "record")
	}
	warn("different-machine", "the machines differ (%s; then %s), so times may differ for that reason alone; measure both on one machine",
		before.Environment.Machine(), after.Environment.Machine())
	warn("different-workload", "the workloads differ (%s; then %s); check that these are the files you meant",
		describe(before), describe(after))
	if was, is := objects(before), objects(after); was != "" && is != "" {
		warn("different-objects", "the servers started from different objects (%s, then %s), which changes their CPU; use one --objects", was, is)
	}
	if before.Workload.Synthetic && after.Workload.Synthetic {
		warn("different-seed", "the seeds differ (%d, then %d), and so does the synthetic data; use one --seed",
			before.Environment.Seed, after.Environment.Seed)
	}
	return all
}
