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
	s, err := takeSample(script.run, pace{warmUp: runner.WarmUp{Time: 10 * time.Millisecond}, measure: 50 * time.Millisecond, rotation: rotation})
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

func TestWarmUpEndsEarlyOnlyOnceTheJITIsIdle(t *testing.T) {
	for _, c := range []struct {
		name string
		// cores is what the runner keeps busy for its first second, while its times stand still.
		cores, wantNS, within float64
	}{{"a JIT at work", 2, 10_000, 2e9}, {"a busy machine", 0.6, 10_000, 2e9}, {"no JIT", 1, 30_000, 1e9}} {
		script := &scripted{cost: func(spent float64) float64 {
			if spent < 1e9 {
				return 30_000
			}
			return 10_000
		}}
		s, err := takeSample(func(n int) (batch, error) {
			cores := 1.0
			if script.spent < 1e9 {
				cores = c.cores
			}
			b, err := script.run(n)
			b.cores = cores
			return b, err
		}, pace{warmUp: runner.WarmUp{Time: 3 * time.Second}, measure: 50 * time.Millisecond, rotation: 1, stopsEarly: true})
		if err != nil || s.ns != c.wantNS || script.spent > c.within {
			t.Errorf("%s: %v ns after %v, %v", c.name, s.ns, time.Duration(script.spent), err)
		}
	}
}

func TestNoSampleIsTakenWhileTheHeapGrows(t *testing.T) {
	for _, c := range []struct {
		name       string
		stopsEarly bool
		// The heap grows, and each operation costs four times as much, between these times.
		from, until, wantNS, within float64
	}{
		{"as the JIT falls idle", true, 0, 1e9, 10_000, 2.5e9},
		{"just after an early end", true, 0.5e9, 1.5e9, 10_000, 2.5e9},
		{"after a full warm-up", false, 3.2e9, 4.5e9, 10_000, 6e9},
		{"for ever", true, 0, math.Inf(1), 40_000, 7e9},
	} {
		script := &scripted{cost: func(spent float64) float64 {
			if c.from <= spent && spent < c.until {
				return 40_000
			}
			return 10_000
		}}
		s, err := takeSample(func(n int) (batch, error) {
			b, err := script.run(n)
			b.cores, b.newBytes = 1, b.NS-float64(n)*10_000
			return b, err
		}, pace{warmUp: runner.WarmUp{Time: 3 * time.Second}, measure: jitIdle, rotation: 1, stopsEarly: c.stopsEarly})
		if err != nil || math.Abs(s.ns/c.wantNS-1) > 0.02 || script.spent > c.within {
			t.Errorf("%s: %v ns after %v, %v", c.name, s.ns, time.Duration(script.spent), err)
		}
	}
}
