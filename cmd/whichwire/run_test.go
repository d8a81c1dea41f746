package main

import (
	"slices"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func TestRunStartsFromTheBaseline(t *testing.T) {
	r := clitest.Results(t, "run", "documents", "--quick", "--baseline", "goccy+gzip", "--traffic", "1000",
		"--library", "protobuf-go", "--compression", "none", "--network", "wifi", "--no-floor")
	if q := r.Question; q.ServerLibrary != "goccy" || q.Compression != "gzip" || q.Network != "wifi" || len(r.Verdict) != 3 {
		t.Fatalf("question %+v; verdict %+v", q, r.Verdict)
	}
	var sent []string
	for _, row := range r.Loads {
		sent = append(sent, row.Library+"+"+row.Compression)
	}
	if slices.Sort(sent); !slices.Equal(sent, []string{"goccy+gzip", "goccy+none", "protobuf-go+gzip", "protobuf-go+none"}) {
		t.Errorf("load cases: %v", sent)
	}
	if bytes := r.Verdict[2]; bytes.Goal != "bytes" || bytes.Advice != "migrate" || bytes.Format != "protobuf" {
		t.Errorf("a 200-byte message should beat 330 bytes of gzipped JSON: %+v", bytes)
	}
}

func TestRunAdvisesForAnotherClient(t *testing.T) {
	testenv.Tool(t, "node")
	r := clitest.Results(t, "run", "documents", "--quick", "--client", "js", "--library", "protobufjs,protobuf-go", "--compression", "none", "--network", "wifi", "--no-floor")
	fetched := func(row results.Fetch) bool {
		return row.Client == "js" && row.Library == "protobufjs" && row.ServerLibrary == "protobuf-go"
	}
	if r.Question.ClientLibrary != "JSON" || len(r.Verdict) != 3 || !slices.ContainsFunc(r.Fetches, fetched) {
		t.Errorf("question %+v; verdict %+v; failed %v; skipped %v", r.Question, r.Verdict, r.Failed, r.Skipped)
	}
}

func TestRunRefusesBadFlagsBeforeTiming(t *testing.T) {
	clitest.Run(t, "run", "documents", "--baseline", "nope").BadInput(t, "--baseline", "encoding/json")
	clitest.Run(t, "run", "documents", "--baseline", "goccy+lz4").BadInput(t, "--baseline", "zstd")
	clitest.Run(t, "run", "documents", "--scenario", "nope").BadInput(t, "nope", "published")
	clitest.Run(t, "run", "documents", "--out", clitest.File(t, "taken", "")).BadInput(t, "--out")
}
