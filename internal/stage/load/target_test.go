package load_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// jsonServer stands for a user's server that speaks only JSON. It counts what it is sent.
type jsonServer struct {
	*httptest.Server
	mu   sync.Mutex
	seen map[string]int
}

func startJSONServer(t *testing.T) *jsonServer {
	s := &jsonServer{seen: map[string]int{}}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen[r.Method]++
		s.seen[strings.Join([]string{r.Proto, r.URL.RequestURI(), r.Header.Get("X-Key")}, " ")]++
		s.mu.Unlock()
		if r.Method == http.MethodPost && r.Header.Get("Content-Type") != "application/json" {
			w.WriteHeader(http.StatusUnsupportedMediaType)
			return
		}
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		_, _ = io.WriteString(w, `{"name": "a"}`)
	}))
	s.Config.Protocols = new(http.Protocols)
	s.Config.Protocols.SetHTTP1(true)
	s.Config.Protocols.SetUnencryptedHTTP2(true)
	s.Start()
	t.Cleanup(s.Close)
	return s
}

func (s *jsonServer) count(key string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[key]
}

func TestABareTargetGetsOneProbeAndNothingElseExtra(t *testing.T) {
	for transport, protocol := range map[string]string{"http1": "HTTP/1.1", "http2": "HTTP/2.0"} {
		s := startJSONServer(t)
		r := clitest.Results(t, "load", "--target", s.URL+"/a?key=hunter2", "--header", "X-Key: swordfish",
			"--rate", "200", "--duration", "250ms", "--transport", transport)
		expectRows(t, r.Loads, func(row results.Load) string {
			return fmt.Sprint(row.Server, " ", row.Format, " ", row.Requests, " ", row.Failed)
		}, "target json 50 0")
		if s.count(protocol+" /a?key=hunter2 swordfish") != 51 || s.count("GET") != 51 {
			t.Errorf("the server saw %v", s.seen)
		}
		if saved, _ := json.Marshal(r); strings.Contains(string(saved), "hunter2") || strings.Contains(string(saved), "swordfish") {
			t.Errorf("the results hold a secret: %s", saved)
		}
	}
}

func TestATargetIsMeasuredOnlyInTheFormatsThatItAnswersIn(t *testing.T) {
	for _, operation := range []string{"get", "save"} {
		s := startJSONServer(t)
		r := clitest.Results(t, "load", "documents", "--target", s.URL+"/v1", "--operation", operation, "--format", "json,protobuf", "--users", "1,2", "--rounds", "3")
		expectRows(t, r.Loads, func(row results.Load) string { return fmt.Sprint(row.Format, " ", row.Requests, " ", row.Failed) }, "json 3 0", "json 6 0")
		if len(r.Skipped) != 1 || !strings.Contains(r.Skipped[0].What, "protobuf") {
			t.Errorf("skipped: %v", r.Skipped)
		}
		// The saves are those of the two rows, and one probe for each format.
		if want := map[string]int{"save": 11}[operation]; s.count("POST") != want || s.count("HTTP/1.1 /v1/report ") != want {
			t.Errorf("%s: the server saw %v", operation, s.seen)
		}
	}
}

func TestAScenarioAloneSavesNothingToATarget(t *testing.T) {
	s := startJSONServer(t)
	r := clitest.Results(t, "load", "documents", "--target", s.URL, "--scenario", "published", "--transport", "http1",
		"--format", "json", "--rate", "50", "--duration", "100ms", "--max-p99", "1m")
	if s.count("HTTP/1.1 /report ") > 0 || len(r.Loads) != 1 || len(r.Skipped) != 1 || !strings.Contains(r.Skipped[0].Remedy, "--operation save") {
		t.Errorf("the server saw %v; skipped: %v", s.seen, r.Skipped)
	}
}

func TestADeadTargetIsAnErrorNotARow(t *testing.T) {
	s := startJSONServer(t)
	s.Close()
	for _, extra := range []string{"", "documents --operation validate", "documents --transport grpc"} {
		result := clitest.Run(t, append([]string{"load", "--target", s.URL}, strings.Fields(extra)...)...)
		if result.Code != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "check that the server is running") {
			t.Errorf("%q: exit %d\n%s%s", extra, result.Code, result.Stdout, result.Stderr)
		}
	}
}

func TestARedirectUnderLoadIsAFailureAndIsNotFollowed(t *testing.T) {
	elsewhere := startJSONServer(t)
	var requests atomic.Int64
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 1 {
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		}
	}))
	defer s.Close()
	r := clitest.Results(t, "load", "--target", s.URL, "--users", "1", "--rounds", "4")
	if r.Loads[0].Failures["status 302"] != 4 || elsewhere.count("GET") > 0 || r.Warnings[0].Code != "requests-failed" {
		t.Errorf("failures %v, warnings %v; the other server saw %v", r.Loads[0].Failures, r.Warnings, elsewhere.seen)
	}
}

func TestCapacityStaysUnderWhatTheServerCanDo(t *testing.T) {
	testenv.Slow(t)
	var busy sync.Mutex
	s := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		busy.Lock()
		defer busy.Unlock()
		time.Sleep(10 * time.Millisecond)
	}))
	defer s.Close()
	r := clitest.Results(t, "load", "--target", s.URL, "--capacity", "300ms", "--duration", "200ms", "--rate", "150")
	// In 200 ms, and the 300 ms that the last request may wait, it can answer 50 requests at most.
	if row := r.Loads[0]; row.Capacity < 1 || row.Capacity > 255 || row.Stopped != "" || row.TargetRate != row.Capacity {
		t.Errorf("%+v", row)
	}
}
