package codec

import (
	"math"
	"testing"
	"time"

	"whichwire/internal/runner"
)

// scripted is a runner with no clock: each operation costs what cost says, given the time spent so far.
type scripted struct {
	cost    func(spent float64) float64
	spent   float64
	batches []int
}

func (s *scripted) run(n int) (batch, error) {
	before := s.spent
	for range n {
		s.spent += s.cost(s.spent)
	}
	s.batches = append(s.batches, n)
	return batch{NS: s.spent - before, Allocs: new(float64(3 * n))}, nil
}

func sampleOf(t *testing.T, rotation int, cost func(float64) float64) (sample, *scripted) {
	t.Helper()
	script := &scripted{cost: cost}
	s, err := takeSample(script.run, pace{runner.WarmUp{Time: 10 * time.Millisecond}, 50 * time.Millisecond, rotation})
	if err != nil {
		t.Fatal(err)
	}
	return s, script
}

func TestSteadyWorkIsMeasuredInOneEvenBatch(t *testing.T) {
	s, script := sampleOf(t, 7, func(float64) float64 { return 1000 })
	if last := script.batches[len(script.batches)-1]; s.ns != 1000 || *s.allocs != 3 || s.unsettled || last%7 != 0 || last < 49_000 || last > 51_000 {
		t.Errorf("sample %+v from batches %v", s, script.batches)
	}
}

func TestWarmUpGoesOnWhileTimesFall(t *testing.T) {
	s, _ := sampleOf(t, 1, func(spent float64) float64 { return max(1000, 8000*math.Exp(-spent/20e6)) })
	if math.Round(s.ns) != 1000 || s.unsettled {
		t.Errorf("got %+v, want the settled 1000 ns", s)
	}
}

func TestTimesThatNeverSettleAreFlagged(t *testing.T) {
	if s, _ := sampleOf(t, 1, func(spent float64) float64 { return 1e6 * math.Exp(-spent/25e6) }); !s.unsettled {
		t.Errorf("got %+v", s)
	}
}

func TestSlowWorkGetsFewIterations(t *testing.T) {
	s, script := sampleOf(t, 1, func(float64) float64 { return 2e9 })
	if s.ns != 2e9 || s.unsettled || script.spent > 4e9 {
		t.Errorf("sample %+v from batches %v", s, script.batches)
	}
}
