package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// Verdict is the advice for each goal alone.
type Verdict struct {
	Title, ConditionsTitle string
	// Situation says what the advice starts from.
	Situation  string
	Goals      []Goal
	Conditions []string
	Caveats    []string
}

// Goal is one piece of advice, and a chart and table of the steps that it weighed.
type Goal struct {
	Name, Headline, Reason string
	Chart                  Chart
	Table                  Table
}

var goalNames = map[string]string{
	results.GoalLatency: "Waiting time", results.GoalServerCPU: "Server CPU", results.GoalBytes: "Bytes",
}

var stepNames = map[string]string{
	results.Stay: "stay", results.Compress: "compress", results.SwitchLibrary: "switch", results.Migrate: "migrate",
}

func verdict(r *results.Results) *Verdict {
	if len(r.Verdict) == 0 {
		return nil
	}
	v := &Verdict{Title: "Verdict", ConditionsTitle: "What would change the answer", Situation: situation(r)}
	for _, advice := range r.Verdict {
		v.Goals = append(v.Goals, goal(advice))
		v.Conditions = append(v.Conditions, advice.Conditions...)
		for _, caveat := range advice.Caveats {
			if !slices.Contains(v.Caveats, caveat) {
				v.Caveats = append(v.Caveats, caveat)
			}
		}
	}
	// A recommendation has its own account of what was measured, and its own caveats.
	if r.Recommendation != nil {
		v.Title, v.ConditionsTitle = "If only one thing matters", "What would change those three"
		v.Situation, v.Caveats = "The best for each goal alone"+when(len(r.Endpoints) > 1, ", on "+subject(r, mainPayload(r)))+
			". A server can't follow all three, so the recommendation weighs them together.", nil
	}
	return v
}

func situation(r *results.Results) string {
	q := r.Question
	if q == nil {
		return ""
	}
	server, client := cmp.Or(q.ServerLibrary, baseline(r, q.Server)), cmp.Or(q.ClientLibrary, baseline(r, q.Client))
	libraries := join(" to ", server, when(client != server, client))
	coding := codingTitle(results.Coding{Compression: cmp.Or(q.Compression, uncompressed), Level: q.Level}, nil)
	return fmt.Sprintf("For %s, from %s to a %s client. Today: %s. A costlier step must win by %s and by more than the noise.",
		subject(r, mainPayload(r)), when(q.Server != targetServer, "a ")+serverName(q.Server), q.Client, join(", ", libraries, coding), units.Percent(q.Margin))
}

func goal(advice results.Advice) Goal {
	g := Goal{Name: cmp.Or(goalNames[advice.Goal], advice.Goal), Headline: advice.Text}
	if headline, reason, found := strings.Cut(advice.Text, ". "); found {
		g.Headline, g.Reason = headline+".", reason
	}
	g.Chart = Chart{Kind: Bars, Title: "The options, least effort first", Unit: advice.Unit, Above: true}
	g.Table.Columns = []Column{text("step"), label("option"), number(strings.ToLower(g.Name))}
	for _, step := range advice.Steps {
		name, option := cmp.Or(stepNames[step.Advice], step.Advice), withCompression(cmp.Or(step.Library, step.Format), step.Compression)
		figure := units.Writer(advice.Unit)(step.Value)
		mark := Mark(join(", ", when(step.Advice == results.Stay, string(Today)), when(step.Advice == advice.Advice, "best")))
		g.Table.addMarked(mark, step.Format, name, option, figure)
		g.Chart.Points = append(g.Chart.Points, Point{
			Label: name + ": " + option, Format: step.Format, Value: step.Value, Text: figure, Mark: mark,
		})
	}
	return g
}
