// Package metrics counts and logs what the service does.
package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const countTimeout = 5 * time.Second

// Metrics holds the service's Prometheus registry and its log.
type Metrics struct {
	registry                             *prometheus.Registry
	requests, rejections, received, sent *prometheus.CounterVec
	latency, codec                       *prometheus.HistogramVec

	log         *slog.Logger
	logRequests bool
	failures    throttle
}

// New registers the metrics. count is asked for the store's size at each scrape.
func New(log *slog.Logger, logRequests bool, count func(context.Context) (int64, error)) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), log: log, logRequests: logRequests}
	labels := func(extra ...string) []string { return append([]string{"route", "format", "transport"}, extra...) }
	counter := func(name, help string, extra ...string) *prometheus.CounterVec {
		vec := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels(extra...))
		m.registry.MustRegister(vec)
		return vec
	}
	histogram := func(name, help string, least float64) *prometheus.HistogramVec {
		vec := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(least, 2, 20)}, labels())
		m.registry.MustRegister(vec)
		return vec
	}
	m.requests = counter("whichwire_requests_total", "Requests, by the HTTP status that they got or that matches their gRPC code.", "code")
	m.rejections = counter("whichwire_rejections_total", "Requests that were refused.", "reason")
	m.received = counter("whichwire_request_bytes_total", "Bytes of request bodies.")
	m.sent = counter("whichwire_response_bytes_total", "Bytes of reply bodies.")
	m.latency = histogram("whichwire_request_duration_seconds", "Time in the handler.", 16e-6)
	m.codec = histogram("whichwire_codec_duration_seconds", "Time spent encoding and decoding.", 0.5e-6)
	m.registry.MustRegister(storeCollector(count), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler serves /metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// storeCollector leaves the count out while the store is down, since 0 would be a wrong figure.
type storeCollector func(context.Context) (int64, error)

var (
	storeUp      = prometheus.NewDesc("whichwire_store_up", "Whether the store answers.", nil, nil)
	storeRecords = prometheus.NewDesc("whichwire_store_records", "Records in the store, the workload's own included.", nil, nil)
)

func (c storeCollector) Describe(out chan<- *prometheus.Desc) {
	out <- storeUp
	out <- storeRecords
}

func (c storeCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), countTimeout)
	defer cancel()
	up := 0.0
	if count, err := c(ctx); err == nil {
		up = 1
		out <- prometheus.MustNewConstMetric(storeRecords, prometheus.GaugeValue, float64(count))
	}
	out <- prometheus.MustNewConstMetric(storeUp, prometheus.GaugeValue, up)
}
