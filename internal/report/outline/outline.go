// Package outline arranges results into sections, tables and charts. The terminal, Markdown and HTML
// reports all draw the same outline, so they can't disagree. Its strings are plain text, never markup.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// Outline is a whole report.
type Outline struct {
	Title, Summary string
	Synthetic      bool
	// Decision is nil where the results have no recommendation.
	Decision *Decision
	Verdict  *Verdict
	// Ranking is the section on an API's endpoints, where there is one. Stages hold the evidence.
	Ranking, Stages []Section
	// Facts say where the figures come from.
	Facts   []Fact
	Formats []string
}

// Section is the figures of one stage.
type Section struct {
	ID, Title string
	// Intro says how to read the section.
	Intro     string
	Synthetic bool
	// Rest says where the figures are that the terminal and Markdown have no room for.
	Rest    string
	Figures []Figure

	// foldsOthers folds away every payload but the main one. lead is the payload of the first figure.
	foldsOthers bool
	lead        string
}

// Figure is one comparison: charts, and the tables that hold their numbers.
type Figure struct {
	Title string
	Table Table
	Notes []string
	// Only the HTML report has room for Charts and Details.
	Charts  []Chart
	Details []Table
	// Secondary marks a figure that isn't about the main payload. The page folds it away.
	Secondary bool
	// PageOnly marks a figure that would crowd the terminal or a pull request.
	PageOnly bool
}

// Fact is a named value.
type Fact struct{ Name, Value string }

// New arranges r. A stage with no rows gets no section.
func New(r *results.Results) Outline {
	filled := func(sections ...Section) []Section {
		for i := range sections {
			sections[i].Synthetic = r.Workload.Synthetic
		}
		return filter(sections, func(s Section) bool { return len(s.Figures) > 0 })
	}
	return Outline{
		Title:     cmp.Or(r.Workload.Name, "Your server"),
		Summary:   summary(r),
		Synthetic: r.Workload.Synthetic,
		Decision:  decision(r),
		Verdict:   verdict(r),
		Ranking:   filled(endpoints(r)),
		Stages:    filled(sizes(r), fields(r), codecs(r), bundles(r), compressors(r), fetches(r), loads(r)),
		Facts:     facts(r),
		Formats:   formats(r),
	}
}

// summary says what the leading figures are about.
func summary(r *results.Results) string {
	w := r.Workload
	origin := join(", ", when(w.Inferred, "schema inferred from the data"), when(w.Synthetic, "synthetic data"))
	if len(r.Endpoints) > 0 {
		return join(", ", "an API of "+units.Plural(endpointCount(r), "endpoint"), origin)
	}
	main, found := find(w.Payloads, func(p results.Payload) bool { return p.Name == mainPayload(r) })
	if !found {
		return join(", ", w.Message, origin)
	}
	what := "a " + body(r) + " of " + units.Plural(main.Records, "record")
	switch {
	case main.Items > 0:
		what = "a " + body(r) + " with " + units.Count(main.Items) + " " + main.ItemsField
	case main.Records <= 1:
		what = "one " + body(r)
	}
	return join(", ", what+when(main.Message != "" && !w.Inferred, " ("+main.Message+")"), origin)
}

// detailedEndpoints is how many of an API's endpoints, in their order, get figures of their own.
const detailedEndpoints = 10

// addFigure adds a figure about one payload, unless that is one of an API's lesser endpoints.
func (s *Section) addFigure(r *results.Results, payload string, build func() Figure) {
	place := slices.Index(endpointOrder(r), payload)
	secondary := place > 0 || len(r.Endpoints) == 0 && s.foldsOthers && mainPayload(r) != "" && payload != mainPayload(r)
	// A section leads with the first endpoint that it measured.
	secondary = secondary && (place < 0 || len(s.Figures) > 0 && s.lead != payload)
	if place > 0 && secondary {
		s.Rest = "report.html has the leading endpoints, and results.json all of them."
	}
	if place >= detailedEndpoints && secondary {
		return
	}
	if len(s.Figures) == 0 {
		s.lead = payload
	}
	figure := build()
	figure.Secondary, figure.PageOnly = secondary, secondary && place > 0
	s.Figures = append(s.Figures, figure)
}

func facts(r *results.Results) []Fact {
	e := r.Environment
	all := []Fact{
		{"Command", e.Command},
		{"Machine", e.Machine()},
		{"Measured", e.Time},
		{"Effort", e.Effort},
		{"whichwire", e.Whichwire},
		{"GOEXPERIMENT", e.GoExperiment},
	}
	return slices.DeleteFunc(all, func(f Fact) bool { return f.Value == "" })
}

func formats(r *results.Results) []string {
	names := slices.Concat(
		distinct(r.Sizes, func(row results.Size) string { return row.Format }),
		distinct(r.Codecs, func(row results.Codec) string { return row.Format }),
		distinct(r.Fetches, func(row results.Fetch) string { return row.Format }),
		distinct(r.Loads, func(row results.Load) string { return row.Format }),
	)
	return distinct(slices.DeleteFunc(names, func(name string) bool { return name == "" }), func(name string) string { return name })
}

// mainPayload is the payload that the report leads with.
func mainPayload(r *results.Results) string {
	switch {
	case r.Question != nil && r.Question.Payload != "":
		return r.Question.Payload
	case len(r.Endpoints) > 0:
		return r.Endpoints[0].Payload
	case len(r.Workload.Payloads) > 0:
		return r.Workload.Payloads[0].Name
	case len(r.Sizes) > 0:
		return r.Sizes[0].Payload
	}
	return ""
}

// baseline is the library that a language's others are compared with.
func baseline(r *results.Results, language string) string {
	if q := r.Question; q != nil && q.Server == language && q.ServerLibrary != "" {
		return q.ServerLibrary
	} else if q != nil && q.Client == language && q.ClientLibrary != "" {
		return q.ClientLibrary
	} else if q != nil {
		if client, _ := find(q.Clients, func(c results.Client) bool { return c.Name == language }); client.Library != "" {
			return client.Library
		}
	}
	runtime, _ := find(r.Runtimes, func(runtime results.Runtime) bool { return runtime.Language == language })
	return runtime.Standard
}

func when[T ~string](condition bool, text T) T {
	if condition {
		return text
	}
	return ""
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
