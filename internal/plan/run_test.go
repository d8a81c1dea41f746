package plan

import (
	"bytes"
	"context"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stack"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

func (s *script) answer(t *testing.T, baseline string) *results.Results {
	t.Helper()
	answer, err := s.ask(baseline)
	if err != nil || answer.Decision == nil {
		t.Fatalf("%v; failed %v, skipped %v", err, s.Rows.Failed, s.Rows.Skipped)
	}
	r := &results.Results{Version: results.Version, Workload: s.workload.Describe(), LeftOut: s.workload.LeftOut, Rows: s.evidence()}
	answer.Fill(r, s.workload, "whichwire verify URL --results whichwire-out/results.json")
	return r
}

func (s *script) advice(t *testing.T, baseline string) *results.Recommendation {
	t.Helper()
	return s.answer(t, baseline).Recommendation
}

func (s *script) measuredWhole(setup results.Setup) bool {
	server := setup
	server.ClientLibrary = ""
	return slices.ContainsFunc(s.Rows.Fetches, func(row results.Fetch) bool { return row.Setup() == setup && !row.Estimated }) &&
		slices.ContainsFunc(s.Rows.Loads, func(row results.Load) bool { return row.Setup() == server })
}

// inADatacenter makes CPU all that counts, so that libraries matter.
func (s *script) inADatacenter() *script {
	s.situation.Network.Networks[0], s.situation.Terms.PriceEgress, s.situation.Terms.Traffic = link.Datacenter, 0, 50_000
	return s
}

func bank(t *testing.T, filters Filters) *script {
	t.Helper()
	return newScript(t, "bank", workload.Options{}, filters)
}

func capture(t *testing.T, name string, traffic float64) *script {
	t.Helper()
	s := newScript(t, testenv.Path("testdata", "cases", name), workload.Options{}, Filters{})
	s.situation.Terms.Traffic = traffic
	return s
}

func changesOf(a *results.Recommendation) (changes []string) {
	for _, change := range a.Changes {
		changes = append(changes, change.Kind+" "+change.Where)
	}
	return changes
}

func TestOnlyWhatTheAnswerRestsOnIsMeasured(t *testing.T) {
	t.Parallel()
	s := bank(t, Filters{})
	a := s.advice(t, "")
	if a.Text != "Turn on gzip. Don't migrate." || a.Compressor != "klauspost" || !s.measuredWhole(a.Today.Setup) || !s.measuredWhole(a.Setup) || a.Advised.Estimated {
		t.Errorf("%q, %+v; fetches %+v", a.Text, a.Setup, s.Rows.Fetches)
	}
	if protobuf := a.Declined[0].Outcome; protobuf.Format != format.Protobuf || protobuf.Coding != a.Coding || protobuf.Estimated {
		t.Errorf("Protobuf on top is %+v", protobuf)
	}
	if len(s.Rows.Fetches) > 4 || len(s.Rows.Codecs) > 0 {
		t.Errorf("%d set-ups were fetched and %d codecs timed, though no library could matter", len(s.Rows.Fetches), len(s.Rows.Codecs))
	}
}

func TestThoroughMeasuresEverySetUp(t *testing.T) {
	t.Parallel()
	s := newScript(t, "documents", workload.Options{}, Filters{})
	s.common.Effort = stage.Thorough
	answer, err := s.ask("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range answer.Decision.Everything() {
		if !s.measuredWhole(c.Setup) {
			t.Errorf("not measured: %+v", c)
		}
	}
}

func TestWhatTheUserNamesIsMeasured(t *testing.T) {
	t.Parallel()
	s := newScript(t, "documents", workload.Options{}, Filters{Libraries: Filter{"protojson", "vtprotobuf"}})
	s.libraries = append(s.libraries, scriptedLibrary{"protojson", format.ProtoJSON, 9, 20})
	s.advice(t, "")
	for name, f := range map[string]string{"protojson": format.ProtoJSON, "vtprotobuf": format.Protobuf} {
		setup := results.Setup{Format: f, Transport: results.HTTP1, Coding: results.Uncompressed, ServerLibrary: name, ClientLibrary: name}
		peeked := slices.ContainsFunc(s.Rows.Codecs, func(row results.Codec) bool { return row.Library == name && row.Operation == results.Peek })
		if !s.measuredWhole(setup) || !peeked {
			t.Errorf("%s: measured whole %v, peeked %v", name, s.measuredWhole(setup), peeked)
		}
	}
}

func TestAMeasurementThatOverturnsAnEstimateCallsForAnother(t *testing.T) {
	t.Parallel()
	expected := bank(t, Filters{}).advice(t, "").Coding
	s := bank(t, Filters{})
	s.hiddenMS = map[results.Coding]float64{expected: 1000}
	if a := s.advice(t, ""); a.Coding == expected || !s.measuredWhole(a.Setup) {
		t.Errorf("%q with %v; measured whole: %v", a.Text, a.Coding, s.measuredWhole(a.Setup))
	}
}

func TestABusySpellDoesNotDecide(t *testing.T) {
	t.Parallel()
	expected := bank(t, Filters{}).advice(t, "")
	s := bank(t, Filters{})
	s.hiddenMS, s.busy = map[results.Coding]float64{expected.Coding: 1000}, true
	if a := s.advice(t, ""); a.Advised != expected.Advised || !strings.Contains(a.Confidence, "noisy") {
		t.Errorf("%q %s", a.Text, a.Confidence)
	}
}

func TestEachEndsLibraryIsChosenOnItsOwnWork(t *testing.T) {
	t.Parallel()
	for direction, want := range map[string]string{results.Reply: "writer", results.Request: "reader"} {
		s := newScript(t, "bank", workload.Options{Direction: direction}, Filters{Formats: Filter{format.JSON}}).inADatacenter()
		if a := s.advice(t, ""); a.ServerLibrary != want || !s.measuredWhole(a.Setup) {
			t.Errorf("a %s: %q", direction, a.Text)
		}
	}
}

func TestGRPCIsMeasuredOnceAMigrationIsAdvised(t *testing.T) {
	t.Parallel()
	s := bank(t, Filters{}).inADatacenter()
	s.libraries = slices.Delete(s.libraries, 1, 3)
	a := s.advice(t, "")
	overGRPC := a.Setup
	overGRPC.Transport = results.GRPC
	if a.Text != "Migrate to Protobuf." || !s.measuredWhole(overGRPC) {
		t.Errorf("%q; gRPC was measured: %v", a.Text, s.measuredWhole(overGRPC))
	}
}

func TestALibraryThatFailedIsLeftOutByName(t *testing.T) {
	t.Parallel()
	s := bank(t, Filters{}).inADatacenter()
	s.broken = "writer"
	if a := s.advice(t, ""); a.ServerLibrary == "writer" ||
		!slices.ContainsFunc(s.Rows.Skipped, func(row results.Skipped) bool { return strings.Contains(row.What, "go writer") }) {
		t.Errorf("%q; skipped %v", a.Text, s.Rows.Skipped)
	}
}

func TestLaunchesGoWhereTheChoiceIsClose(t *testing.T) {
	var rows []results.Codec
	for _, ns := range []float64{100, 110, 1000} {
		rows = append(rows, results.Codec{Language: "go", Format: "json", Operation: results.Encode, MedianNS: ns, SamplesNS: []float64{ns}})
	}
	settled := (&rig{Plan: new(Plan)}).settled
	if settled(rows[0], rows) || settled(rows[1], rows) || !settled(rows[2], rows) || !settled(rows[0], []results.Codec{rows[0], rows[2]}) {
		t.Error("only the two close rows should stay open")
	}
}

func TestTheBaselineSetsToday(t *testing.T) {
	t.Parallel()
	a := bank(t, Filters{}).advice(t, "WRITER+GZIP:1")
	if today := a.Today; today.ServerLibrary != "writer" || today.Coding != (results.Coding{Compression: "gzip", Level: 1}) || a.Advice == results.Migrate {
		t.Errorf("%q from %#v", a.Text, today)
	}
	s := bank(t, Filters{})
	if _, err := s.ask("writre"); !badinput.Is(err) || !strings.Contains(err.Error(), "writer") || len(s.Rows.Fetches)+len(s.Rows.Codecs) > 0 {
		t.Errorf("a typo should be refused before anything is timed: %v", err)
	}
}

func TestAHoleIsNamedAndNeverRuledOn(t *testing.T) {
	t.Parallel()
	other := bank(t, Filters{}).inADatacenter()
	other.situation.Server = stack.Find(stack.Server, "other")
	lacking := bank(t, Filters{}).inADatacenter()
	lacking.libraries = lacking.libraries[:3]
	for hole, s := range map[string]*script{
		"compression":           bank(t, Filters{Codings: []results.Coding{results.Uncompressed}}),
		"a faster JSON library": bank(t, Filters{Libraries: Filter{"vtprotobuf"}}).inADatacenter(),
		"Protobuf wasn't":       bank(t, Filters{Formats: Filter{format.JSON}}),
		"Protobuf in net/http":  lacking,
		"the codec's CPU":       other,
	} {
		if a := s.advice(t, ""); a.Advice == results.Migrate || !strings.Contains(a.Text, "can't be judged, since "+hole) {
			t.Errorf("%s: %q", hole, a.Text)
		}
	}
}

func TestAnEstimateIsShownBeforeAnythingIsBuilt(t *testing.T) {
	t.Parallel()
	s := bank(t, Filters{})
	toldBeforeBuild := ""
	s.stages.prepare = func(ctx context.Context, w *workload.Workload, language runner.Language, o stage.Options) (*stage.Runner, results.Rows) {
		toldBeforeBuild = strings.Join(s.told, "\n")
		return s.prepare(ctx, w, language, o)
	}
	if s.advice(t, ""); !strings.HasPrefix(toldBeforeBuild, "First estimate: Turn on gzip.") {
		t.Errorf("told %q", toldBeforeBuild)
	}
}

func TestTodayIsWhatWasSent(t *testing.T) {
	t.Parallel()
	r := capture(t, "nginx_level_1.har", 100).answer(t, "")
	a, q := r.Recommendation, r.Question
	if a.Today.Bytes != 15956 || a.Today.Coding != (results.Coding{Compression: "gzip", Level: 1}) || q.Proxy != "nginx" || q.Server != "php" || q.Client != "browser" {
		t.Errorf("today is %+v, on %+v", a.Today, q)
	}
	if got := changesOf(a); !slices.Equal(got, []string{"compress nginx"}) {
		t.Errorf("%q: %v", a.Text, got)
	}

	a = capture(t, "escaped_text.har", 1000).advice(t, "")
	if a.Today.Bytes != 4308 {
		t.Errorf("today is %+v", a.Today)
	}
	a = capture(t, "unchanged_polls.har", 200).advice(t, "")
	if !slices.Contains(changesOf(a), "revalidate asgi") || math.Abs(float64(a.Advised.Bytes)/float64(a.Today.Bytes)-0.25) > 0.02 {
		t.Errorf("%q: %v, to %+v", a.Text, changesOf(a), a.Advised)
	}
}

func TestAStackWithNoToolchainGetsAnEstimate(t *testing.T) {
	t.Parallel()
	s := capture(t, "unchanged_polls.har", 200)
	s.missing = []string{"python", "browser"}
	a := s.advice(t, "")
	if caveats := strings.Join(a.Caveats, " "); a.Advice != results.Revalidate || !a.Advised.Estimated ||
		!strings.Contains(caveats, "python server can't be built") || !strings.Contains(caveats, "browser client can't be run") {
		t.Errorf("%q; %s", a.Text, caveats)
	}
}

func TestLeavingEndpointsOutDoesNotSpreadTheTraffic(t *testing.T) {
	t.Parallel()
	s := capture(t, "nginx_level_1.har", 100)
	s.workload.Unmeasured = 0.999
	if a := s.advice(t, ""); a.Advice != results.Stay {
		t.Errorf("a tenth of a request a second can't save $5 a month: %q, %v", a.Text, a.Reasons)
	}
}

var update = flag.Bool("update", false, "rewrite the scripted results")

// TestScriptedResultsAreCurrent keeps the files that the golden reports are made from true to the rules.
func TestScriptedResultsAreCurrent(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]*script{
		"reply.json": bank(t, Filters{}), "api.json": capture(t, "shop.har", 5000), "polls.json": capture(t, "unchanged_polls.har", 200),
	} {
		var text bytes.Buffer
		if err := results.Write(&text, s.answer(t, "")); err != nil {
			t.Fatal(err)
		}
		path := testenv.Path("testdata", "scripted", name)
		if *update {
			if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if kept, _ := os.ReadFile(path); !bytes.Equal(kept, text.Bytes()) {
			t.Errorf("%s is out of date; run `go test ./internal/plan -update`, and then the same for ./cmd/whichwire -run Golden", path)
		}
	}
}
