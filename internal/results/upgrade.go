package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// upgrade gives a file of an earlier release the shape that this one writes. It only adds, so the file
// is whole when it is written again. Nothing else knows that releases differ.
func upgrade(r *Results) error {
	// Every release but the first writes endpoints[], if only as an empty array.
	if r.Endpoints == nil {
		addSettings(r)
	}
	if r.Recommendation == nil && r.Question != nil && len(r.Verdict) > 0 {
		verdicts := make([]verdict, len(r.Verdict))
		for i, text := range r.Verdict {
			if err := json.Unmarshal(text, &verdicts[i]); err != nil {
				return fmt.Errorf("verdict %d: %w", i+1, err)
			}
		}
		r.Recommendation = recommendationOf(r, verdicts)
	}
	if advice := r.Recommendation; advice != nil && advice.Changes == nil {
		if q := r.Question; q != nil {
			completeQuestion(q)
			millionsAMonth := q.Traffic * 30 * 24 * 60 * 60 / 1e6
			advice.Today.CostPerMonth = advice.Today.CostPerMillion * millionsAMonth
			advice.Advised.CostPerMonth = advice.Advised.CostPerMillion * millionsAMonth
		}
		addChanges(advice)
	}
	return nil
}

// verdict is what earlier releases advised for one goal alone.
type verdict struct {
	Goal, Advice, Text           string
	Format, Compression, Library string
	ServerLibrary                string `json:"server_library"`
	Conditions, Caveats          []string
}

// firstLevels are the only levels that the first release measured.
var firstLevels = map[string]int{"gzip": 6, "zstd": 3, "br": 4}

// addSettings fills in what the first release always did, and so never wrote down.
func addSettings(r *Results) {
	r.Workload.MostFields = 10
	for i := range r.Sizes {
		row := &r.Sizes[i]
		row.Level = cmp.Or(row.Level, firstLevels[row.Compression])
	}
	for i := range r.Compressors {
		row := &r.Compressors[i]
		row.Level = cmp.Or(row.Level, firstLevels[row.Compression])
	}
	for i := range r.Fetches {
		row := &r.Fetches[i]
		row.Transport, row.Direction = cmp.Or(row.Transport, HTTP1), cmp.Or(row.Direction, Reply)
		if row.Server != TargetServer {
			row.Level = cmp.Or(row.Level, firstLevels[row.Compression])
		}
	}
	for i := range r.Loads {
		if row := &r.Loads[i]; row.Server != TargetServer {
			row.Level = cmp.Or(row.Level, firstLevels[row.Compression])
		}
	}
}

// recommendationOf takes the first of the verdicts for the answer, and makes notes of the others.
func recommendationOf(r *Results, verdicts []verdict) *Recommendation {
	q, first := r.Question, verdicts[0]
	setup := func(format, compression, server, client string) Setup {
		coding := Coding{Compression: compression, Level: firstLevels[compression]}
		return Setup{Format: format, Transport: HTTP1, Coding: coding, ServerLibrary: server, ClientLibrary: client}
	}
	advised := setup(first.Format, first.Compression, cmp.Or(first.ServerLibrary, first.Library), first.Library)
	advice := &Recommendation{
		Advice: first.Advice, Setup: advised,
		Today:   outcomeOf(r, setup("json", q.Compression, q.ServerLibrary, q.ClientLibrary)),
		Advised: outcomeOf(r, advised),
	}
	headline, reason, found := strings.Cut(first.Text, ". ")
	if advice.Text = headline; found {
		advice.Text, advice.Reasons = headline+".", []string{reason}
	}
	goals := map[string]string{"latency": "the wait", "server-cpu": "server CPU"}
	for i, verdict := range verdicts {
		if i > 0 {
			advice.Notes = append(advice.Notes, "If only "+cmp.Or(goals[verdict.Goal], "size")+" counted: "+verdict.Text)
		}
		advice.Reasons = appendNew(advice.Reasons, verdict.Conditions)
		advice.Caveats = appendNew(advice.Caveats, verdict.Caveats)
	}
	return advice
}

// outcomeOf reads a set-up's wait and size from its fetch on a warm connection.
func outcomeOf(r *Results, setup Setup) Outcome {
	for _, row := range r.Fetches {
		if row.Setup() == setup && row.Payload == r.Question.Payload && row.Network == r.Question.Network && row.Connection == "warm" {
			return Outcome{Setup: setup, WaitMS: row.MedianMS, Bytes: row.Bytes, Estimated: row.Estimated}
		}
	}
	return Outcome{Setup: setup}
}

// addChanges makes one change of a recommendation that had only its next steps.
func addChanges(advice *Recommendation) {
	if advice.Advice == Stay {
		advice.Notes = slices.Concat(advice.Notes, advice.NextSteps)
		return
	}
	headline, _, _ := strings.Cut(advice.Text, ". ")
	change := Change{Kind: advice.Advice, Text: strings.TrimSuffix(headline, ".") + ".", Outcome: advice.Advised}
	if advice.Work != "" {
		change.Steps = []Step{{Text: advice.Work}}
	}
	for _, step := range advice.NextSteps {
		text, code, _ := strings.Cut(step, "\n")
		change.Steps = append(change.Steps, Step{Text: text, Code: strings.Trim(code, "\n")})
	}
	advice.Changes = []Change{change}
}

// completeQuestion calls a fact assumed wherever the file doesn't say that it was given.
func completeQuestion(q *Question) {
	if q.Clients == nil {
		q.Clients = []Client{{Name: q.Client, Share: 1, Library: q.ClientLibrary}}
	}
	q.Facts = []Fact{{"server", cmp.Or(q.Framework, q.Server), Assumed}, {"client", q.Client, Assumed}, {"network", q.Network, Assumed}}
	if q.Traffic > 0 {
		q.Facts = append(q.Facts, Fact{"traffic", strconv.FormatFloat(q.Traffic, 'f', -1, 64) + " requests a second", Given})
	}
}
