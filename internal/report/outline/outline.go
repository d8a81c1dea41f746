// Package outline arranges results into sections, tables and charts. The terminal, Markdown and HTML
// reports all draw the same outline, so they can't disagree. Its strings are plain text, never markup.
package outline

import (
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// Outline is a whole report.
type Outline struct {
	Title, Summary string
	Synthetic      bool
	Verdict        *Verdict
	Sections       []Section
	// Facts say where the figures come from.
	Facts   []Fact
	Formats []string
}

// Section is the figures of one stage.
type Section struct {
	ID, Title string
	// Intro says how to read the section.
	Intro   string
	Figures []Figure
}

// Figure is one comparison: charts, and the tables that hold their numbers.
type Figure struct {
	Title string
	Table Table
	Notes []string
	// Only the HTML report has room for Charts and Details.
	Charts  []Chart
	Details []Table
	// Secondary marks a figure that isn't about the main payload.
	Secondary bool
}

// Fact is a named value.
type Fact struct{ Name, Value string }

// New arranges r. A stage with no rows gets no section.
func New(r *results.Results) Outline {
	sections := []Section{sizes(r), fields(r), codecs(r), compressors(r), fetches(r), loads(r)}
	return Outline{
		Title:     r.Workload.Name,
		Summary:   summary(r.Workload),
		Synthetic: r.Workload.Synthetic,
		Verdict:   verdict(r),
		Sections:  slices.DeleteFunc(sections, func(s Section) bool { return len(s.Figures) == 0 }),
		Facts:     facts(r),
		Formats:   formats(r),
	}
}

func summary(w results.Workload) string {
	records := ""
	if w.Records > 0 {
		records = units.Plural(w.Records, "record")
	}
	return join(", ", w.Message, records, when(w.Inferred, "schema inferred from the data"), when(w.Synthetic, "synthetic data"))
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
	}
	runtime, _ := find(r.Runtimes, func(runtime results.Runtime) bool { return runtime.Language == language })
	return runtime.Standard
}

const uncompressed = "none"

func compressionTitle(compression string) string {
	if compression == uncompressed {
		return "uncompressed"
	}
	return compression
}

// withCompression labels a library the way --baseline spells it.
func withCompression(library, compression string) string {
	return join("+", library, when(compression != uncompressed, compression))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
