// Package outline arranges results into sections, tables and charts. The terminal, Markdown and HTML
// reports all draw the same outline, so they can't disagree. Its strings are plain text, never markup.
package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// Outline is a whole report.
type Outline struct {
	Title, Summary string
	// Answer is nil where the results have no recommendation.
	Answer *Answer
	// Ranking is the section on an API's endpoints, where there is one.
	Ranking, Evidence []Section
	// Checks are those of a live server, with the failed ones first.
	Checks, Skipped, Warnings []string
	// Facts say where the figures come from.
	Facts []Fact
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
	o := Outline{
		Title:    cmp.Or(r.Workload.Name, "Your server"),
		Summary:  summary(r),
		Answer:   NewAnswer(r),
		Ranking:  filled(r, endpoints(r)),
		Evidence: filled(r, weighed(r), sizes(r), fields(r), codecs(r), bundles(r), compressors(r), fetches(r), loads(r)),
		Checks:   checks(r),
		Facts:    facts(r),
	}
	for _, skipped := range r.Skipped {
		o.Skipped = append(o.Skipped, skipped.What+": "+join("; ", skipped.Reason, skipped.Remedy))
	}
	for _, warning := range r.Warnings {
		o.Warnings = append(o.Warnings, warning.Message)
	}
	o.Skipped, o.Warnings = AtMost(MostRows, o.Skipped), AtMost(MostRows, o.Warnings)
	return o
}

// filled returns the sections that have figures, without their empty columns and charts.
func filled(r *results.Results, sections ...Section) []Section {
	for i, section := range sections {
		sections[i].Synthetic = r.Workload.Synthetic
		for j := range section.Figures {
			figure := &section.Figures[j]
			figure.Table = figure.Table.tidied()
			for k, table := range figure.Details {
				figure.Details[k] = table.tidied()
			}
			figure.Charts = lists.Keep(figure.Charts, func(chart Chart) bool { return len(chart.Points) > 0 })
		}
	}
	return lists.Keep(sections, func(s Section) bool { return len(s.Figures) > 0 })
}

func checks(r *results.Results) []string {
	var failed, passed []string
	for _, check := range r.Checks {
		line := join(": ", check.Endpoint, check.Text)
		if check.Passed {
			passed = append(passed, "Passed. "+line)
		} else {
			failed = append(failed, "Failed. "+line)
		}
	}
	return AtMost(MostRows, append(failed, passed...))
}

// summary says what the leading figures are about.
func summary(r *results.Results) string {
	w := r.Workload
	origin := join(", ", when(w.Inferred, "schema inferred from the data"), when(w.Synthetic, "synthetic data"))
	if len(r.Endpoints) > 0 {
		return join(", ", "an API of "+units.Plural(endpointCount(r), "endpoint"), origin)
	}
	main, found := lists.First(w.Payloads, func(p results.Payload) bool { return p.Name == mainPayload(r) })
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

// mainPayload is the payload that the report leads with.
func mainPayload(r *results.Results) string {
	switch {
	case r.Question != nil && r.Question.Payload != "":
		return r.Question.Payload
	case len(r.Endpoints) > 0 && r.Endpoints[0].Payload != "":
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
	q := cmp.Or(r.Question, &results.Question{})
	client, _ := lists.First(q.Clients, func(c results.Client) bool { return c.Name == language })
	runtime, _ := lists.First(r.Runtimes, func(runtime results.Runtime) bool { return runtime.Language == language })
	return cmp.Or(when(q.Server == language, q.ServerLibrary), client.Library, runtime.Standard)
}
