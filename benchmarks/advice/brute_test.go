package advice_test

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/advice"
	"whichwire/internal/network/link"
	"whichwire/internal/plan"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

var samples = flag.String("samples", "", "a folder with the public samples that docs/figures.md names")

type input struct {
	name, network string
	traffic       float64
}

// inputs are at traffics and on networks that bring out each kind of change.
var inputs = []input{
	{"shop.har", "4g", 10}, {"nginx_level_1.har", "4g", 100}, {"unchanged_polls.har", "4g", 200}, {"escaped_text.har", "4g", 500},
	{"github_pull_request.json", "4g", 100}, {"penguins.json", "slow-4g", 10}, {"airports.csv", "4g", 10},
	{"k8s_pod_list.json", "4g", 50}, {"usgs_earthquakes.json", "lte", 10}, {"citm_catalog.json", "datacenter", 2000},
}

func (in input) path() string {
	if filepath.Ext(in.name) == ".har" {
		return testenv.Path("testdata", "cases", in.name)
	}
	return filepath.Join(*samples, in.name)
}

// run returns the advice, and the first estimate's line.
func (in input) run(b *testing.B, flags ...string) (*results.Recommendation, string) {
	result := clitest.Run(b, append([]string{"run", in.path(), "--network", in.network, "--traffic", fmt.Sprint(in.traffic)}, flags...)...)
	result.OK(b)
	r, err := results.Read(filepath.Join(result.Dir, "whichwire-out", "results.json"))
	if err != nil || r.Recommendation == nil {
		b.Fatal(err, result.Stderr)
	}
	return r.Recommendation, regexp.MustCompile(`First estimate: [^.]*`).FindString(result.Stderr)
}

// bruteForce measures every set-up whole.
func (in input) bruteForce(b *testing.B) []advice.Weighed {
	w, err := workload.Load([]string{in.path()}, workload.Options{})
	networks, networkErr := link.ParseAll([]string{in.network})
	if err := cmp.Or(err, networkErr); err != nil {
		b.Fatal(err)
	}
	effort := stage.Quick
	effort.Everything, effort.Run.Fetch, effort.Run.Load = true, 5*time.Minute, 120*time.Millisecond
	terms := advice.Terms{Traffic: in.traffic, Margin: advice.DefaultMargin, PriceCPU: advice.DefaultPriceCPU, PriceEgress: advice.DefaultPriceEgress}
	if networks[0] == link.Datacenter {
		terms.PriceEgress = 0
	}
	p := plan.New(b.Context(), w, stage.Options{Payloads: w.Payloads[:1], Effort: effort}, plan.Filters{}, plan.Stack{Clients: []results.Client{{Name: "go", Share: 1}}})
	answer, err := p.Run(plan.Situation{Terms: terms, Network: plan.Network{Networks: networks}, Tell: func(string) {}})
	if err != nil || answer.Decision == nil {
		b.Fatal(err, p.Rows.Failed)
	}
	b.Logf("brute force: %d fetch rows and %d load rows", len(p.Rows.Fetches)/2, len(p.Rows.Loads))
	return answer.Decision.Weighed()
}

var phrases = map[string]string{
	results.Minify: "minify", results.Compress: "gzip|zstd|\\bbr\\b|compression", results.Revalidate: "etags|a cache",
	results.SwitchLibrary: "switch to", results.Migrate: "migrate",
}

// kindsIn reads the kinds of change from an answer's first sentence.
func kindsIn(text string) (kinds []string) {
	text, _, _ = strings.Cut(strings.ToLower(text), ". ")
	for kind, phrase := range phrases {
		if regexp.MustCompile(phrase).MatchString(text) {
			kinds = append(kinds, kind)
		}
	}
	return slices.Sorted(slices.Values(kinds))
}

// BenchmarkAgainstBruteForce looks for a set-up that a default run should have advised.
func BenchmarkAgainstBruteForce(b *testing.B) {
	if *samples == "" {
		b.Skip("needs -samples")
	}
	var tried, quickAgrees, estimateAgrees int
	for _, in := range inputs {
		b.Run(in.name, func(b *testing.B) {
			a, estimate := in.run(b)
			quick, _ := in.run(b, "--quick")
			b.Logf("%s %v; --quick: %s; %s", a.Text, a.Codings, quick.Text, estimate)
			if tried++; slices.Equal(kindsIn(quick.Text), kindsIn(a.Text)) {
				quickAgrees++
			}
			if slices.Equal(kindsIn(estimate), kindsIn(a.Text)) {
				estimateAgrees++
			}
			lookForBetter(b, a, in.bruteForce(b))
		})
	}
	fmt.Printf("of %d inputs, --quick gives the same kinds of change on %d, and the first estimate on %d\n", tried, quickAgrees, estimateAgrees)
	if min(quickAgrees, estimateAgrees) < tried-1 {
		b.Error("the target is all but one")
	}
}

func lookForBetter(b *testing.B, a *results.Recommendation, all []advice.Weighed) {
	var texts []string
	for _, change := range a.Changes {
		texts = append(texts, change.Text)
	}
	// Brute force may have found another library the fastest. The advice then keeps its own run's figures.
	efforts := map[string]int{results.Stay: 0, results.Minify: 1, results.Compress: 1, results.Revalidate: 1, results.SwitchLibrary: 2, results.Migrate: 3}
	advised := advice.Weighed{Effort: efforts[a.Advice], Outcome: a.Advised}
	if at := slices.IndexFunc(all, func(w advice.Weighed) bool { return slices.Equal(w.Changes, texts) }); at >= 0 {
		advised = all[at]
	}
	var most float64
	for _, rival := range all {
		wait, cost := 1-rival.Outcome.WaitMS/advised.Outcome.WaitMS, 1-rival.Outcome.CostPerMillion/advised.Outcome.CostPerMillion
		if !rival.Passes || rival.Effort != advised.Effort && advised.Effort > 0 || min(wait, cost) < 0 {
			continue
		}
		if most = max(most, wait, cost); max(wait, cost) > 0.05 {
			b.Errorf("%v is better by %.1f%% in wait and %.1f%% in cost", rival.Changes, 100*wait, 100*cost)
		}
	}
	b.Logf("of %d sets of changes, the best that passes is %.1f%% better", len(all), 100*most)
}
