package load

import (
	"cmp"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
)

// firstTargetRate is gentle, since the user's server may be small.
const firstTargetRate = 50

// searchCapacity returns the row of the highest rate that kept the p99 limit. If none did, it is the
// row of the lowest rate tried, with the threshold that it broke.
func (s *tester) searchCapacity(t *trial) (results.Load, error) {
	start, err := s.firstRate(t)
	if err != nil {
		return results.Load{}, err
	}
	c := t.Case
	c.Shape = loadgen.Shape{
		Duration: t.Duration, Connections: t.Connections,
		// Beyond the limit a request has already failed, and waiting long for it would only slow the search.
		Timeout: cmp.Or(t.Timeout, max(2*time.Second, 10*s.CapacityP99)),
		MaxP99:  s.CapacityP99, MaxFailedPercent: cmp.Or(t.MaxFailedPercent, new(0.0)),
	}
	var best, last results.Load
	_, err = loadgen.SearchCapacity(start, func(rate float64) (held bool, err error) {
		c.Rate = rate
		if last, err = s.measure(t, c); err == nil && last.Stopped == "" {
			best = last
			best.Capacity = rate
			return true, nil
		}
		return false, err
	})
	if err != nil {
		// An unfinished search has found no capacity.
		return results.Load{}, err
	}
	if best.Capacity == 0 {
		return last, nil
	}
	return best, nil
}

// firstRate is the user's, or for the built-in service half of what it reaches flat out.
func (s *tester) firstRate(t *trial) (float64, error) {
	if t.Rate > 0 || t.service == nil {
		return cmp.Or(t.Rate, firstTargetRate), nil
	}
	c := t.Case
	c.Shape = loadgen.Shape{Users: DefaultUsers, Duration: s.common.Effort.LoadWarmUp, Connections: t.Connections}
	row, err := s.measure(t, c)
	return row.Rate / 2, err
}
