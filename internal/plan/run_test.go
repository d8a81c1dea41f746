package plan

import (
	"context"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/workload"
)

func (s *script) advice(t *testing.T, baseline string) *results.Recommendation {
	t.Helper()
	answer, err := s.ask(baseline)
	if err != nil || answer.Recommendation == nil {
		t.Fatalf("%v; failed %v, skipped %v", err, s.Rows.Failed, s.Rows.Skipped)
	}
	return answer.Recommendation
}

func (s *script) measuredWhole(setup results.Setup) bool {
	server := setup
	server.ClientLibrary = ""
	return slices.ContainsFunc(s.Rows.Fetches, func(row results.Fetch) bool { return row.Setup() == setup && !row.Estimated }) &&
		slices.ContainsFunc(s.Rows.Loads, func(row results.Load) bool { return row.Setup() == server })
}

// weighed lists the server's or the client's libraries among the fetch rows of a format.
func (s *script) weighed(format string, end func(results.Fetch) string) (names []string) {
	for _, row := range s.Rows.Fetches {
		if row.Format == format {
			names = append(names, end(row))
		}
	}
	return unique(names)
}

func inServer(row results.Fetch) string { return row.ServerLibrary }
func inClient(row results.Fetch) string { return row.Library }

func bank(t *testing.T, filters Filters) *script {
	return newScript(t, "bank", workload.Options{}, filters)
}

func TestOnlyTheShortlistIsMeasuredWhole(t *testing.T) {
	s := bank(t, Filters{})
	a := s.advice(t, "")
	if a.Text != "Turn on gzip. Don't migrate." || !s.measuredWhole(a.Today.Setup) || !s.measuredWhole(a.Setup) || a.Advised.Estimated {
		t.Errorf("%q, steps %v; fetches %+v", a.Text, a.NextSteps, s.Rows.Fetches)
	}
	if measured := slices.DeleteFunc(slices.Clone(s.Rows.Fetches), func(row results.Fetch) bool { return row.Estimated }); len(measured) > 5 || len(s.Rows.Fetches) < 20 {
		t.Errorf("%d of %d set-ups were measured", len(measured), len(s.Rows.Fetches))
	}
	if !slices.ContainsFunc(s.Rows.Fetches, func(row results.Fetch) bool { return row.Transport == results.GRPC && !row.Estimated }) {
		t.Error("gRPC wasn't measured")
	}
}

func TestThoroughMeasuresEverySetUp(t *testing.T) {
	s := bank(t, Filters{})
	s.common.Effort = stage.Thorough
	s.advice(t, "")
	for _, row := range s.Rows.Fetches {
		if !s.measuredWhole(row.Setup()) {
			t.Errorf("not measured: %+v", row)
		}
	}
}

func TestQuickTimesLessUnlessFormatsAreNamed(t *testing.T) {
	for _, formats := range []Filter{nil, {"json", "cbor"}} {
		s := bank(t, Filters{Formats: formats})
		s.common.Effort, s.libraries = stage.Quick, append(s.libraries, scriptedLibrary{"slow", format.CBOR, 9, 20})
		if a := s.advice(t, ""); !s.measuredWhole(a.Today.Setup) || !s.measuredWhole(a.Setup) {
			t.Errorf("with %v, %q rests on an estimate", formats, a.Text)
		}
		peeked := slices.ContainsFunc(s.Rows.Codecs, func(row results.Codec) bool { return row.Operation == results.Peek })
		loaded := slices.ContainsFunc(s.Rows.Loads, func(row results.Load) bool { return row.Format == format.CBOR && row.Compression == "none" })
		told := slices.ContainsFunc(s.Rows.Warnings, func(w results.Warning) bool { return w.Code == "fewer-rows" })
		if named := formats != nil; peeked != named || loaded != named || told == named {
			t.Errorf("with %v: peeked %v, loaded %v, told %v", formats, peeked, loaded, told)
		}
	}
}

func TestAMeasurementThatOverturnsAnEstimateCallsForAnother(t *testing.T) {
	s := bank(t, Filters{})
	s.hiddenMS = map[results.Coding]float64{{Compression: "gzip", Level: 6}: 100}
	if a := s.advice(t, ""); a.Compression != "zstd" || !s.measuredWhole(a.Setup) {
		t.Errorf("%q; measured whole: %v", a.Text, s.measuredWhole(a.Setup))
	}
}

func TestEachEndsLibraryIsChosenOnItsOwnWork(t *testing.T) {
	for direction, want := range map[string][2]string{results.Reply: {"writer", "reader"}, results.Request: {"reader", "writer"}} {
		s := newScript(t, "beers", workload.Options{Direction: direction}, Filters{})
		s.advice(t, "")
		servers, clients := s.weighed("json", inServer), s.weighed("json", inClient)
		if len(servers) != 2 || len(clients) != 2 || !slices.Contains(servers, want[0]) || !slices.Contains(clients, want[1]) {
			t.Errorf("a %s: the server has %v, and the client %v", direction, servers, clients)
		}
		if protobuf := s.weighed("protobuf", inServer); !slices.Contains(protobuf, "protobuf-go") || !slices.Contains(protobuf, "vtprotobuf") {
			t.Errorf("the usual library should stand beside the fastest: %v", protobuf)
		}
	}
}

func TestALibraryThatFailedIsLeftOutByName(t *testing.T) {
	s := bank(t, Filters{})
	s.broken = "writer"
	s.advice(t, "")
	if servers := s.weighed("json", inServer); slices.Contains(servers, "writer") || !slices.Contains(servers, "reader") ||
		!slices.ContainsFunc(s.Rows.Skipped, func(row results.Skipped) bool { return strings.Contains(row.What, "go writer") }) {
		t.Errorf("weighed %v; skipped %v", servers, s.Rows.Skipped)
	}
}

func TestATieNeverHidesAGainOfTheMargin(t *testing.T) {
	row := func(name string, ns float64, traits ...string) results.Codec {
		return results.Codec{Library: name, MedianNS: ns, SamplesNS: resultstest.Samples(ns, 0.3), Traits: traits}
	}
	if got := fastest([]results.Codec{row("safe", 108), row("risky", 100, "no-utf8-check")}, 0.1); got != "safe" {
		t.Errorf("within the margin and the noise: %s", got)
	}
	if got := fastest([]results.Codec{row("safe", 112), row("risky", 100, "no-utf8-check")}, 0.1); got != "risky" {
		t.Errorf("past the margin: %s", got)
	}
}

func TestLaunchesGoWhereTheChoiceIsClose(t *testing.T) {
	x := &run{Plan: bank(t, Filters{}).Plan, Situation: Situation{Question: results.Question{Server: "go", ServerLibrary: "today"}}}
	var rows []results.Codec
	for _, ns := range []float64{100, 110, 1000} {
		rows = append(rows, results.Codec{Language: "go", Format: "json", Operation: results.Encode, MedianNS: ns, SamplesNS: []float64{ns}})
	}
	settled := x.settled(x.common.Payloads[0])
	peek := results.Codec{Language: "go", Format: "json", Operation: results.Peek, MedianNS: 1, SamplesNS: []float64{1}}
	if settled(rows[0], rows) || settled(rows[1], rows) || !settled(rows[2], rows) || !settled(rows[0], []results.Codec{rows[0], rows[2]}) || !settled(peek, rows) {
		t.Error("only the two close rows should stay open")
	}
}

func TestTheBaselineSetsToday(t *testing.T) {
	a := bank(t, Filters{}).advice(t, "WRITER+GZIP:1")
	if today := a.Today; today.ServerLibrary != "writer" || today.Coding != (results.Coding{Compression: "gzip", Level: 1}) || a.Advice == results.Migrate {
		t.Errorf("%q from %#v", a.Text, today)
	}
	s := bank(t, Filters{})
	if _, err := s.ask("writre"); !badinput.Is(err) || !strings.Contains(err.Error(), "writer") || len(s.Rows.Sizes)+len(s.Rows.Codecs) > 0 {
		t.Errorf("a typo should be refused before anything is measured: %v", err)
	}
}

func TestAFilterLeavesAHoleAndSaysSo(t *testing.T) {
	for hole, filters := range map[string]Filters{
		"compression":           {Codings: []results.Coding{results.Uncompressed}},
		"a faster JSON library": {Libraries: Filter{"vtprotobuf"}},
	} {
		if a := bank(t, filters).advice(t, ""); a.Advice == results.Migrate || !strings.Contains(a.Text, "can't be judged, since "+hole) {
			t.Errorf("%s: %q", hole, a.Text)
		}
	}
}

func TestSizesAreShownBeforeAnythingIsBuilt(t *testing.T) {
	s := bank(t, Filters{})
	toldBeforeBuild := ""
	s.stages.prepare = func(ctx context.Context, w *workload.Workload, language runner.Language, o stage.Options) (*stage.Runner, results.Rows) {
		toldBeforeBuild = strings.Join(s.told, "\n")
		return s.prepare(ctx, w, language, o)
	}
	if _, err := s.ask(""); err != nil {
		t.Fatal(err)
	}
	for _, f := range []string{format.JSON, format.Protobuf} {
		if want := f + " " + units.Bytes(s.bytes(s.workload.Payloads[0].Name, f, results.Uncompressed)); !strings.Contains(toldBeforeBuild, want) {
			t.Errorf("want %q in %q", want, toldBeforeBuild)
		}
	}
}
