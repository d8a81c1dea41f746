package loadgen

import (
	"time"

	"whichwire/internal/results"
)

// Counts is what another engine kept of a run.
type Counts struct {
	Requests int
	Failures map[string]int
	// Latencies counts the requests that took each time, from their actual send.
	Latencies    map[time.Duration]int
	Elapsed, CPU time.Duration
}

// Figures works out a row, and judges the shape's thresholds, as for a run of our own.
func (c Counts) Figures(shape Shape) results.Load {
	r := newRecorder(shape)
	r.requests, r.elapsed, r.cpu = c.Requests, c.Elapsed, c.CPU
	for cause, count := range c.Failures {
		r.failures[cause], r.failed = count, r.failed+count
	}
	for latency, count := range c.Latencies {
		_ = r.latency.RecordValues(int64(min(max(latency, 0), longestLatency)), int64(count)) // only a value out of range fails
		r.fastest, r.slowest = min(r.fastest, latency), max(r.slowest, latency)
		if shape.MaxP99 > 0 && latency > shape.MaxP99 {
			r.slow += count
		}
	}
	r.service = r.latency
	row := r.figures()
	row.Timeline, row.GeneratorLimited = []results.Second{}, false
	return row
}
