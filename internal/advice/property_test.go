package advice

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

func TestTheRulesHoldInMadeUpWorlds(t *testing.T) {
	const worlds, parts = 10_000, 4
	for part := range uint64(parts) {
		t.Run(fmt.Sprint(part), func(t *testing.T) {
			t.Parallel()
			seen := map[string]int{}
			for seed := part; seed < worlds; seed += parts {
				w := newWorld(seed)
				d := w.settle()
				r := d.Recommend(results.Workload{}, "")
				seen[r.Advice]++
				if err := errors.Join(beatsToday(d, r), isUnbeaten(d), keepsCompression(d, r), showsWhatItJudged(d, r), leavesHolesOpen(w, r)); err != nil {
					t.Fatalf("world %d, %q: %v", seed, r.Text, err)
				}
			}
			if len(seen) != 6 {
				t.Errorf("some kinds of advice never came up: %v", seen)
			}
		})
	}
}

// shown is what a reader is given of a set of changes: the mean, each endpoint, and each client's call to each.
type shown struct {
	mean             results.Outcome
	endpoints, calls []results.Outcome
}

func show(d *Decision, c *candidate) (s shown) {
	s.mean = d.outcome(c, everyCall)
	for i := range d.Endpoints {
		s.endpoints = append(s.endpoints, d.outcome(c, func(one call) bool { return one.Endpoint == &d.Endpoints[i] }))
	}
	for _, wanted := range d.calls {
		s.calls = append(s.calls, d.outcome(c, func(one call) bool { return one == wanted }))
	}
	return s
}

// beatsOnPaper is the manual's rule, written again from its words. A positive slack asks for that much more of a gain.
func beatsOnPaper(d *Decision, own, other shown, e effort, slack float64) bool {
	floorMS, floorDollars := []float64{5, 5, 10, 20}[e], []float64{5, 5, 20, 100}[e]
	gains := func(own, other, floor float64) bool {
		return own*(1+slack) <= 0.9*other+1e-9 && other-own*(1+slack) >= floor-1e-9
	}
	byWait, byCost := d.Goal != results.GoalCost, d.Goal != results.GoalWait
	wins := byCost && gains(own.mean.CostPerMillion, other.mean.CostPerMillion, floorDollars/(d.Traffic*2.592))
	wins = wins || byWait && gains(own.mean.WaitMS, other.mean.WaitMS, floorMS)
	for i := range own.endpoints {
		wins = wins || byWait && gains(own.endpoints[i].WaitMS, other.endpoints[i].WaitMS, floorMS)
	}
	for i := range own.calls {
		wins = wins && (!byWait || own.calls[i].WaitMS <= other.calls[i].WaitMS+5+1e-9)
	}
	return wins && (!byCost || own.mean.CostPerMillion <= other.mean.CostPerMillion+0.04*max(0, other.mean.WaitMS-own.mean.WaitMS)+1e-6)
}

// pastTheNoise is a slack that no world's noise reaches.
const pastTheNoise = 0.6

func beatsToday(d *Decision, r *results.Recommendation) error {
	today := show(d, d.today)
	if r.Advice != results.Stay {
		if !beatsOnPaper(d, show(d, d.advised), today, d.advised.effort(), 0) {
			return errors.New("the advice doesn't beat today")
		}
		return nil
	}
	for _, c := range d.allowed {
		if len(c.changes) == 1 && c.effort() == aSetting && beatsOnPaper(d, show(d, c), today, aSetting, pastTheNoise) {
			return fmt.Errorf("it stays, but %q beats today", c.changes[0].text)
		}
	}
	if len(d.passing) > 0 {
		return errors.New("it stays, but something passes")
	}
	return nil
}

func isUnbeaten(d *Decision) error {
	for _, c := range d.passing {
		if c.effort() <= d.advised.effort() && d.beats(c, d.advised, c.effort()) {
			return fmt.Errorf("%s beats it", d.contrast(c))
		}
	}
	return nil
}

func keepsCompression(d *Decision, r *results.Recommendation) error {
	if len(r.Codings) > 0 && !slices.ContainsFunc(r.Codings, isGzip) {
		return fmt.Errorf("gzip isn't among %v", r.Codings)
	}
	advised := show(d, d.advised)
	for i, c := range d.calls {
		told := slices.ContainsFunc(r.Changes, func(change results.Change) bool {
			return change.Kind == results.Compress && change.Where == c.client.Kind.Name
		})
		got, asksGzip := advised.calls[i].Coding, told || slices.Contains(c.client.Asks, gzip)
		offered := len(r.Codings) > 0 && d.plainBytes(c.Payload) >= float64(r.MinBytes)
		if got == results.Uncompressed && asksGzip && offered {
			return fmt.Errorf("%s asks for gzip and gets none", c.client.Language)
		}
		if got != results.Uncompressed && !slices.Contains(c.client.Asks, got.Compression) && (!told || !isGzip(got)) {
			return fmt.Errorf("%s gets %s without asking", c.client.Language, got)
		}
	}
	return nil
}

func showsWhatItJudged(d *Decision, r *results.Recommendation) error {
	var wait, cost, weights float64
	for _, e := range d.Ranked() {
		wait, cost, weights = wait+e.Weight*e.Advised.WaitMS, cost+e.Weight*e.Advised.CostPerMillion, weights+e.Weight
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(a, b) }
	switch {
	case r.Advised.WaitMS != d.advised.waitMS.value || r.Advised.CostPerMillion != d.advised.cost.value || r.Today.WaitMS != d.today.waitMS.value:
		return errors.New("the figures shown aren't those judged")
	case !near(wait/weights, r.Advised.WaitMS) || !near(cost/weights, r.Advised.CostPerMillion):
		return errors.New("the endpoints don't add up to the whole")
	case len(r.Changes) > 0 && r.Changes[len(r.Changes)-1].Outcome != r.Advised:
		return errors.New("the last change doesn't end at the advice")
	case r.Advised.Estimated || r.Advised.WaitMS < d.Link.RTTMS:
		return errors.New("the advice wasn't measured, or beats the round trip")
	}
	if p := d.advised.parts; len(p) == 1 && len(p[0].cases) == 1 {
		row, _ := lists.First(d.rows.Fetches, func(row results.Fetch) bool { return row.Setup() == r.Setup })
		if !near(row.MedianMS, r.Advised.WaitMS) || row.Bytes != r.Advised.Bytes {
			return fmt.Errorf("its row says %v ms and %d bytes", row.MedianMS, row.Bytes)
		}
	}
	return nil
}

// leavesHolesOpen lets "Don't migrate" stand beside a hole only where the format fails with the hole filled by a
// codec that takes no time.
func leavesHolesOpen(w *world, r *results.Recommendation) error {
	lacks := func(end *End) bool { return end.Unknown != "" || end.find("pb").Name == "" }
	if len(w.Holes) == 0 && !lacks(&w.Server) && !lacks(&w.Clients[0].End) {
		return nil
	}
	if r.Advice == results.Migrate {
		return errors.New("it migrates over a hole")
	}
	if !strings.Contains(r.Text, "Don't migrate") {
		return nil
	}
	filled := w.Today
	filled.Holes, filled.Clients = nil, slices.Clone(w.Clients)
	fill := func(end *End) {
		if lacks(end) {
			others := lists.Keep(end.Libraries, func(l Library) bool { return l.Name == end.Library || end.Unknown == "" && l.Format == "json" })
			end.Unknown, end.Libraries = "", append(others, Library{Name: "free", Format: "protobuf"})
		}
	}
	fill(&filled.Server)
	for i := range filled.Clients {
		fill(&filled.Clients[i].End)
	}
	if slices.Contains(w.Holes, Compression) || Decide(&filled, w.rows).advised.effort() >= aFormat {
		return errors.New("it rules on a hole")
	}
	return nil
}
