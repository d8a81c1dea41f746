package loadgen

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/results"
)

// site is a test server that counts its connections.
type site struct {
	Endpoint
	connections atomic.Int64
}

func startSite(t *testing.T, transport string, secure bool, handler http.HandlerFunc) *site {
	s := &site{Endpoint: Endpoint{Transport: transport}}
	server := httptest.NewUnstartedServer(handler)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	if secure {
		server.EnableHTTP2 = transport == HTTP2
		server.StartTLS()
		s.Roots = x509.NewCertPool()
		s.Roots.AddCert(server.Certificate())
	} else {
		server.Config.Protocols = new(http.Protocols)
		server.Config.Protocols.SetHTTP1(true)
		server.Config.Protocols.SetUnencryptedHTTP2(true)
		server.Start()
	}
	t.Cleanup(server.Close)
	s.Origin = server.URL
	return s
}

func get(path string) Request { return Request{Method: http.MethodGet, Path: path} }

func measure(t *testing.T, e Endpoint, shape Shape, requests ...Request) results.Load {
	t.Helper()
	g, err := New(t.Context(), Case{Endpoint: e, Steps: []Step{{Requests: requests}}, Shape: shape})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	if err := g.Run(shape.Duration); err != nil {
		t.Fatal(err)
	}
	return g.Figures()
}

func TestEveryHTTPTransportCarriesBodiesBothWays(t *testing.T) {
	reply := bytes.Repeat([]byte("x"), 700_000)
	for _, transport := range []string{HTTP1, HTTP2} {
		for _, secure := range []bool{false, true} {
			var mu sync.Mutex
			bodies := map[string]int{}
			s := startSite(t, transport, secure, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				mu.Lock()
				bodies[r.Proto[:6]+" "+r.Header.Get("X-Key")+" "+r.URL.RequestURI()+" "+string(body)]++
				mu.Unlock()
				w.Header().Set("Content-Type", "Text/Plain; charset=utf-8")
				_, _ = w.Write(reply)
			})
			first := Request{http.MethodPost, "/a%2Fb?c=d", http.Header{"x-key": {"k"}}, []byte("one"), Expect{MediaType: "text/plain", Length: len(reply)}}
			second := first
			second.Body = []byte("two")
			row := measure(t, s.Endpoint, Shape{Users: 3, Rounds: 4}, first, second)

			mu.Lock()
			seen := maps.Clone(bodies)
			mu.Unlock()
			prefix := "HTTP/" + transport[4:] + " k /a%2Fb?c=d "
			if diff := cmp.Diff(map[string]int{prefix + "one": 6, prefix + "two": 6}, seen); diff != "" {
				t.Errorf("%s, TLS %v: %s", transport, secure, diff)
			}
			if row.Requests != 12 || row.Failed != 0 || row.BytesSent != 36 || row.BytesReceived != int64(12*len(reply)) {
				t.Errorf("%s, TLS %v: %+v", transport, secure, row)
			}
			if want := map[string]int64{HTTP1: 3, HTTP2: 1}[transport]; s.connections.Load() > want {
				t.Errorf("%s, TLS %v: %d connections, want at most %d", transport, secure, s.connections.Load(), want)
			}
		}
	}
}

func TestFailuresAreCountedByCause(t *testing.T) {
	for _, transport := range []string{HTTP1, HTTP2} {
		s := startSite(t, transport, false, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "a/b")
			switch r.URL.Path {
			case "/busy":
				w.WriteHeader(http.StatusServiceUnavailable)
			case "/moved":
				http.Redirect(w, r, "/", http.StatusFound)
			case "/short":
				w.Header().Set("Content-Length", "100")
			}
			_, _ = io.WriteString(w, "hello")
		})
		expecting := func(e Expect) Request { return Request{Method: http.MethodGet, Path: "/", Expect: e} }
		row := measure(t, s.Endpoint, Shape{Users: 1, Rounds: 7}, get("/busy"), get("/moved"), get("/short"),
			expecting(Expect{MediaType: "a/c"}), expecting(Expect{Length: 6}), expecting(Expect{Encoding: "gzip"}), expecting(Expect{MediaType: "a/b", Length: 5}))
		want := map[string]int{"status 503": 1, "status 302": 1, causeShort: 1, causeType: 1, causeLength: 1, causeEncoding: 1}
		if diff := cmp.Diff(want, row.Failures); diff != "" || row.Failed != 6 || row.Requests != 7 {
			t.Errorf("%s: %d of %d failed: %s", transport, row.Failed, row.Requests, diff)
		}
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestTimeOutsCountInTheLatency(t *testing.T) {
	for _, transport := range []string{HTTP1, HTTP2} {
		row := measure(t, startSite(t, transport, false, hang).Endpoint, Shape{Users: 2, Rounds: 1, Timeout: 50 * time.Millisecond}, get("/"))
		if row.Failures[causeTimeout] != 2 || row.MinMS < 50 || row.Rate != 0 {
			t.Errorf("%s: %+v", transport, row)
		}
	}
}

func TestAStalledServerCannotHideItsQueue(t *testing.T) {
	var once sync.Once
	s := startSite(t, HTTP1, false, func(http.ResponseWriter, *http.Request) {
		once.Do(func() { time.Sleep(time.Second) })
	})
	row := measure(t, s.Endpoint, Shape{Rate: 200, Duration: time.Second, Connections: 2}, get("/"))
	if row.Requests != 200 || row.Failed != 0 || s.connections.Load() != 2 {
		t.Errorf("%d requests, %d failed, on %d connections", row.Requests, row.Failed, s.connections.Load())
	}
	// A busy machine can only make these later.
	if row.P50MS < 490 || row.P90MS < 890 || row.SendLagP50US < 480_000 || row.ServiceP50MS > row.P50MS/2 {
		t.Errorf("p50 %v ms, p90 %v ms, send lag %v µs, service time %v ms", row.P50MS, row.P90MS, row.SendLagP50US, row.ServiceP50MS)
	}
	counted := 0
	for _, bucket := range row.Distribution {
		counted += bucket.Count
	}
	if counted != 200 || row.Distribution[len(row.Distribution)-1].UpToMS < row.MaxMS {
		t.Errorf("the distribution is %v", row.Distribution)
	}
}

func TestUsersQueueForCappedConnections(t *testing.T) {
	s := startSite(t, HTTP1, false, func(http.ResponseWriter, *http.Request) { time.Sleep(10 * time.Millisecond) })
	row := measure(t, s.Endpoint, Shape{Users: 8, Rounds: 3, Connections: 1}, get("/"))
	if row.Requests != 24 || s.connections.Load() != 1 || row.MaxMS < 50 {
		t.Errorf("%d requests on %d connections, the slowest in %v ms", row.Requests, s.connections.Load(), row.MaxMS)
	}
}

func TestAPauseSpacesAUsersRequestsAndEndsWithTheRun(t *testing.T) {
	s := startSite(t, HTTP1, false, func(http.ResponseWriter, *http.Request) {})
	if row := measure(t, s.Endpoint, Shape{Users: 3, Pause: time.Hour, Duration: 100 * time.Millisecond}, get("/")); row.Requests != 3 {
		t.Errorf("%d requests", row.Requests)
	}
}

func TestThresholdsStopARunEarly(t *testing.T) {
	s := startSite(t, HTTP1, false, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	for want, shape := range map[string]Shape{
		"more than 0% of requests failed": {Users: 1, Pause: time.Millisecond, Duration: time.Minute, MaxFailedPercent: new(0.0)},
		"p99 above 1ns":                   {Rate: 200, Duration: time.Minute, MaxP99: 1},
	} {
		if row := measure(t, s.Endpoint, shape, get("/")); row.Stopped != want || row.DurationS > 30 {
			t.Errorf("stopped after %v s with %q, want %q", row.DurationS, row.Stopped, want)
		}
	}
	if row := measure(t, s.Endpoint, Shape{Users: 1, Rounds: 5, MaxP99: time.Minute, MaxFailedPercent: new(100.0)}, get("/")); row.Stopped != "" {
		t.Errorf("thresholds that held gave %q", row.Stopped)
	}
}

func TestRunsAddUpAndWarmUpsDoNot(t *testing.T) {
	s := startSite(t, HTTP1, false, func(http.ResponseWriter, *http.Request) {})
	g, _ := New(t.Context(), Case{s.Endpoint, []Step{{Requests: []Request{get("/")}}}, Shape{Users: 1, Rounds: 5}})
	defer g.Close()
	if err := errors.Join(g.WarmUp(0), g.Run(0), g.Run(0)); err != nil || g.Answered() != 10 || s.connections.Load() != 1 {
		t.Errorf("%d answered on %d connections: %v", g.Answered(), s.connections.Load(), err)
	}
}

func TestEndingTheContextAbandonsRequestsWithoutBlamingTheServer(t *testing.T) {
	for _, transport := range []string{HTTP1, HTTP2} {
		ctx, cancel := context.WithCancel(t.Context())
		s := startSite(t, transport, false, func(w http.ResponseWriter, r *http.Request) {
			cancel()
			hang(w, r)
		})
		g, _ := New(ctx, Case{s.Endpoint, []Step{{Requests: []Request{get("/")}}}, Shape{Rate: 10, Timeout: time.Hour}})
		if err := g.Run(time.Hour); !errors.Is(err, context.Canceled) || g.Figures().Failed != 0 {
			t.Errorf("%s: %v, with failures %v", transport, err, g.Figures().Failures)
		}
	}
}

func TestProbeExplainsWhatWentWrong(t *testing.T) {
	untrusted := startSite(t, HTTP1, true, hang).Endpoint
	untrusted.Roots = x509.NewCertPool()
	gone := httptest.NewServer(nil)
	gone.Close()
	for want, e := range map[string]Endpoint{causeTLS: untrusted, "refused": {Origin: gone.URL, Transport: HTTP1}} {
		if _, err := Probe(t.Context(), e, get("/"), time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	split := Request{Method: http.MethodGet, Path: "/", Header: http.Header{"A": {"secret\r\nB: c"}}}
	if _, err := Probe(t.Context(), untrusted, split, time.Minute); err == nil || !strings.Contains(err.Error(), "forbids") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a header with a line break gave %v", err)
	}
}
