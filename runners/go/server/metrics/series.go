package metrics

import (
	"cmp"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"whichwire/runners/go/server/problem"
)

// NoFormat is the format of a request that was refused before it had one.
const NoFormat = "none"

var reasons = map[int]string{
	http.StatusBadRequest:            "malformed",
	http.StatusNotFound:              "not_found",
	http.StatusMethodNotAllowed:      "wrong_method",
	http.StatusNotAcceptable:         "not_acceptable",
	http.StatusRequestTimeout:        "slow_client",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusUnsupportedMediaType:  "unsupported_type",
	http.StatusUnprocessableEntity:   "invalid",
	http.StatusServiceUnavailable:    "store_down",
	http.StatusInsufficientStorage:   "store_full",
}

var epoch = time.Now()

// Now reads only the monotonic clock, at half the cost of time.Now.
func Now() time.Duration { return time.Since(epoch) }

// Request is what one request came to.
type Request struct {
	// Start is from Now.
	Start time.Duration
	// Status is that of a success, and Problem is nil for one.
	Status         int
	Problem        *problem.Problem
	Received, Sent int
	Codec          time.Duration
}

// Series is the metrics of one route, format and transport. It looks its labels up once, at first use,
// so a request pays only for the counting and a scrape shows only what was used.
type Series struct {
	metrics                  *Metrics
	route, format, transport string

	once           sync.Once
	received, sent prometheus.Counter
	latency, codec prometheus.Observer
	// successes holds the counter of each status that is no problem.
	successes map[int]func() prometheus.Counter
}

// Series returns the series with these labels.
func (m *Metrics) Series(route, format, transport string) *Series {
	return &Series{metrics: m, route: route, format: format, transport: transport}
}

func (s *Series) resolve() {
	m := s.metrics
	s.received, s.sent = m.received.WithLabelValues(s.route, s.format, s.transport), m.sent.WithLabelValues(s.route, s.format, s.transport)
	s.latency, s.codec = m.latency.WithLabelValues(s.route, s.format, s.transport), m.codec.WithLabelValues(s.route, s.format, s.transport)
	s.successes = map[int]func() prometheus.Counter{}
	for _, status := range []int{http.StatusOK, http.StatusCreated, http.StatusNoContent, http.StatusNotModified} {
		s.successes[status] = sync.OnceValue(func() prometheus.Counter { return s.requests(status) })
	}
}

func (s *Series) requests(status int) prometheus.Counter {
	return s.metrics.requests.WithLabelValues(s.route, s.format, s.transport, strconv.Itoa(status))
}

// Observe counts a request, and logs it if that was asked for.
func (s *Series) Observe(r Request) {
	s.once.Do(s.resolve)
	elapsed := Now() - r.Start
	if r.Problem == nil {
		s.successes[r.Status]().Inc()
	} else {
		r.Status = r.Problem.Status
		s.reject(r.Problem)
	}
	s.latency.Observe(elapsed.Seconds())
	if r.Codec > 0 {
		s.codec.Observe(r.Codec.Seconds())
	}
	if r.Received > 0 {
		s.received.Add(float64(r.Received))
	}
	if r.Sent > 0 {
		s.sent.Add(float64(r.Sent))
	}
	if s.metrics.logRequests {
		s.metrics.log.Info("request", "route", s.route, "format", s.format, "transport", s.transport, "status", r.Status,
			"received", r.Received, "sent", r.Sent, "us", elapsed.Microseconds(), "codec_us", r.Codec.Microseconds())
	}
}

func (s *Series) reject(p *problem.Problem) {
	s.requests(p.Status).Inc()
	s.metrics.rejections.WithLabelValues(s.route, s.format, s.transport, cmp.Or(reasons[p.Status], "other")).Inc()
	if p.Cause != nil && s.metrics.failures.allow() {
		s.metrics.log.Error("request failed", "route", s.route, "status", p.Status, "cause", p.Cause.Error())
	}
}

// throttle lets one event through each second, so that an outage under load doesn't flood the log.
type throttle struct{ last atomic.Int64 }

func (t *throttle) allow() bool {
	now := time.Now().Unix()
	return t.last.Swap(now) != now
}
