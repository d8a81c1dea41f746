// Package httpapi is the service's HTTP side. Its handlers know no format and no router.
package httpapi

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/negotiate"
	"whichwire/runners/go/server/problem"
)

// Transports names HTTP/1.1 and HTTP/2.
var Transports = []string{"http1", "http2"}

const healthPath, metricsPath = "/healthz", "/metrics"

type api struct {
	*backend.Backend
	metrics *metrics.Metrics
	timeout time.Duration

	// offers and media describe the same media types, in the same order.
	offers     []negotiate.Offer
	media      []medium
	usualTypes []string
	formats    map[string]*backend.Format
	// codings is in the order of compress.All, with identity for none.
	codings     []negotiate.Offer
	codingNames []string
	// keyPrefix and keySuffix stand around the key in a record's path.
	keyPrefix, keySuffix string
}

type medium struct {
	format *backend.Format
	// header is the Content-Type's value, shared by every reply.
	header []string
}

// exchange is what a handler tells the metrics.
type exchange struct {
	metrics.Request
	format *backend.Format
}

var exchanges = sync.Pool{New: func() any { return new(exchange) }}

type handler func(w http.ResponseWriter, r *http.Request, x *exchange) error

// New returns the service's handler, on the given router.
func New(b *backend.Backend, m *metrics.Metrics, router Router) http.Handler {
	a := &api{Backend: b, metrics: m, timeout: b.Config.Limits.ClientTimeout(), formats: map[string]*backend.Format{}}
	for _, f := range b.Formats {
		for i, name := range f.MediaTypes {
			a.offers, a.media = append(a.offers, negotiate.Offer{Name: name, Alias: i > 0}), append(a.media, medium{f, []string{name}})
			if a.formats[name] = f; i == 0 {
				a.usualTypes = append(a.usualTypes, name)
			}
		}
	}
	a.codingNames = append([]string{"identity"}, compress.Names()[1:]...)
	for _, name := range a.codingNames {
		a.codings = append(a.codings, negotiate.Offer{Name: name})
	}
	paths := b.Config.Routes
	a.keyPrefix, a.keySuffix = splitAtKey(paths.Get)
	routes := []Route{
		{http.MethodGet, paths.List, a.observed(contract.List, a.list)},
		{http.MethodGet, paths.Get, a.observed(contract.Get, a.get)},
		{http.MethodPost, paths.Save, a.observed(contract.Save, a.save)},
		{http.MethodPost, paths.Validate, a.observed(contract.Validate, a.validate)},
		{http.MethodGet, healthPath, a.health},
		{http.MethodGet, metricsPath, m.Handler().ServeHTTP},
	}
	routes = append(routes, a.payloadRoutes()...)
	if b.Config.Browser != nil {
		routes = append(routes, Route{http.MethodGet, "/", a.page})
	}
	service := a.withOwnRoutes(router(routes, a.observed("unknown", unmatched(routes))))
	if b.Config.Browser != nil {
		return a.forBrowsers(service)
	}
	return service
}

// observed sends a handler's error as a problem, and counts the request.
func (a *api) observed(route string, handle handler) http.HandlerFunc {
	series := map[*backend.Format][2]*metrics.Series{}
	add := func(f *backend.Format, name string) {
		series[f] = [2]*metrics.Series{a.metrics.Series(route, name, Transports[0]), a.metrics.Series(route, name, Transports[1])}
	}
	add(nil, metrics.NoFormat)
	for _, f := range a.Formats {
		add(f, f.Name)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		x := exchanges.Get().(*exchange)
		defer exchanges.Put(x)
		*x = exchange{Request: metrics.Request{Start: metrics.Now()}}
		if err := guarded(handle, w, r, x); err != nil {
			x.Problem = problem.From(err)
			x.Sent = sendProblem(w, x.Problem)
		}
		transport := 0
		if r.ProtoMajor == 2 {
			transport = 1
		}
		series[x.format][transport].Observe(x.Request)
	}
}

func guarded(handle handler, w http.ResponseWriter, r *http.Request, x *exchange) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return handle(w, r, x)
}

func sendProblem(w http.ResponseWriter, p *problem.Problem) int {
	body, _ := json.Marshal(p) // It holds only text and numbers.
	body = append(body, '\n')
	header := w.Header()
	header.Set("Content-Type", "application/problem+json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	if p.Status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	w.WriteHeader(p.Status)
	sent, _ := w.Write(body)
	return sent
}

func (a *api) health(w http.ResponseWriter, r *http.Request) {
	if err := a.Ping(r.Context()); err != nil {
		sendProblem(w, problem.From(err))
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

// allowance is how long a client may take over a body. Each further part earns it the time-out again,
// which by default asks for 70 kbit/s.
func (a *api) allowance(bytes int64) time.Time {
	return time.Now().Add(a.timeout * time.Duration(2+bytes/allowanceBytes))
}

const allowanceBytes = 256 << 10
