//go:build unix

package followed_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

// poll records a new Chromium as it polls the board.
func poll(b *testing.B, a app) (capture string) {
	return a.record(b, func(url string) {
		argv := []string{
			testenv.Tool(b, "chromium"), "--headless", "--user-data-dir=" + b.TempDir(), "--disable-background-networking", "--no-proxy-server",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--virtual-time-budget=60000", "--dump-dom", url,
		}
		if os.Geteuid() == 0 {
			argv = append(argv, "--no-sandbox")
		}
		page, err := child.Output(b.Context(), "", nil, argv...)
		check(b, err)
		if !strings.Contains(page, "<title>polled") {
			b.Fatal("the page didn't finish polling")
		}
	})
}

// meanPoll reads the capture itself, so that the real figure owes nothing to the reader behind the predicted one.
func meanPoll(b *testing.B, capture string) (body, headers float64) {
	var har struct {
		Log struct {
			Entries []struct {
				Request  struct{ URL string }
				Response struct{ BodySize, HeadersSize float64 }
			}
		}
	}
	text, err := os.ReadFile(capture)
	check(b, err)
	check(b, json.Unmarshal(text, &har))
	var polls float64
	for _, entry := range har.Log.Entries {
		if strings.HasSuffix(entry.Request.URL, "/api/board") {
			polls++
			body += entry.Response.BodySize
			headers += entry.Response.HeadersSize
		}
	}
	return body / polls, headers / polls
}

// BenchmarkPolled follows the advice for an Express app that Chromium polls, and then has it polled again.
func BenchmarkPolled(b *testing.B) {
	capture := poll(b, start(b, "board", "node app.js"))
	r, path := advise(b, capture, "--traffic", "200")
	advice := r.Recommendation
	if !slices.ContainsFunc(advice.Changes, func(change results.Change) bool { return change.Kind == results.Revalidate }) {
		b.Error("it isn't told to revalidate:", advice.Text)
	}
	after := start(b, "board", "node app.js", advice.Changes...)
	body, headers := meanPoll(b, poll(b, after))
	if failed := after.verify(b, capture, path); failed != nil {
		b.Error("these checks fail:", failed)
	}
	fmt.Printf("%s A poll was %s. Predicted / real: %s of body, and %s with headers.\n", advice.Text, units.Bytes(float64(advice.Today.Bytes)),
		beside(b, "the body", units.Bytes, float64(advice.Advised.Bytes), body, 0.05),
		beside(b, "all bytes", units.Bytes, float64(advice.Advised.Bytes+advice.Advised.HeaderBytes), body+headers, 0.05))
	b.ReportMetric(0, "ns/op")
}
