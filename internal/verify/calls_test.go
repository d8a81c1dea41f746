package verify_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"whichwire/internal/input/api"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/verify"
)

const jsonType = "application/json"

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestOnlyTheCapturesOwnLivingGETsAreSent(t *testing.T) {
	t.Parallel()
	body := []byte(`{"id":1}`)
	with := func(method, url string, status int) api.Call {
		call := recordedCall("", status, jsonType, body)
		call.Method, call.URL = method, url
		return call
	}
	job := verify.Job{Before: load(t,
		with("GET", "http://shop.test/orders?page=2&api_key=secret1", 200), with("GET", "http://shop.test/orders?page=2&api_key=secret1", 200),
		with("POST", "http://shop.test/baskets", 201), with("GET", "http://tracker.test/collect?user=secret", 200),
		with("GET", "http://shop.test/orders/48213", 200), with("DELETE", "http://shop.test/orders/48213", 200),
		with("GET", "http://shop.test/admin", 401),
	)}
	var sent sync.Map
	checks := run(t, job, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Store(r.Method+" "+r.URL.RequestURI(), true)
		replying(200, string(body))(w, r)
	}))
	for request := range sent.Range {
		if request != "GET /orders?page=2" {
			t.Errorf("it sent %s", request)
		}
	}
	if len(checks) == 0 || failures(checks) != nil {
		t.Errorf("the checks are %+v", checks)
	}
}

func TestAnErrorMustKeepItsStatus(t *testing.T) {
	t.Parallel()
	const missing = `{"detail":"no such user"}`
	job := verify.Job{Before: load(t, recordedCall("/users", 200, jsonType, []byte("[1]")), recordedCall("/users/secret", 404, jsonType, []byte(missing)))}
	serving := func(status int) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/users", replying(200, "[1]"))
		mux.Handle("/users/secret", replying(status, missing))
		return mux
	}
	if failed := failures(run(t, job, serving(404))); failed != nil {
		t.Errorf("%q", failed)
	}
	wantFailure(t, run(t, job, serving(200)), "status", "was 404 Not Found, and is now 200 OK")
}

func TestAStreamMustFlowAndNeedNotEnd(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	job := verify.Job{Before: load(t, recordedCall("/users", 200, jsonType, []byte("[1]")), recordedCall("/events/48213", 200, "text/event-stream", nil))}
	for _, flushes := range []bool{true, false} {
		mux := http.NewServeMux()
		mux.Handle("/users", replying(200, "[1]"))
		mux.HandleFunc("/events/", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
				w.Header().Set("Content-Encoding", "gzip")
				compressor := gzip.NewWriter(w)
				if fmt.Fprint(compressor, "data: secret\n\n"); flushes {
					_ = compressor.Flush()
				}
			} else {
				fmt.Fprint(w, "data: secret\n\n")
			}
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		})
		checks := run(t, job, mux)
		if last := checks[len(checks)-1]; last.Name != "stream" || last.Passed != flushes {
			t.Errorf("with flushing %v: %+v", flushes, last)
		}
	}
}

func TestCBORMaySpellANumberInItsOwnWay(t *testing.T) {
	t.Parallel()
	const body = `{"price":273.15,"id":"9007199254740993"}`
	job := verify.Job{Before: load(t, recordedCall("/price", 200, jsonType, []byte(body)))}
	// A decimal fraction, as Jackson writes a BigDecimal, and then a 64-bit integer but for its last byte.
	const start = "\xa2\x65price\xc4\x82\x21\x19\x6a\xb3\x62id\x1b\x00\x20\x00\x00\x00\x00\x00"
	for last, same := range map[string]bool{"\x01": true, "\x00": false} {
		checks := run(t, job, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !accepts(r.Header.Get("Accept"), "application/cbor") {
				replying(200, body)(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/cbor")
			_, _ = io.WriteString(w, start+last)
		}))
		if check := named(t, checks, "format"); check.Passed != same {
			t.Errorf("with the last byte %q: %+v", last, check)
		}
	}
}

func TestRepliesAreReadHoweverTheyWereSaved(t *testing.T) {
	t.Parallel()
	const guarded = ")]}',\n{\"name\":\"café\"}"
	dropped := recordedCall("/catalog", 200, jsonType, nil)
	dropped.Reply.Size = 2 << 20
	job := verify.Job{Before: load(t,
		recordedCall("/guarded", 200, jsonType, []byte(guarded)), recordedCall("/latin", 200, jsonType, []byte(`{"name":"café"}`)),
		recordedCall("/cached", 304, jsonType, []byte("[1]")), recordedCall("/watch", 200, jsonType, []byte("{}\n{}\n")), dropped,
	)}
	mux := http.NewServeMux()
	mux.Handle("/", replying(200, "[1]"))
	mux.Handle("/guarded", replying(200, guarded))
	mux.Handle("/latin", replying(200, "{\"name\":\"caf\xe9\"}"))
	mux.HandleFunc("/watch", func(w http.ResponseWriter, r *http.Request) {
		replying(200, "{}\n")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	checks := run(t, job, mux)
	checked := map[string]bool{}
	for _, check := range checks {
		checked[check.Endpoint] = true
	}
	if len(checked) != 5 || failures(checks) != nil {
		t.Errorf("the checks are %+v", checks)
	}
}
