package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/format"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

func example(t *testing.T, name string) *workload.Workload {
	t.Helper()
	w, err := workload.Load([]string{name}, workload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

var goService = server.Options{Language: "go"}

func variant(format, library string, coding results.Coding) load.Variant {
	return load.Variant{Setup: results.Setup{Format: format, ServerLibrary: library, Coding: coding, Transport: results.HTTP1}, Objects: results.Plain}
}

func expectRows(t *testing.T, rows []results.Load, describe func(results.Load) string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		got = append(got, describe(row))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

func expectClean(t *testing.T, rows results.Rows) {
	t.Helper()
	if len(rows.Failed)+len(rows.Skipped) > 0 {
		t.Errorf("failed: %v\nskipped: %v", rows.Failed, rows.Skipped)
	}
	for _, row := range rows.Loads {
		if row.Requests == 0 || row.Failed > 0 || row.ServerCPUUS <= 0 || row.ServerPeakBytes == 0 || row.GeneratorCPUUS <= 0 || row.P50MS <= 0 {
			t.Errorf("%+v", row)
		}
	}
}

func TestEveryFormatIsReadOverEveryTransport(t *testing.T) {
	testenv.Slow(t)
	rows := clitest.Results(t, "load", "documents", "--quick", "--duration", "120ms", "--transport", strings.Join(workload.Transports, ",")).Rows
	var want []string
	for _, transport := range workload.Transports {
		for _, floor := range []bool{false, true} {
			for _, name := range format.Names() {
				want = append(want, fmt.Sprint("get single ", transport, " ", name, " ", floor))
			}
		}
	}
	expectRows(t, rows.Loads, func(row results.Load) string {
		return fmt.Sprint(row.Operation, " ", row.Payload, " ", row.Transport, " ", row.Format, " ", row.Library == results.FloorLibrary)
	}, want...)
	expectClean(t, rows)
	for _, row := range rows.Loads {
		if len(row.ServerCPUSamplesUS) < 2 || row.Users != load.DefaultUsers {
			t.Errorf("%s: %d users, samples %v", row.Library, row.Users, row.ServerCPUSamplesUS)
		}
	}
}

func TestVariantsAreMeasuredAsHanded(t *testing.T) {
	testenv.Slow(t)
	w := example(t, "documents")
	settings, err := load.Settings(w, load.Demand{Payloads: w.Payloads[1:2]})
	if err != nil {
		t.Fatal(err)
	}
	test := load.Test{Setting: settings[0]}
	for _, coding := range []results.Coding{results.Uncompressed, {Compression: "gzip", Level: 1}} {
		test.Variants = append(test.Variants, variant("json", "encoding/json", coding), variant("protobuf", "vtprotobuf", coding))
	}
	rows, err := load.Run(t.Context(), w, stage.Options{Effort: stage.Quick}, load.Options{Service: goService, Length: 200 * time.Millisecond}, []load.Test{test})
	if err != nil {
		t.Fatal(err)
	}
	expectRows(t, rows.Loads, func(row results.Load) string { return fmt.Sprint(row.Library, " ", row.Compression, " ", row.Level) },
		"encoding/json none 0", "vtprotobuf none 0", "encoding/json gzip 1", "vtprotobuf gzip 1")
	expectClean(t, rows)
	size := func(row results.Load) int64 { return row.BytesReceived / int64(row.Requests) }
	if plain, packed := size(rows.Loads[0]), size(rows.Loads[2]); packed*2 > plain {
		t.Errorf("a reply is %d bytes, and %d with gzip", plain, packed)
	}
}

func TestAScenarioRunsWithFlagsOverItAndSavesAreCounted(t *testing.T) {
	testenv.Slow(t)
	r := clitest.Results(t, "load", "documents", "--scenario", "published", "--rate", "100", "--duration", "300ms",
		"--max-p99", "1m", "--format", "flatbuffers", "--no-floor")
	expectRows(t, r.Loads, func(row results.Load) string {
		stored, _ := json.Marshal(row.Stored)
		return fmt.Sprintf("%s %s %s: %d sent, %s stored", row.Scenario, row.Operation, row.Transport, row.Requests, stored)
	}, "published save http1: 30 sent, 30 stored", "published save grpc: 30 sent, 30 stored",
		"published validate http1: 30 sent, null stored", "published validate grpc: 30 sent, null stored")
	expectClean(t, r.Rows)
}

func TestOneRoundOfMixedPayloadsIsOneSample(t *testing.T) {
	testenv.Slow(t)
	r := clitest.Results(t, "load", "bank", "--scenario", "published", "--users", "10", "--format", "protojson", "--no-floor")
	expectClean(t, r.Rows)
	if len(r.Loads) != 1 || r.Loads[0].Requests != 30 || !slices.Equal(r.Loads[0].ServerCPUSamplesUS, []float64{r.Loads[0].ServerCPUUS}) {
		t.Errorf("%+v", r.Loads)
	}
}

func TestABrokenThresholdExitsOneAndKeepsTheRow(t *testing.T) {
	testenv.Slow(t)
	result := clitest.Run(t, "load", "documents", "--format", "json", "--no-floor", "--quick", "--rate", "500", "--duration", "1m", "--max-p99", "1ns", "--json")
	var r results.Results
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.Code != 1 || !strings.Contains(result.Stderr, "p99 above 1ns") {
		t.Fatalf("exit %d, %v\n%s", result.Code, err, result.Stderr)
	}
	if len(r.Loads) != 1 || r.Loads[0].DurationS > 30 {
		t.Errorf("%+v", r.Loads)
	}
}

func TestALanguageWithNoServerIsSkipped(t *testing.T) {
	testenv.Tool(t, "chromium")
	if result := clitest.Run(t, "load", "documents", "--server", "browser"); result.Code != 1 || !strings.Contains(result.Stderr+result.Stdout, "no browser server") {
		t.Errorf("%+v", result)
	}
}

// oneCallEngine sends a case's first request, and has no HTTP/2.
type oneCallEngine struct{}

func (oneCallEngine) Name() string { return "one-call" }

func (oneCallEngine) Run(ctx context.Context, c loadgen.Case) (results.Load, []results.Warning, error) {
	if c.Transport != loadgen.HTTP1 {
		return results.Load{}, nil, &runner.Unavailable{Reason: "no HTTP/2", Remedy: "use http1"}
	}
	_, err := loadgen.Probe(ctx, c.Endpoint, c.Steps[0].Requests[0], time.Minute)
	// It claims one save more than it made.
	return results.Load{Requests: 2}, nil, err
}

func TestAnOutsideEngineIsCheckedAgainstTheStore(t *testing.T) {
	testenv.Slow(t)
	w := example(t, "documents")
	settings, err := load.Settings(w, load.Demand{Payloads: w.Payloads, Overrides: workload.Scenario{Operations: []string{"save"}}})
	if err != nil {
		t.Fatal(err)
	}
	http1 := variant("cbor", "fxamacker-cbor", results.Uncompressed)
	http2 := http1
	http2.Transport = loadgen.HTTP2
	rows, err := load.Run(t.Context(), w, stage.Options{Effort: stage.Quick}, load.Options{Service: goService, Engine: oneCallEngine{}},
		[]load.Test{{Setting: settings[0], Variants: []load.Variant{http1, http2}}})
	if err != nil || len(rows.Loads) != 1 || len(rows.Skipped) != 1 {
		t.Fatalf("%+v, %v", rows, err)
	}
	if row := rows.Loads[0]; row.Engine != "one-call" || *row.Stored != 1 || row.ServerCPUUS <= 0 {
		t.Errorf("%+v", row)
	}
	if !slices.ContainsFunc(rows.Warnings, func(w results.Warning) bool { return w.Code == "store-count" }) {
		t.Errorf("warnings: %v", rows.Warnings)
	}
}
