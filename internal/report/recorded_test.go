package report_test

import (
	"testing"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func TestWhatWasSentStandsBesideWhatCouldBe(t *testing.T) {
	size := func(payload string, asSent bool, bytes int) results.Size {
		return results.Size{Payload: payload, Format: "json", Compression: "none", AsSent: asSent, Bytes: bytes}
	}
	r := &results.Results{
		Endpoints: []results.Endpoint{
			{Name: "GET /a", Payload: "a", Calls: 5, Weight: 0.5, Compression: "none", WireBytes: 1000},
			{
				Name: "GET /b", Payload: "b", Calls: 5, Weight: 0.5, Compression: "none", WireBytes: 3000, HeaderBytes: 210,
				PrettyPrinted: true, Unchanged: new(0.8), DeltaBytes: 64,
			},
			{Name: "GET /c", Unjudged: "its bodies were cut short"},
		},
		Rows: results.Rows{
			Sizes: []results.Size{size("a", false, 1000), size("b", false, 2000), size("b", true, 3000)},
			FieldSizes: []results.FieldSize{
				{Payload: "a", Format: "json", Field: "repeated", Bytes: 700, CompressedBytes: 20},
				{Payload: "a", Format: "json", Field: "random", Bytes: 300, CompressedBytes: 250},
			},
		},
	}
	wantInOrder(t, render(t, report.Terminal, r),
		"1 GET /b 5 75%", "2 GET /a 5 25%", "Not judged: GET /c: its bodies were cut short.",
		"GET /b uncompressed, indented 3 kB 210 B 80% 64 B",
		"the average call", "json 1.5 kB", "json as sent 2 kB +33%",
		"random 250 B 300 B", "repeated 20 B 700 B")
}

func TestRowsThatDifferOnlyInHandlingAreToldApart(t *testing.T) {
	r := resultstest.Full()
	fetch, load := r.Fetches[0], r.Loads[0]
	fetch.Validation, load.AsSent = results.NotModified, true
	r.Fetches, r.Loads = append(r.Fetches, fetch), append(r.Loads, load)
	wantInOrder(t, render(t, report.Terminal, r), "Waiting time", "encoding/json as a 304", "Under load", "encoding/json unminified")
	wantInOrder(t, render(t, report.Bench, r), "/validation=not-modified", "/as_sent=true")
}

func TestRevalidatingHasARowForEachReply(t *testing.T) {
	wantInOrder(t, render(t, report.Terminal, resultstest.API(2)),
		"Waiting time", "JSON ← today", "JSON as a 304 ← advised", "JSON with an ETag ← advised", "protobufjs")
}

func TestFailedChecksComeFirst(t *testing.T) {
	r := &results.Results{Checks: []results.Check{
		{Endpoint: "GET /a", Passed: true, Text: "It varies by Accept-Encoding."},
		{Endpoint: "GET /b", Text: "It is larger than advised."},
	}}
	for _, page := range []string{render(t, report.Terminal, r), render(t, report.Markdown, r), render(t, report.HTML, r)} {
		wantInOrder(t, page, "Failed. GET /b: It is larger than advised.", "Passed. GET /a")
	}
}
