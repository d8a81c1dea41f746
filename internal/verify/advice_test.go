package verify_test

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/verify"
)

func pretty(body []byte) []byte {
	var indented bytes.Buffer
	_ = json.Indent(&indented, body, "", "  ")
	return indented.Bytes()
}

// advised gives a shop the results of a run that told a Go client's server to make one change.
func advised(t *testing.T, s *shop, kind string, after results.Outcome) verify.Job {
	t.Helper()
	job := s.capture(t)
	today := results.Outcome{Setup: results.Setup{Format: format.JSON, Coding: results.Uncompressed}, Bytes: 4000, WaitMS: 200}
	name := job.Before.Payloads[0].Name
	job.Advice = &results.Results{
		Question:  &results.Question{Network: "slow-4g"},
		Endpoints: []results.Endpoint{{Name: name, Payload: name, Weight: 1, Unchanged: new(0.75), Today: &today, Advised: &after}},
		Recommendation: &results.Recommendation{
			Changes: []results.Change{{Kind: kind, Where: "nginx", Text: "Do it."}},
			Clients: []results.ClientAdvice{{Client: "go", Share: 1, Advised: after}},
		},
	}
	return job
}

func outcome(name, compression string, bytes int) results.Outcome {
	return results.Outcome{Setup: results.Setup{Format: name, Coding: results.Coding{Compression: compression}}, Bytes: bytes, WaitMS: 170}
}

func named(t *testing.T, checks []results.Check, name string) results.Check {
	t.Helper()
	at := slices.IndexFunc(checks, func(check results.Check) bool { return check.Name == name })
	if at < 0 {
		t.Fatalf("there is no %s among %+v", name, checks)
	}
	return checks[at]
}

func TestEachChangeIsLiveOrNot(t *testing.T) {
	t.Parallel()
	for kind, undone := range map[string]*shop{
		results.Compress:   {before: func(r *http.Request) { r.Header.Del("Accept-Encoding") }},
		results.Minify:     {after: forType("json", func(a *answer) { a.body = pretty(a.body) })},
		results.Revalidate: {after: forType("", func(a *answer) { a.header.Del("Etag") })},
		results.Migrate:    {before: rewriting("Accept", "cbor", "none")},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			after := outcome(format.JSON, "gzip", 600)
			if kind == results.Migrate {
				after.Format = format.CBOR
			}
			done := &shop{}
			if check := named(t, run(t, advised(t, done, kind, after), done), kind); !check.Passed || check.Text != "live: Do it." {
				t.Errorf("once made: %+v", check)
			}
			wantFailure(t, run(t, advised(t, undone, kind, after), undone), kind, "not live")
		})
	}
}

func TestAChangeThatNoReplyShowsIsNotCalledLive(t *testing.T) {
	t.Parallel()
	s := &shop{}
	job := advised(t, s, results.SwitchLibrary, outcome(format.JSON, "gzip", 600))
	if check := named(t, run(t, job, s), results.SwitchLibrary); !strings.HasPrefix(check.Text, "not checked") {
		t.Errorf("%+v", check)
	}
}

func TestRealFiguresStandBesideThePredicted(t *testing.T) {
	t.Parallel()
	s := &shop{}
	gzip, _ := compress.Named("gzip")
	packed, _ := gzip.Compress(nil, s.encode(format.JSON, steadyUsers(0)))

	bytes := named(t, run(t, advised(t, s, results.Revalidate, outcome(format.JSON, "gzip", 150)), s), "bytes")
	if want := float64(len(packed)) / 4; !bytes.Passed || *bytes.Real != want || *bytes.Predicted != 150 {
		t.Errorf("with three calls in four unchanged, want %v: %+v", want, bytes)
	}

	// At 1,600 kbit/s a byte takes 5 µs.
	checks := run(t, advised(t, s, results.Compress, outcome(format.JSON, "gzip", 100)), s)
	wantFailure(t, checks, "bytes", "for 100 B predicted")
	want := 170 + 0.005*float64(len(packed)-100) + *named(t, checks, "server-time").Real
	if wait := named(t, checks, "wait"); math.Abs(*wait.Real-want) > 0.01 {
		t.Errorf("the wait is %v, want %v", *wait.Real, want)
	}
}
