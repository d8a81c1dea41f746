package main

import (
	"compress/gzip"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
)

func TestURLGivesTheSampleTheCompressionAndTheServersTime(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch {
		case r.Header.Get("Authorization") != "Bearer MARKheader" || r.URL.RawQuery != "key=MARKquery":
			w.WriteHeader(http.StatusUnauthorized)
		case !strings.HasSuffix(r.URL.Path, "/"):
			http.Redirect(w, r, r.URL.Path+"/?"+r.URL.RawQuery, http.StatusMovedPermanently)
		case r.Header.Get("Accept-Encoding") == "":
			_, _ = io.WriteString(w, `{"total":3,"note":"MARKbody"}`)
		default:
			time.Sleep(20 * time.Millisecond)
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Etag", `"1"`)
			compressed := gzip.NewWriter(w)
			_, _ = io.WriteString(compressed, "{\n  \"total\": 3,\n  \"note\": \"MARKbody\"\n}")
			_ = compressed.Close()
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	certificate := clitest.File(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	url := server.URL + "/orders/MARK4711x?key=MARKquery"
	access := []string{"--header", "Authorization: Bearer MARKheader", "--ca-cert", certificate}

	run := clitest.Run(t, append([]string{"size", url}, access...)...)
	run.OK(t)
	if n := requests.Load(); n < 2 || n > 20 {
		t.Errorf("it sent %d requests", n)
	}
	out := filepath.Join(run.Dir, defaultOut)
	r, err := results.Read(filepath.Join(out, "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	if e := r.Endpoints; len(e) != 1 || e[0].Name != "GET /orders/{id}" || e[0].Compression != "gzip" || e[0].ServerMS < 10 || !e[0].PrettyPrinted {
		t.Errorf("the endpoints are %+v", e)
	}
	if e := r.Endpoints[0]; e.WireBytes < 50 || e.WireBytes > 70 || !e.HTTP2 || e.HeaderBytes == 0 || e.HeaderBytes > 60 || !e.ETag || e.Unchanged != nil {
		t.Errorf("what was sent is %+v", e)
	}
	contains(t, run.Stderr, "pretty-printed")
	if all := run.Stdout + run.Stderr + readFile(t, filepath.Join(out, "results.json")) + readFile(t, filepath.Join(out, "report.html")); strings.Contains(all, "MARK") {
		t.Errorf("a marked value got out: %.200s", all[strings.Index(all, "MARK"):])
	}

	audit := clitest.Run(t, append([]string{"verify", url}, access...)...)
	contains(t, audit.Stdout, "GET /orders/{id}\n", "ok    status")
	if strings.Contains(audit.Stdout+audit.Stderr, "MARK") {
		t.Errorf("a marked value got out: %s%s", audit.Stdout, audit.Stderr)
	}
	contains(t, clitest.Run(t, append([]string{"encode", url, "--format", "json"}, access...)...).OK(t), `{"total":3,"note":"MARKbody"}`)
	clitest.Run(t, "size", url).BadInput(t, "--ca-cert")
	clitest.Run(t, "size", url, "--ca-cert", certificate).BadInput(t, "401", "--header")
}

func TestURLThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/private":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/circle":
			http.Redirect(w, r, "/circle", http.StatusFound)
		case "/page", "/login":
			_, _ = io.WriteString(w, "<html></html>")
		case "/events":
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/empty":
			w.WriteHeader(http.StatusNoContent)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for path, want := range map[string]string{"/private": "sign-in", "/circle": "not followed", "/page": "isn't JSON", "/empty": "isn't JSON", "/gone": "404", "/events": "stream"} {
		requests.Store(0)
		clitest.Run(t, "size", server.URL+path).BadInput(t, want)
		if n := requests.Load(); n > 20 {
			t.Errorf("%s got %d requests", path, n)
		}
	}
	clitest.Run(t, "size", server.URL+"/a", server.URL+"/b").BadInput(t, "whichwire record")
	clitest.Run(t, "size", "http://").BadInput(t, "INPUT: not an http")
	clitest.Run(t, "size", "bank", "--header", "A: b").BadInput(t, "URL as INPUT")
}
