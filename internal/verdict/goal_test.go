package verdict_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/verdict"
)

var formatOf = map[string]string{
	"std": "json", "fast": "json", "other": "json", "Codable": "json", "protojson": "protojson",
	"pb": "protobuf", "SwiftProtobuf": "protobuf", "fb": "flatbuffers",
}

func asked() *results.Results {
	return &results.Results{Question: &results.Question{
		Payload: "all", Server: "go", Client: "go", Network: "4g", ServerLibrary: "std", ClientLibrary: "std", Compression: "none", Margin: 0.1,
	}}
}

// fetch takes a case as "library" or "library+compression".
func fetch(name string, samples []float64) results.Fetch {
	library, compression, _ := strings.Cut(name+"+none", "+")
	return results.Fetch{
		Payload: "all", Network: "4g", Server: "go", Client: "go", Connection: "warm", Format: formatOf[library],
		Library: library, ServerLibrary: library, Compression: strings.TrimSuffix(compression, "+none"),
		MedianMS: stats.Summarize(samples).Median, SamplesMS: samples,
	}
}

func waits(noise float64, ms map[string]float64) *results.Results {
	r := asked()
	for name, median := range ms {
		r.Fetches = append(r.Fetches, fetch(name, resultstest.Samples(median, noise)))
	}
	return r
}

func adviceFor(t *testing.T, r *results.Results, goal string) results.Advice {
	t.Helper()
	for _, advice := range verdict.Decide(r) {
		if advice.Goal == goal {
			return advice
		}
	}
	t.Fatalf("no advice for %s", goal)
	return results.Advice{}
}

func short(a results.Advice) string { return a.Advice + " " + a.Library + "+" + a.Compression }

func expect(t *testing.T, a results.Advice, want string, phrases ...string) {
	t.Helper()
	if short(a) != want {
		t.Errorf("got %q, want %q: %s", short(a), want, a.Text)
	}
	said := a.Text + " " + strings.Join(a.Conditions, " ") + " " + strings.Join(a.Caveats, " ")
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			t.Errorf("%q is missing from: %s", phrase, said)
		}
	}
}

type ms = map[string]float64

func TestEveryKindOfAdvice(t *testing.T) {
	for name, test := range map[string]struct {
		noise      float64
		waits      ms
		want, says string
	}{
		"a 50-byte reply on 4g": {0.001, ms{"std": 60.4, "std+gzip": 60.5, "fast": 60.3, "pb": 60.2}, "stay std+none", "Stay as you are."},
		"compression is enough": {0.05, ms{"std": 410, "std+gzip": 190, "pb": 260, "pb+gzip": 184}, "compress std+gzip",
			"Compress first. gzip cuts the wait on 4g (warm connection) from 410 ms to 190 ms. Migrating to protobuf (pb) with gzip would save 3% more, which is within noise."},
		"a faster library is enough":     {0.01, ms{"std": 10, "std+gzip": 14, "fast": 4, "pb": 3.7}, "switch-library fast+none", "under the 10% margin"},
		"migrating pays":                 {0.01, ms{"std": 10, "fast": 6, "pb": 3}, "migrate pb+none", "With less effort, fast gets to 6 ms."},
		"exactly the margin":             {0.01, ms{"std": 100, "pb": 90}, "migrate pb+none", "No other json library was weighed"},
		"past the margin, within noise":  {0.6, ms{"std": 100, "pb": 85}, "stay std+none", "The machine was noisy"},
		"the rival is the best cheaper":  {0.01, ms{"std": 100, "fast": 93, "pb": 86}, "stay std+none", "would save 8% over fast"},
		"nothing is better":              {0.01, ms{"std": 100, "pb": 120}, "stay std+none", "No other format does better."},
		"nothing else was measured":      {0.01, ms{"std": 100}, "stay std+none", "No other format was measured."},
		"protojson is not a way out":     {0.01, ms{"std": 100, "protojson": 50}, "stay std+none", "Stay"},
		"gzip takes a near tie":          {0.001, ms{"std": 400, "std+gzip": 200, "std+zstd": 196, "std+br": 193}, "compress std+gzip", "gzip"},
		"a clear winner beats the order": {0.001, ms{"std": 400, "std+gzip": 200, "std+zstd": 150, "std+br": 148}, "compress std+zstd", "zstd"},
		"protobuf takes a near tie":      {0.001, ms{"std": 400, "pb": 200, "fb": 195}, "migrate pb+none", "protobuf"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, adviceFor(t, waits(test.noise, test.waits), results.GoalLatency), test.want, test.says)
		})
	}
}

func TestFewSamplesAreJudgedWarily(t *testing.T) {
	for _, test := range []struct {
		today, other []float64
		want         string
	}{
		{[]float64{100, 101, 102}, []float64{80, 81, 82}, "migrate pb+none"},
		{[]float64{100, 101, 102}, []float64{80, 81, 100}, "stay std+none"},
		{[]float64{100}, []float64{85}, "stay std+none"},
		{[]float64{100}, []float64{50}, "migrate pb+none"},
	} {
		r := asked()
		r.Fetches = []results.Fetch{fetch("std", test.today), fetch("pb", test.other)}
		expect(t, adviceFor(t, r, results.GoalLatency), test.want, "fewer than six samples")
	}
}

func TestAdviceStartsFromTheUsersBaseline(t *testing.T) {
	r := waits(0.01, ms{"std": 400, "std+gzip": 200, "fast+gzip": 150, "fast": 100, "pb+gzip": 145, "protojson": 900})
	r.Question.ServerLibrary, r.Question.ClientLibrary, r.Question.Compression = "fast", "fast", "gzip"
	expect(t, adviceFor(t, r, results.GoalLatency), "stay fast+gzip", "dropping it cuts the wait on 4g (warm connection) from 150 ms to 100 ms")

	r.Question.Format, r.Question.ServerLibrary, r.Question.ClientLibrary, r.Question.Compression = "protojson", "protojson", "protojson", "none"
	expect(t, adviceFor(t, r, results.GoalLatency), "migrate fast+none", "from 900 ms")

	r.Question.Network = "edge"
	if got := verdict.Decide(r); len(got) > 0 {
		t.Errorf("advice for a network that wasn't measured: %v", got)
	}
}

func TestClientAndServerLanguagesDiffer(t *testing.T) {
	r := waits(0.01, ms{"Codable": 400, "SwiftProtobuf": 200})
	r.Question.Client, r.Question.ClientLibrary = "swift", ""
	r.Runtimes = []results.Runtime{{Language: "swift", Standard: "Codable"}}
	for i, row := range r.Fetches {
		r.Fetches[i].Client, r.Fetches[i].ServerLibrary = "swift", map[string]string{"json": "std", "protobuf": "pb"}[row.Format]
	}
	r.Fetches[0].Estimated, r.Fetches[0].Estimate = true, "decoding was timed apart"
	r.Codecs = []results.Codec{{Language: "go", Library: "pb", Traits: []string{"untyped", "no-utf8-check"}}}
	advice := adviceFor(t, r, results.GoalLatency)
	expect(t, advice, "migrate SwiftProtobuf+none", "pb in the server and SwiftProtobuf in the client",
		"estimated: decoding was timed apart", "pb accepts invalid UTF-8")
	if advice.ServerLibrary != "pb" {
		t.Errorf("the server's library is %q", advice.ServerLibrary)
	}
}

func TestServerCPUComesFromComparableLoadRows(t *testing.T) {
	r := resultstest.Full()
	unfair := r.Loads[0]
	unfair.Library, unfair.Format, unfair.ServerCPUUS, unfair.ServerCPUSamplesUS = "cheat", "cbor", 10, resultstest.Samples(10, 0.01)
	otherTransport, failing := unfair, unfair
	otherTransport.Transport, failing.Failed = "grpc", failing.Requests/2
	r.Loads = append(r.Loads, otherTransport, failing)

	advice := adviceFor(t, r, results.GoalServerCPU)
	expect(t, advice, "migrate vtprotobuf+none", "from 510 µs to 184 µs", "saves 0.16 cores and 200,000 GB a month", "synthetic")
	// 326 µs and 155 kB fewer, 500 times a second.
	if math.Abs(*advice.CoresSaved-0.163) > 1e-6 || math.Abs(*advice.MonthlyGBSaved-200_880) > 1e-3 {
		t.Errorf("saves %v cores and %v GB", *advice.CoresSaved, *advice.MonthlyGBSaved)
	}

	whole := *advice.CoresSaved
	r.Endpoints = []results.Endpoint{{Payload: "all", Weight: 0.25}, {Payload: "other", Weight: 0.75}}
	if cores := *adviceFor(t, r, results.GoalServerCPU).CoresSaved; cores != whole/4 {
		t.Errorf("an endpoint with a quarter of the calls saves %v cores of %v", cores, whole)
	}

	r.Loads, r.Question.Traffic = nil, 0
	advice = adviceFor(t, r, results.GoalServerCPU)
	expect(t, advice, "migrate vtprotobuf+none", "from 390 µs to 64 µs", "estimated from encoding and compression times")
	if advice.CoresSaved != nil {
		t.Error("cores were saved with no traffic")
	}
}

func TestBytes(t *testing.T) {
	for want, sizes := range map[string][4]int{
		"stay std+none":     {50, 74, 48, 72},
		"compress std+gzip": {311_000, 70_000, 156_000, 67_000},
		"migrate +none":     {50, 74, 20, 44},
	} {
		r := asked()
		for i, bytes := range sizes {
			r.Sizes = append(r.Sizes, results.Size{Payload: "all", Format: []string{"json", "protobuf"}[i/2], Compression: []string{"none", "gzip"}[i%2], Bytes: bytes})
		}
		advice := adviceFor(t, r, results.GoalBytes)
		expect(t, advice, want)
		if advice.Advice == results.Migrate {
			expect(t, advice, want, "30 B a reply, less than the headers")
		}
	}
}

func TestWhatWouldChangeTheAnswer(t *testing.T) {
	// gzip saves 241 kB for 4.35 ms of work, which 440 Mbit/s carries in the same time.
	advice := adviceFor(t, resultstest.Full(), results.GoalLatency)
	expect(t, advice, "compress encoding/json+gzip", "breaks even at about 440 Mbit/s", "Above an estimated 170 Mbit/s", "doesn't change the advice on 4g")
	if advice.BreakEvenKbps != 440_000 {
		t.Errorf("break-even is %v kbit/s", advice.BreakEvenKbps)
	}

	r := asked()
	for _, row := range []struct {
		library      string
		wait, decode float64
	}{{"std", 10, 6}, {"fb", 9.8, 5.8}} {
		warm := fetch(row.library, resultstest.Samples(row.wait, 0.01))
		warm.Phases.DecodeMS = row.decode
		cold := fetch(row.library, resultstest.Samples(map[string]float64{"std": 40, "fb": 20}[row.library], 0.01))
		cold.Connection = "cold"
		r.Fetches = append(r.Fetches, cold, warm)
	}
	r.Codecs = []results.Codec{{Payload: "all", Language: "go", Library: "fb", Operation: results.Peek, MedianNS: 30}}
	expect(t, adviceFor(t, r, results.GoalLatency), "stay std+none",
		"fb does it in 30 ns, and the advice becomes: migrate to flatbuffers (fb)", "On a cold connection the advice becomes: migrate")
}

func TestAdviceSurvivesNoiseAndRowOrder(t *testing.T) {
	for seed := range uint64(50) {
		random, r := rand.New(rand.NewPCG(seed, 0)), resultstest.Full()
		r.Question.Network = []string{"4g", "slow-4g"}[seed%2]
		for i, row := range r.Fetches {
			r.Fetches[i].MedianMS = row.MedianMS * (0.99 + 0.02*random.Float64())
			r.Fetches[i].SamplesMS = resultstest.Samples(r.Fetches[i].MedianMS, 0.02*random.Float64())[:3+3*(seed/2%2)]
		}
		random.Shuffle(len(r.Fetches), func(i, j int) { r.Fetches[i], r.Fetches[j] = r.Fetches[j], r.Fetches[i] })
		expect(t, adviceFor(t, r, results.GoalLatency), "compress encoding/json+gzip")
	}
}
