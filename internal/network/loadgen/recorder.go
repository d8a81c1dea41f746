package loadgen

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"sync"
	"time"

	"whichwire/internal/results"
)

const (
	// The generator was the limit if it sent this share of the requests late, or was busy for this share
	// of the time on every core that it had.
	lateShare = 0.1
	busyShare = 0.85
)

// sample is one finished request.
type sample struct {
	outcome
	due, sent, finished time.Time
	bodyBytes, users    int
}

// hasLatency is true for a reply, right or wrong, and for a time-out: leaving the slowest requests out
// would flatter the server. A broken connection has no latency.
func (s sample) hasLatency() bool { return s.err == nil || s.failure == causeTimeout }

// recorder adds up samples in constant memory.
type recorder struct {
	shape Shape

	mu sync.Mutex
	// origin is when the first run would have begun, had there been no gaps between runs.
	origin       time.Time
	elapsed, cpu time.Duration
	cores        int

	requests, failed, slow, late int
	failures                     map[string]int
	sentBytes, receivedBytes     int64
	fastest, slowest             time.Duration
	latency, service, lag        histogram
	timeline                     *timeline
	stopped                      string
}

func newRecorder(shape Shape) *recorder {
	r := &recorder{
		shape: shape, failures: map[string]int{}, fastest: math.MaxInt64,
		latency: newHistogram(), service: newHistogram(), lag: newHistogram(), timeline: newTimeline(),
	}
	r.timeline.users = shape.Users
	return r
}

func (r *recorder) begin(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.origin, r.cores = now.Add(-r.elapsed), runtime.GOMAXPROCS(0)
}

func (r *recorder) end(now time.Time, cpu time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.elapsed = now.Sub(r.origin)
	r.cpu += cpu
}

func (r *recorder) add(s sample) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests++
	r.receivedBytes += int64(s.received)
	if s.failure != "" {
		r.failed++
		r.failures[s.failure]++
	}
	r.timeline.advance(s.finished.Sub(r.origin))
	r.timeline.add(s)
	if !s.hasLatency() {
		return
	}
	latency := s.finished.Sub(s.due)
	r.latency.add(latency)
	r.lag.add(s.sent.Sub(s.due))
	r.fastest, r.slowest = min(r.fastest, latency), max(r.slowest, latency)
	if r.shape.MaxP99 > 0 && latency > r.shape.MaxP99 {
		r.slow++
	}
	if s.failure != causeNeverSent {
		r.service.add(s.finished.Sub(s.sent))
		r.sentBytes += int64(s.bodyBytes)
	}
}

func (r *recorder) addLate() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.late++
}

func (r *recorder) finished() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

func (r *recorder) answered() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests - r.failed
}

// lost reports whether a run of the planned size would break a threshold even if the rest went well.
func (r *recorder) lost(planned int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped == "" {
		r.stopped = r.brokenThreshold(max(planned, r.requests))
	}
	return r.stopped != ""
}

func (r *recorder) brokenThreshold(requests int) string {
	if limit := r.shape.MaxFailedPercent; limit != nil && float64(r.failed)*100 > *limit*float64(requests) {
		return fmt.Sprintf("more than %g%% of requests failed", *limit)
	}
	if r.slow*100 > requests {
		return fmt.Sprintf("p99 above %v", r.shape.MaxP99)
	}
	return ""
}

func (r *recorder) figures() results.Load {
	r.mu.Lock()
	defer r.mu.Unlock()
	row := results.Load{
		Users: r.shape.Users, TargetRate: r.shape.Rate, RampTo: r.shape.RampTo, DurationS: r.elapsed.Seconds(),
		Requests: r.requests, Failed: r.failed, Failures: maps.Clone(r.failures), Stopped: r.stopped,
		BytesSent: r.sentBytes, BytesReceived: r.receivedBytes,
		Distribution: r.latency.distribution(), Timeline: r.timeline.until(r.elapsed),
	}
	if r.requests == 0 {
		return row
	}
	if row.Stopped == "" {
		row.Stopped = r.brokenThreshold(r.requests)
	}
	row.Rate = float64(r.requests-r.failed) / r.elapsed.Seconds()
	row.GeneratorCPUUS = 1000 * milliseconds(r.cpu) / float64(r.requests)
	row.GeneratorLimited = float64(r.late) > lateShare*float64(r.requests) ||
		r.cpu.Seconds() > busyShare*r.elapsed.Seconds()*float64(r.cores)
	if r.latency.TotalCount() > 0 {
		r.fillLatencies(&row)
	}
	return row
}

func (r *recorder) fillLatencies(row *results.Load) {
	row.MinMS, row.MaxMS = milliseconds(r.fastest), milliseconds(r.slowest)
	// The histogram rounds, and must not round past the extremes, which are exact.
	within := func(ms float64) float64 { return min(max(ms, row.MinMS), row.MaxMS) }
	at := func(p float64) float64 { return within(r.latency.percentileMS(p)) }
	row.MeanMS = within(milliseconds(time.Duration(r.latency.Mean())))
	row.StdDevMS = milliseconds(time.Duration(r.latency.StdDev()))
	row.P50MS, row.P90MS, row.P95MS, row.P98MS, row.P99MS, row.P999MS = at(50), at(90), at(95), at(98), at(99), at(99.9)
	row.ServiceP50MS, row.ServiceP99MS = r.service.percentileMS(50), r.service.percentileMS(99)
	row.SendLagP50US, row.SendLagP99US = 1000*r.lag.percentileMS(50), 1000*r.lag.percentileMS(99)
}
