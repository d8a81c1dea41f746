package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// modelled reports an estimate, but for one that the other tests forced by keeping the machine busy.
func modelled(row results.Fetch) bool {
	return row.Estimated && !strings.Contains(row.Estimate, "the machine was too busy")
}

// measuredWhole requires a fetch and a load of exactly today's set-up, and of the advised one.
func measuredWhole(t *testing.T, r *results.Results) *results.Recommendation {
	t.Helper()
	a := r.Recommendation
	if a == nil || len(r.Failed) > 0 {
		t.Fatalf("recommendation %#v; failed %v", a, r.Failed)
	}
	for _, setup := range []results.Setup{a.Today.Setup, a.Setup} {
		server := setup
		server.ClientLibrary = ""
		if !slices.ContainsFunc(r.Fetches, func(row results.Fetch) bool { return row.Setup() == setup && !modelled(row) }) ||
			!slices.ContainsFunc(r.Loads, func(row results.Load) bool { return row.Setup() == server && row.Objects == r.Question.Objects }) {
			t.Errorf("%#v wasn't measured whole", setup)
		}
	}
	return a
}

func TestRunStartsFromTheBaseline(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := clitest.Results(t, "run", "documents", "--quick", "--baseline", "GOCCY+gzip:1", "--traffic", "1000", "--price-cpu", "36", "--price-egress", "0",
		"--library", "protobuf-go", "--compression", "none", "--network", "wifi", "--no-floor", "--objects", "generated")
	today := measuredWhole(t, r).Today
	if today.ServerLibrary != "goccy" || today.Coding != (results.Coding{Compression: "gzip", Level: 1}) || r.Question.Objects != results.Generated || math.Abs(today.CostPerMillion/today.ServerCPUUS-0.01) > 1e-9 {
		t.Errorf("today is %#v", today)
	}
	if !slices.ContainsFunc(r.Loads, func(row results.Load) bool { return row.Library == "protobuf-go" && row.Compression == "gzip" }) {
		t.Errorf("Protobuf with today's compression wasn't load-tested: %+v", r.Loads)
	}
}

func TestAnUploadTakesTheUplink(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := clitest.Results(t, "run", "beers", "--quick", "--direction", "request", "--network", "100000/2000/10", "--format", "json", "--compression", "gzip", "--price-cpu", "0")
	a := measuredWhole(t, r)
	if onTheUplink := float64(a.Today.Bytes) * 8 / 2000; a.Compression != "gzip" || a.Today.WaitMS < onTheUplink || a.Today.CostPerMillion != 0 {
		t.Errorf("%s Today is %#v", a.Text, a.Today)
	}
}

func TestRunStartsFromWhatATargetDoes(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const ownTime = 200 * time.Millisecond
	reply := encode(t, "json", "beers", "--records", "10")
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		time.Sleep(ownTime)
		w.Header().Set("Content-Type", "application/json")
		var body io.Writer = w
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
			compressor := gzip.NewWriter(w)
			defer func() { _ = compressor.Close() }()
			body = compressor
		}
		_, _ = io.WriteString(body, reply)
	}))
	defer server.Close()

	result := clitest.Run(t, "run", "beers", "--records", "10", "--target", server.URL+"/page", "--quick", "--format", "json,protobuf", "--network", "9000/9000/20")
	printed := result.OK(t)
	r, err := results.Read(filepath.Join(result.Dir, defaultOut, "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	a := measuredWhole(t, r)
	if a.Advice != results.Stay || a.Today.Compression != "gzip" || a.Today.WaitMS < float64(ownTime.Milliseconds()) {
		t.Errorf("%s Today is %#v", a.Text, a.Today)
	}
	contains(t, printed, "Don't migrate.", "Protobuf")
	var announced int32
	_, after, _ := strings.Cut(result.Stderr, " at most ")
	if _, err := fmt.Sscan(after, &announced); err != nil || requests.Load() > announced {
		t.Errorf("%d requests were sent, after this:\n%s", requests.Load(), result.Stderr)
	}
}

func TestRunAdvisesForSeveralClients(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	r := clitest.Results(t, "run", "documents", "--quick", "--client", "go=1,js=3", "--library", "protobufjs,protobuf-go", "--compression", "none", "--network", "wifi", "--no-floor")
	fetched := func(row results.Fetch) bool {
		return row.Client == "js" && row.Library == "protobufjs" && row.ServerLibrary == "protobuf-go"
	}
	if clients := measuredWhole(t, r).Clients; len(clients) != 2 || clients[0].Share != 0.75 || clients[0].Today.ClientLibrary != "JSON" || !slices.ContainsFunc(r.Fetches, fetched) {
		t.Errorf("question %+v; failed %v; skipped %v", r.Question, r.Failed, r.Skipped)
	}
}

func TestRunRefusesBadFlagsBeforeTiming(t *testing.T) {
	t.Parallel()
	clitest.Run(t, "run", "documents", "--baseline", "goccy+lz4").BadInput(t, "--baseline", "zstd")
	clitest.Run(t, "run", "documents", "--scenario", "nope").BadInput(t, "nope", "published")
	clitest.Run(t, "run", "documents", "--out", clitest.File(t, "taken", "")).BadInput(t, "--out")
	for _, flag := range [][2]string{
		{"--goal", "bytes"}, {"--price-cpu", "-1"}, {"--price-egress", "NaN"}, {"--objects", "fancy"}, {"--compression", "gzip:99"},
		{"--client", "go=0"}, {"--client", "go=60,js"}, {"--client", "go,go"}, {"--server", "cobol"}, {"--direction", "up"},
	} {
		clitest.Run(t, "run", "documents", flag[0], flag[1]).BadInput(t, flag[0])
	}
}

func TestHelpLeadsWithTheUsersSituation(t *testing.T) {
	t.Parallel()
	_, flags, _ := strings.Cut(clitest.Run(t, "run", "--help").OK(t), "Your situation:\n")
	situation, rest, _ := strings.Cut(flags, "\n\n")
	contains(t, situation, "--server", "--proxy", "--client", "--traffic")
	if _, ungrouped, _ := strings.Cut(rest, "Other flags:\n"); strings.Count(situation, "\n") > 8 || strings.Count(ungrouped, "\n") != 1 {
		t.Errorf("only --help should be left over, after a few flags that lead:\n%s", flags)
	}
}

func TestABrowserRevalidatesAgainstExpress(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	testenv.Tool(t, "chromium")
	r := clitest.Results(t, "run", caseFile("unchanged_polls.har"), "--server", "js", "--traffic", "200", "--goal", "cost", "--quick", "--format", "json")
	notModified := func(row results.Fetch) bool {
		return row.Client == "browser" && row.Validation == results.NotModified && row.Bytes == 0
	}
	if a := r.Recommendation; len(r.Failed) > 0 || a.Advice != results.Revalidate || !slices.ContainsFunc(r.Fetches, notModified) {
		t.Errorf("%s Failed: %v", a.Text, r.Failed)
	}
}
