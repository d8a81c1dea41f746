package report_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func TestTheAnswerFitsAScreenHoweverMuchThereIsToSay(t *testing.T) {
	r := resultstest.Advised()
	advice := r.Recommendation
	for i := range 100 {
		filler := fmt.Sprintf(" %d%s.", i, strings.Repeat(" and so on", 15))
		advice.Caveats, advice.Reasons = append(advice.Caveats, "Caveat"+filler), append(advice.Reasons, "Reason"+filler)
		advice.Notes = append(advice.Notes, "Note"+filler)
	}
	text := render(t, report.Answer, r)
	if lines := strings.Count(text, "\n"); lines > 34 || strings.Count(text, advice.Text) != 1 {
		t.Errorf("want the answer once, in at most 34 lines; got %d:\n%s", lines, text)
	}
	left := 0
	for _, caveat := range advice.Caveats {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), caveat) {
			left++
		}
	}
	wantInOrder(t, text, advice.Text, advice.Changes[0].Text, "today advised", "Wait on 4g", "Cost a month", "Size",
		advice.Declined[0].Why, "Assumed", advice.Caveats[0], fmt.Sprintf("%d more caveats", left))
	wantInOrder(t, render(t, report.Terminal, r), advice.Text, "Reason 99", "Note 99", "Caveat 99", advice.Changes[0].Steps[0].Text)
}

func TestRowsWithFewerSamplesSaySo(t *testing.T) {
	r := resultstest.Advised()
	if text := render(t, report.Terminal, r); strings.Contains(text, "samples\n") {
		t.Errorf("equal counts got a column:\n%s", text)
	}
	for i, row := range r.Codecs {
		if row.Library == "protobuf-go" {
			r.Codecs[i].SamplesNS = row.SamplesNS[:2]
		}
	}
	if text := render(t, report.Terminal, r); !regexp.MustCompile(`(?s)samples\n.* vtprotobuf [^\n]* 6\n.* protobuf-go [^\n]* 2\n`).MatchString(text) {
		t.Errorf("the counts are missing:\n%s", text)
	}
}

func TestAnEndThatOnlyReadsIsRankedByThat(t *testing.T) {
	r := resultstest.Advised()
	r.Codecs = slices.DeleteFunc(r.Codecs, func(row results.Codec) bool { return row.Operation != results.Decode })
	wantInOrder(t, render(t, report.Terminal, r), "Codec time", "encoding/json ← today, advised json 2.65 ms", "vtprotobuf protobuf 212 µs", "Speed is of the decode")
}

func TestAnEndpointThatStaysIsMarkedAsItIs(t *testing.T) {
	r := resultstest.API(2)
	r.Endpoints[0].Advised = r.Endpoints[0].Today
	_, sizes, _ := strings.Cut(render(t, report.Terminal, r), "Size: GET /orders")
	wantInOrder(t, sizes, "json today, advised → 311 kB 70 kB")
}

func TestALargeAPIStaysSmall(t *testing.T) {
	t.Parallel()
	few, many := resultstest.API(50), resultstest.API(1000)
	many.Workload.Proto = strings.Repeat("message Reply { string name = 1; }\n", 20_000)
	for i := range 1000 {
		many.Warnings = append(many.Warnings, results.Warning{Message: fmt.Sprint("operation ", i, " has no example")})
	}
	lines := func(r *results.Results) int { return strings.Count(render(t, report.Terminal, r), "\n") }
	if lines(many) > lines(few)+10 {
		t.Errorf("the terminal grew from %d lines to %d", lines(few), lines(many))
	}
	// GitHub refuses a longer comment.
	if size := len(render(t, report.Markdown, many)); size > 65_536 {
		t.Errorf("the Markdown has %d bytes", size)
	}
	page := render(t, report.HTML, many)
	if len(page) > 1_200_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	wantInOrder(t, page, "results.json lists them all", many.Endpoints[150].Name, "more, which results.json lists", "too long for this page")
}

func TestATargetIsNamedInWords(t *testing.T) {
	bare := &results.Results{Rows: results.Rows{Fetches: []results.Fetch{{Server: "target", Client: "go", Format: "json"}}}}
	if first := slices.Collect(strings.Lines(render(t, report.Terminal, bare)))[0]; first != "Your server\n" {
		t.Errorf("with no input the heading is %q", first)
	}
}
