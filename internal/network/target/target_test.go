package target

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"whichwire/internal/format/compress"
	"whichwire/internal/sys/badinput"
)

func parse(t *testing.T, url string, headers ...string) *Target {
	t.Helper()
	target, err := Parse(url, headers)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestBadFlagsAreExplainedWithoutTheirValues(t *testing.T) {
	for _, c := range [][]string{
		{"localhost:80/hunter2"}, {"ftp://u:hunter2@localhost"}, {"http://u:hunter2@localhost:x"}, {"http://u:hunter2@localhost:99999"},
		{"http://localhost", "hunter2"}, {"http://localhost", "A: hunter2\r\nB: c"},
	} {
		if _, err := Parse(c[0], c[1:]); !badinput.Is(err) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestURL(t *testing.T) {
	for _, c := range [][3]string{
		{"http://localhost", "/beers?limit=5", "http://localhost/beers?limit=5"},
		{"http://u:p@localhost/api/", "/beers", "http://localhost/api/beers"},
		{"http://localhost/api/beers?key=k", "/beers?limit=5", "http://localhost/api/beers?key=k&limit=5"},
		{"http://localhost/api", "/api/beers?limit=5", "http://localhost/api/beers?limit=5"},
		{"http://localhost?key=k&a%5B%5D=1", "/beers?a[]=2&q=a+b&key=masked", "http://localhost/beers?key=k&a%5B%5D=1&q=a+b"},
		{"http://localhost/a%2Fb?x=1#top", "", "http://localhost/a%2Fb?x=1"},
	} {
		if got := parse(t, c[0]).URL(c[1]); got != c[2] {
			t.Errorf("%s and %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestRedactArguments(t *testing.T) {
	got := RedactArguments([]string{"fetch", "--header", "A: hunter2", "--header=B: hunter2", "--target", "http://u:hunter2@localhost/x?k=hunter2", "--quick"})
	want := []string{"fetch", "--header", "REDACTED", "--header=REDACTED", "--target", "http://REDACTED@localhost/x?REDACTED", "--quick"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestProbeKeepsOnlyWhatTheServerReallySends(t *testing.T) {
	gzip, _ := compress.Named("gzip")
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.Header.Get("X-Key") != "k" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if r.Header.Get("Accept") == "application/cbor" {
			w.WriteHeader(http.StatusNotAcceptable)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.shop+json; charset=utf-8")
		body := []byte("[1]")
		if r.Header.Get("Accept-Encoding") == "gzip" {
			w.Header().Set("Content-Encoding", "gzip")
			body, _ = gzip.Compress(nil, body)
		}
		_, _ = w.Write(body)
	})
	offers, skipped, err := parse(t, strings.Replace(url, "//", "//u:hunter2@", 1), "X-Key: k").Probe(t.Context(),
		Question{Formats: []string{"json", "protobuf", "cbor"}, Compressions: []string{"none", "br", "gzip"}})
	if err != nil || len(offers) != 2 || offers[1].Compression != "gzip" || string(offers[1].Body) != "[1]" || len(skipped) != 3 {
		t.Fatalf("offers %+v, skipped %+v, error %v", offers, skipped, err)
	}
	for i, want := range []string{"Content-Encoding", "Content-Type", "406"} {
		if !strings.Contains(skipped[i].Reason, want) || strings.Contains(fmt.Sprint(skipped[i]), "hunter2") {
			t.Errorf("got %+v, want a reason with %s", skipped[i], want)
		}
	}
}

func TestProbeFollowsRedirectsOnlyWithinTheTarget(t *testing.T) {
	var strayed atomic.Bool
	other := serve(t, func(http.ResponseWriter, *http.Request) { strayed.Store(true) })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to, moved := map[string]string{"/away": other, "/old": "/new"}[r.URL.Path]; moved {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = w.Write([]byte("hello"))
	})
	offers, _, err := parse(t, url+"/old").Probe(t.Context(), Question{})
	if err != nil || len(offers) != 1 || offers[0].URLs[0] != url+"/new" || offers[0].Format != "text/plain" {
		t.Errorf("offers %+v, error %v", offers, err)
	}
	offers, skipped, err := parse(t, url+"/away").Probe(t.Context(), Question{})
	if err != nil || strayed.Load() || len(offers) != 0 || !strings.Contains(fmt.Sprint(skipped), "not followed") {
		t.Errorf("strayed %v, offers %+v, skipped %+v, error %v", strayed.Load(), offers, skipped, err)
	}
}

func TestDeadServerIsAnError(t *testing.T) {
	url := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, _, err := parse(t, url+"/x?key=hunter2").Probe(t.Context(), Question{Formats: []string{"json"}})
	if err == nil || !strings.Contains(err.Error(), "server is running") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
