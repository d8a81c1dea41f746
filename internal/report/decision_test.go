package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func TestTerminalOpensAndEndsWithTheAnswer(t *testing.T) {
	text := render(t, report.Terminal, resultstest.Advised())
	answer, _, _ := strings.Cut(text, "\n\n")
	// 500 requests a second are 1,296 million in 30 days.
	wantInOrder(t, answer, "Turn on gzip. Don't migrate. today with gzip", "Wait on 4g 339 ms 130 ms", "Cost per million $28.00 $6.35",
		"Cost per month $36,288 $8,230", "Server CPU 510 µs 4.24 ms", "Protobuf on top")
	lines := strings.Split(text, "\n")
	const screen = 24
	wantInOrder(t, strings.Join(lines[len(lines)-screen:], "\n"), strings.Join(strings.Fields(answer), " "), "Measured on", "How sure", "The work")
}

func TestManySetupsShowTheOnesThatMatter(t *testing.T) {
	r := resultstest.Advised()
	for _, row := range slices.Clone(r.Fetches) {
		row.Library, row.Estimated, row.MedianMS = "modelled", true, row.MedianMS+1
		r.Fetches = append(r.Fetches, row)
	}
	_, waits, _ := strings.Cut(render(t, report.Terminal, r), "Waiting time: 4g")
	waits, _, _ = strings.Cut(waits, "\n\n")
	wantInOrder(t, waits, "← advised", "← today", "These are 14 of 28 set-ups")
	if strings.Contains(waits, "→ modelled") || !strings.Contains(render(t, report.HTML, r), "→ modelled") {
		t.Errorf("estimates belong on the page alone:\n%s", waits)
	}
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
	wantInOrder(t, render(t, report.Terminal, r), "Codec time", "vtprotobuf protobuf 212 µs", "encoding/json ← today, advised json 2.65 ms", "Speed is of the decode")
}

func TestAMixOfCodingsIsNotMarkedAsOneOfThem(t *testing.T) {
	_, average, _ := strings.Cut(render(t, report.Terminal, resultstest.API(20)), "Size: the average call")
	average, _, _ = strings.Cut(average, "\n\n")
	wantInOrder(t, average, "today →", "The mix comes to 70 kB as advised.")
	if strings.Contains(average, "advised →") {
		t.Errorf("small replies stay uncompressed, so no column is the advised one:\n%s", average)
	}
}

func TestStayingShowsOnlyToday(t *testing.T) {
	r := resultstest.Advised()
	advice := r.Recommendation
	advice.Advice, advice.Text, advice.Advised, r.Question.Traffic = results.Stay, "Stay as you are.", advice.Today, 0
	wantInOrder(t, render(t, report.Terminal, r), "Stay as you are. today Wait on 4g 339 ms Cost per million $28.00 Server CPU 510 µs")
}

func TestAnEndpointThatStaysIsMarkedAsItIs(t *testing.T) {
	r := resultstest.API(2)
	r.Endpoints[0].Advised = r.Endpoints[0].Today
	_, sizes, _ := strings.Cut(render(t, report.Terminal, r), "Size: GET /orders")
	wantInOrder(t, sizes, "json today, advised → 311 kB 70 kB")
}

func TestALargeAPIStaysReadable(t *testing.T) {
	few, many := resultstest.API(50), resultstest.API(1000)
	for _, name := range []string{"terminal", "markdown"} {
		lines := func(r *results.Results) int { return strings.Count(render(t, textReports[name], r), "\n") }
		if lines(many) > lines(few)+2 {
			t.Errorf("%s grew from %d lines to %d", name, lines(few), lines(many))
		}
	}
	if last := many.Endpoints[999].Name; !strings.Contains(render(t, report.HTML, many), last) {
		t.Errorf("the page lacks %s", last)
	}
}

func TestATargetIsNamedInWords(t *testing.T) {
	r := full()
	r.Question.Server, r.Question.ServerLibrary = "target", ""
	wantInOrder(t, render(t, report.Terminal, r), "from your server to a go client. Today: encoding/json, uncompressed.")

	bare := &results.Results{Rows: results.Rows{Fetches: []results.Fetch{{Server: "target", Client: "go", Format: "json"}}}}
	if first := slices.Collect(strings.Lines(render(t, report.Terminal, bare)))[0]; first != "Your server\n" {
		t.Errorf("with no input the heading is %q", first)
	}
}
