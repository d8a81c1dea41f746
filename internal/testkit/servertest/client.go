// Package servertest holds the HTTP tests that every language's server must pass, and the client that
// they use.
package servertest

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/lists"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

// Service is a running server and a client for it.
type Service struct {
	*server.Process
	Workload *workload.Workload
	Client   *http.Client
}

// Load reads a workload.
func Load(t testing.TB, inputs ...string) *workload.Workload {
	t.Helper()
	w, err := workload.Load(inputs, workload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// Start runs a server until the test ends. The test fails unless it then stops cleanly.
func Start(t testing.TB, w *workload.Workload, options server.Options) *Service {
	t.Helper()
	s := StartDoomed(t, w, options)
	t.Cleanup(func() {
		s.Client.CloseIdleConnections()
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// StartDoomed runs a server that the test means to kill.
func StartDoomed(t testing.TB, w *workload.Workload, options server.Options) *Service {
	t.Helper()
	testenv.Slow(t)
	// The test's own context ends before its clean-up, which would kill the server.
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	process, err := server.Start(ctx, w, options)
	if unavailable := (*runner.Unavailable)(nil); errors.As(err, &unavailable) {
		testenv.Missing(t, "a "+options.Language+" server ("+unavailable.Reason+")")
	} else if err != nil {
		t.Fatal(err)
	}
	transport := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64, TLSClientConfig: &tls.Config{RootCAs: process.Roots}}
	return &Service{process, w, &http.Client{Transport: transport, Timeout: 2 * time.Minute}}
}

// Formats returns the formats that the server has.
func (s *Service) Formats() []format.Format {
	return lists.Keep(format.All, func(f format.Format) bool { return s.Chosen[f.Name] != "" })
}

// Reply is a whole response.
type Reply struct {
	*http.Response
	Bytes []byte
}

// Try sends a request. headers holds names and values in turn.
func (s *Service) Try(method, path string, body []byte, headers ...string) (Reply, error) {
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	response, err := s.Client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	return Reply{response, data}, err
}

// Do is Try for a request that must get a reply.
func (s *Service) Do(t testing.TB, method, path string, body []byte, headers ...string) Reply {
	t.Helper()
	reply, err := s.Try(method, path, body, headers...)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// Get sends a GET.
func (s *Service) Get(t testing.TB, path string, headers ...string) Reply {
	t.Helper()
	return s.Do(t, http.MethodGet, path, nil, headers...)
}

// Expect fails the test unless a path holds the value want, in the format f.
func (s *Service) Expect(t testing.TB, path string, f format.Format, m *schema.Message, want schema.Value) {
	t.Helper()
	reply := s.Get(t, path, "Accept", f.MediaType)
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("GET %s in %s: status %d: %s", path, f.Name, reply.StatusCode, reply.Bytes)
	}
	got, err := f.Decode(m, reply.Bytes)
	if err == nil {
		err = schema.Diff(m, want, got)
	}
	if err != nil {
		t.Errorf("GET %s in %s: %v", path, f.Name, err)
	}
}

// Problem fails the test unless the reply is an RFC 9457 problem with that status, and returns its detail.
func (r Reply) Problem(t testing.TB, status int) string {
	t.Helper()
	var problem struct {
		Title, Detail string
		Status        int
	}
	err := json.Unmarshal(r.Bytes, &problem)
	if err != nil || r.StatusCode != status || problem.Status != status || problem.Title == "" || problem.Detail == "" ||
		r.Header.Get("Content-Type") != "application/problem+json" {
		t.Errorf("%s %s: got status %d, %s, %.300q; want a problem with status %d",
			r.Request.Method, r.Request.URL.RequestURI(), r.StatusCode, r.Header.Get("Content-Type"), r.Bytes, status)
	}
	return problem.Detail
}
