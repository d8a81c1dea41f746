package verdict_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/verdict"
)

func recommend(t *testing.T, r *results.Results) *results.Recommendation {
	t.Helper()
	recommendation, _ := verdict.Recommend(r)
	if recommendation == nil {
		t.Fatal("no recommendation")
	}
	return recommendation
}

func expectAnswer(t *testing.T, r *results.Results, want string, phrases ...string) *results.Recommendation {
	t.Helper()
	a := recommend(t, r)
	said := strings.Join(slices.Concat([]string{a.Text, a.Confidence, a.Work}, a.Reasons, a.Caveats), " ")
	if got := fmt.Sprint(a.Advice, " ", a.ServerLibrary, "+", a.Compression); got != want {
		t.Errorf("got %q, want %q: %s", got, want, said)
	}
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			t.Errorf("%q is missing from: %s", phrase, said)
		}
	}
	return a
}

var (
	statements = []option{
		plain("std", 365, 800, 321_000), gzipped("std", 141, 4100, 75_000), plain("fast", 362, 400, 321_000), gzipped("fast", 139, 3700, 75_000),
		plain("pb", 205, 500, 159_000), gzipped("pb", 138, 2900, 72_000),
	}
	numbers = []option{
		plain("std", 14, 5000, 964_000), gzipped("std", 60, 50_000, 440_000), plain("fast", 8, 2500, 964_000), plain("pb", 1.5, 250, 400_000),
	}
)

func TestCompressionComesBeforeAMigrationThatAddsLittle(t *testing.T) {
	a := expectAnswer(t, world(0.01, statements...), "compress std+gzip", "Turn on gzip. Don't migrate.",
		"Protobuf on top would save 2% of the wait and 4% of the cost.", "Both set-ups were measured")
	if today, advised := a.Today, a.Advised; math.Abs(today.CostPerMillion-28.8989) > 1e-3 || math.Abs(advised.CostPerMillion-6.7956) > 1e-3 ||
		today.WaitMS != 365 || advised.WaitMS != 141 || advised.ServerCPUUS != 4100 || advised.Bytes != 75_000 || advised.Estimated || a.Level != 6 {
		t.Errorf("today %#v, advised %#v", today, advised)
	}

	r := world(0.01, statements...)
	r.Question.Compression, r.Question.Level = "gzip", 6
	expectAnswer(t, r, "stay std+gzip", "Stay as you are. Don't migrate.")
}

func TestCostCountsOnlyWithTrafficAndAboveItsFloor(t *testing.T) {
	r := world(0.01, numbers...)
	r.Question.PriceEgress = 0
	expectAnswer(t, r, "stay std+none", "but only 12.5 ms a call", "From about 300 requests/s, fast at both ends would save enough")
	r.Question.Traffic = 400
	expectAnswer(t, r, "switch-library fast+none", "saves $28.80 a month")
	r.Question.Traffic = 5000
	expectAnswer(t, r, "migrate pb+none", "Migrate to Protobuf.")
	r.Question.Goal = results.GoalWait
	expectAnswer(t, r, "stay std+none")
}

func TestSmallGainsAddUp(t *testing.T) {
	r := world(0.001, plain("std", 400, 100, 1000), gzipped("std", 376, 100, 1000), gzipped("fast", 354, 100, 1000), gzipped("pb", 350, 100, 1000))
	expectAnswer(t, r, "compress std+gzip")
}

func TestAnEstimateHasNoHeadStartOnAMeasurement(t *testing.T) {
	for waitMS, want := range map[float64]string{134: "compress std+gzip", 125: "switch-library fast+gzip"} {
		r := world(0.001, plain("std", 365, 800, 321_000), gzipped("std", 150, 4100, 75_000), gzipped("fast", waitMS, 3700, 75_000))
		expectAnswer(t, r, "switch-library fast+gzip")
		r.Fetches[2].Estimated = true
		expectAnswer(t, r, want)
	}
}

func TestTheCompressionThatWasDisplacedIsMeasuredToo(t *testing.T) {
	zstd := option{setup("std", results.Coding{Compression: "zstd", Level: 3}), 120, 1500, 72_000}
	r := world(0.001, plain("std", 365, 800, 321_000), gzipped("std", 150, 4100, 75_000), zstd)
	expectAnswer(t, r, "compress std+zstd")
	if _, all := verdict.Shortlist(r, []string{"all"}); !slices.ContainsFunc(all, func(c verdict.Case) bool { return c.Coding == gzip }) {
		t.Errorf("gzip is missing from %v", all)
	}
}

func TestAGainWithinTheNoiseIsNotAdvised(t *testing.T) {
	options := []option{plain("std", 400, 100, 1000), gzipped("std", 400, 100, 1000), plain("pb", 330, 100, 1000)}
	expectAnswer(t, world(0.01, options...), "migrate pb+none")
	expectAnswer(t, world(0.4, options...), "stay std+none", "The machine was noisy")
}

func TestAGainIsNotBoughtWithALargerLoss(t *testing.T) {
	r := world(0.01, plain("std", 100, 100, 1000), gzipped("std", 85, 20_000, 900))
	r.Question.Traffic = 1000
	expectAnswer(t, r, "stay std+none")
	r.Question.Goal = results.GoalWait
	expectAnswer(t, r, "compress std+gzip", "the change costs")
}

func TestNoMigrationIsAdvisedOnAHole(t *testing.T) {
	uncompressed := slices.DeleteFunc(slices.Clone(statements), func(o option) bool { return o.Coding == gzip })
	expectAnswer(t, world(0.01, uncompressed...), "stay std+none", "A migration can't be judged, since compression wasn't measured.")

	r := world(0.01, plain("std", 400, 100, 1000), gzipped("std", 400, 100, 1000), plain("pb", 100, 100, 1000))
	r.Question.Clients = []results.Client{{Name: "go", Share: 0.5, Library: "std"}, {Name: "own", Share: 0.5, Library: "std"}}
	addRows(r, "all", "own", 0.01, plain("std", 400, 100, 1000), plain("pb", 100, 100, 1000))
	expectAnswer(t, r, "stay std+none", "since compression with the own client wasn't measured")

	r.Question.Clients, r.Question.Unweighed = []results.Client{{Name: "go", Share: 1, Library: "std"}}, []string{"fast"}
	expectAnswer(t, r, "stay std+none", "since a faster JSON library wasn't measured")
}

func TestGRPCMustBeatProtobufOverHTTP(t *testing.T) {
	overGRPC := func(waitMS float64) option {
		o := plain("pb", waitMS, 100, 1000)
		o.Transport = results.GRPC
		return o
	}
	http := []option{plain("std", 400, 100, 1000), gzipped("std", 400, 100, 1000), plain("pb", 200, 100, 1000)}
	if a := expectAnswer(t, world(0.01, append(http, overGRPC(195))...), "migrate pb+none", "gRPC on top would save 3% of the wait"); a.Transport != results.HTTP1 {
		t.Errorf("transport %s", a.Transport)
	}
	if a := expectAnswer(t, world(0.01, append(http, overGRPC(150))...), "migrate pb+none", "Move to gRPC."); a.Transport != results.GRPC {
		t.Errorf("transport %s", a.Transport)
	}
}

func TestAStandInIsJudgedAtTheShippedLibrarysSpeed(t *testing.T) {
	r := world(0.01, plain("std", 400, 100, 1000), gzipped("std", 400, 100, 1000), plain("pb", 340, 100, 1000))
	expectAnswer(t, r, "migrate pb+none")
	r.Question.StandIns = []results.StandIn{{Language: "go", Library: "pb", Text: "Apps ship a slower one.", EncodeFactor: 1, DecodeFactor: 2.7}}
	expectAnswer(t, r, "stay std+none", "Apps ship a slower one. The advice was judged at that slower speed.")
}

func TestATargetsOwnTimeShrinksAGain(t *testing.T) {
	r := world(0.001, plain("std", 70, 100, 1000), gzipped("std", 60, 100, 900))
	expectAnswer(t, r, "compress std+gzip")
	target := r.Fetches[0]
	r.Fetches[0].RequestMS = 63
	target.Server, target.RequestMS = "target", 363
	r.Fetches = append(r.Fetches, target)
	if a := expectAnswer(t, r, "stay std+none", "gzip would save 3% of the wait", "Your server's own time, 300 ms a call"); math.Abs(a.Today.WaitMS-370) > 1e-6 {
		t.Errorf("today's wait is %v", a.Today.WaitMS)
	}
}

func TestAClientThatGainsLittleKeepsJSON(t *testing.T) {
	r := world(0.01, plain("std", 400, 100, 1000), gzipped("std", 400, 100, 1000), plain("pb", 200, 100, 1000))
	r.Question.Clients = []results.Client{{Name: "go", Share: 0.7, Library: "std"}, {Name: "browser", Share: 0.3, Library: "std"}}
	addRows(r, "all", "browser", 0.01, plain("std", 300, 100, 1000), gzipped("std", 300, 100, 1000), plain("pb", 295, 100, 1000))
	a := expectAnswer(t, r, "migrate pb+none", "Keep the browser client on JSON.")
	if browser := a.Clients[1].Advised; browser.Format != "json" || browser.WaitMS != 300 || math.Abs(a.Advised.WaitMS-230) > 1e-6 {
		t.Errorf("browser %#v; all %#v", browser, a.Advised)
	}
}

// api has the headline payload, and twenty polls that were only sized.
func api(options []option) *results.Results {
	r := world(0.01, options...)
	r.Endpoints = []results.Endpoint{{Name: "GET /heavy", Payload: "all", Direction: results.Reply, Weight: 0.2}}
	for i := range 20 {
		name := fmt.Sprint("GET /poll", i)
		r.Endpoints = append(r.Endpoints, results.Endpoint{Name: name, Payload: name, Direction: results.Reply, Weight: 0.04})
		for _, o := range options {
			o.bytes = 20 + o.bytes/10_000
			addSize(r, name, o)
		}
	}
	return r
}

func TestAnAPIIsChangedOnlyWhereItPays(t *testing.T) {
	r := api(statements)
	if a := expectAnswer(t, r, "compress std+gzip", "1 of 21 endpoints carries 100% of the gain"); a.MinBytes != 1024 || !a.Advised.Estimated {
		t.Errorf("least size %d; %#v", a.MinBytes, a.Advised)
	}

	r = api(numbers)
	r.Question.Traffic, r.Question.PriceEgress = 50_000, 0
	expectAnswer(t, r, "migrate pb+none", "Migrate 1 endpoint to Protobuf.")
	_, ranked := verdict.Recommend(r)
	if top, last := ranked[0], ranked[20]; top.Name != "GET /heavy" || top.Format != "protobuf" || *top.Share != 1 || top.Advised.Estimated ||
		last.Advice != results.Stay || last.Format != "json" || !last.Today.Estimated {
		t.Errorf("first %+v; last %+v", top, last)
	}
}

func TestTheAdviceIsNeverBeatenOnBothByNoMoreEffort(t *testing.T) {
	random, advised := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for round := range 400 {
		options := randomOptions(random)
		r := world(0.1*random.Float64(), options...)
		r.Question.Traffic = []float64{0, 1, 100, 10_000}[random.IntN(4)]
		a := recommend(t, r)
		advised[a.Advice] = true
		for _, o := range options {
			// To beat is to win by the margin. A floor or noise is no excuse where it takes no more effort.
			if o.effort() <= slices.Index(byEffort, a.Advice) && o.waitMS < 0.9*a.Advised.WaitMS && o.costPerMillion() < 0.9*a.Advised.CostPerMillion {
				t.Fatalf("round %d: %s with %s beats %q", round, o.ServerLibrary, o.Coding, a.Text)
			}
		}
	}
	if len(advised) != len(byEffort) {
		t.Errorf("only %v came up", advised)
	}
}

func TestMoreTrafficNeverLowersTheEffortUnderGoalCost(t *testing.T) {
	random, rose := rand.New(rand.NewPCG(2, 2)), 0
	for round := range 60 {
		r, before := world(0.1*random.Float64(), randomOptions(random)...), 0
		r.Question.Goal = results.GoalCost
		for r.Question.Traffic = 0.01; r.Question.Traffic < 1e5; r.Question.Traffic *= 3 {
			effort := slices.Index(byEffort, recommend(t, r).Advice)
			if effort < before {
				t.Fatalf("round %d: at %g requests/s the advice fell from %s to %s", round, r.Question.Traffic, byEffort[before], byEffort[effort])
			} else if effort > before {
				rose++
			}
			before = effort
		}
	}
	if rose < 30 {
		t.Errorf("the effort rose only %d times", rose)
	}
}
