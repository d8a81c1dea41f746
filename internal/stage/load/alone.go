package load

import (
	"cmp"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/runners/go/server/contract"
)

const (
	// A floor is context for the other rows, so it runs for a part of their time.
	floorShare = 0.25
	// roundsSlice is the sampling interval of a case whose length isn't known beforehand.
	roundsSlice = 100 * time.Millisecond
)

// runAlone runs a trial from start to end with no break. The error is one that ends the stage.
func (s *tester) runAlone(t *trial) error {
	if t.Duration == 0 && (t.Rounds == 0 || s.CapacityP99 > 0) {
		t.Duration = s.Length
	}
	if t.isFloor() && t.Duration > time.Second {
		t.Duration = max(time.Second, time.Duration(floorShare*float64(t.Duration)))
	}
	var row results.Load
	var err error
	if s.CapacityP99 > 0 {
		row, err = s.searchCapacity(t)
	} else {
		row, err = s.measure(t, t.Case)
	}
	switch {
	case s.skipUnavailable(t.String(), err):
		return nil
	case err == nil || row.Requests > 0:
		t.figures = &row
	}
	return err
}

// measure warms up and runs one case. When the context ends it returns the figures so far.
func (s *tester) measure(t *trial, c loadgen.Case) (results.Load, error) {
	generator, err := loadgen.New(s.ctx, c)
	if err != nil {
		return results.Load{}, err
	}
	defer generator.Close()
	if length := s.warmUpLength(t, c.Duration); length > 0 {
		if err := generator.WarmUp(length); err != nil {
			return results.Load{}, err
		}
	}

	countGain := s.watchStore(t)
	var row results.Load
	var parts []*slice
	if s.Engine != nil {
		generator.Close()
		row, parts, err = s.runOutside(t, c)
	} else {
		parts, err = s.runSampled(t, generator, c)
		row = generator.Figures()
	}
	if t.service != nil {
		limited := row.GeneratorLimited
		addServerCost(&row, parts, s.common.Effort.LoadSamples, t.service.reading.PeakBytes)
		if s.Engine != nil && s.Service.Listen != "" {
			row.GeneratorLimited = limited // workers on other machines don't crowd this one
		}
	}
	row.Stored = countGain()
	return row, err
}

// warmUpLength is 0 where the user's server should see nothing beyond what was asked for.
func (s *tester) warmUpLength(t *trial, duration time.Duration) time.Duration {
	if s.Target != nil && (s.workload == nil || t.setting.Operation == contract.Save) {
		return 0
	}
	return min(s.common.Effort.LoadWarmUp, cmp.Or(duration/4, s.common.Effort.LoadWarmUp))
}

// runSampled runs the generator, and meanwhile reads the server's CPU time at even intervals. A slice
// lasts at least a round of every user: a shorter one would hold only the small payloads, or be charged
// for the requests still in flight, and would show those differences as noise.
func (s *tester) runSampled(t *trial, generator *loadgen.Generator, c loadgen.Case) ([]*slice, error) {
	length, round := c.Duration, max(c.Users, 1)*len(c.Steps)
	if t.service == nil {
		return nil, generator.Run(length)
	}
	ticker := time.NewTicker(max(cmp.Or(length/time.Duration(s.common.Effort.LoadSamples), roundsSlice), time.Millisecond))
	defer ticker.Stop()
	done := make(chan error, 1)
	part, counted := new(slice), 0
	t.service.charge(part)
	go func() { done <- generator.Run(length) }()

	for parts := []*slice{part}; ; {
		ticks := ticker.C
		if length > 0 && len(parts) == s.common.Effort.LoadSamples {
			ticks = nil // the last slice also covers the wait for requests in flight
		}
		select {
		case <-ticks:
			if answered := generator.Answered(); answered-counted >= round {
				part.answered, counted = answered-counted, answered
				part = new(slice)
				parts = append(parts, part)
				t.service.charge(part)
			}
		case err := <-done:
			part.answered = generator.Answered() - counted
			t.service.charge(nil)
			if last := len(parts) - 1; last > 0 && part.settled && part.answered < round {
				parts[last-1].cpu += part.cpu
				parts[last-1].answered += part.answered
				parts = parts[:last]
			}
			return parts, err
		}
	}
}

func (s *tester) runOutside(t *trial, c loadgen.Case) (results.Load, []*slice, error) {
	whole := new(slice)
	if t.service != nil {
		t.service.charge(whole)
		defer t.service.charge(nil)
	}
	row, warnings, err := s.Engine.Run(s.ctx, c)
	s.add(results.Rows{Warnings: warnings})
	whole.answered = row.Requests - row.Failed
	return row, []*slice{whole}, err
}

// watchStore returns a function that gives the records that the store has gained since. That gives nil
// unless each save adds one: a record with a key replaces the one that it was copied from.
func (s *tester) watchStore(t *trial) func() *int {
	if t.service == nil || t.isFloor() || t.setting.Operation != contract.Save || s.workload.KeyField != nil {
		return func() *int { return nil }
	}
	before, errBefore := s.storedRecords(t.service)
	return func() *int {
		after, err := s.storedRecords(t.service)
		if err = cmp.Or(errBefore, err); err == nil {
			return new(after - before)
		} else if s.ctx.Err() == nil {
			s.warn("store-count", "%s: the store's count couldn't be read: %v.", t, err)
		}
		return nil
	}
}
