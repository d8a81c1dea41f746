package swift_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

type fetched struct {
	Status, Bytes int
	RequestNS     int64  `json:"request_ns"`
	DecodeNS      int64  `json:"decode_ns"`
	ServerTiming  string `json:"server_timing"`
	Error         string
	Unsupported   bool
}

func testFetch(t *testing.T, program *runner.Program, w *workload.Workload) {
	bodies := map[string][]byte{"identity": encode(t, format.JSON, w.Root, w.Data)}
	for _, name := range []string{"gzip", "br", "zstd"} {
		compressor, _ := compress.Named(name)
		body, err := compressor.Compress(nil, bodies["identity"])
		must(t, err)
		bodies[name] = body
	}
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		encoding := r.Header.Get("Accept-Encoding")
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case "/damaged":
			_, _ = w.Write([]byte("{"))
		default:
			w.Header().Set("Cache-Control", "max-age=600")
			w.Header().Set("Server-Timing", "encode;dur=0.5")
			w.Header().Set("Content-Encoding", encoding)
			if r.URL.Path == "/chunked" {
				_ = http.NewResponseController(w).Flush()
			}
			_, _ = w.Write(bodies[encoding])
		}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	session, err := program.Start(t.Context(), "fetch", "Codable", w.Root.Ident.Pascal)
	must(t, err)
	defer session.Close()
	_, err = session.Ready(patience)
	must(t, err)
	get := func(path, encoding string, fresh bool) (reply fetched) {
		order := map[string]any{"url": server.URL + path, "headers": map[string]string{"Accept-Encoding": encoding}, "new_connection": fresh}
		must(t, session.Ask(order, &reply, patience))
		return reply
	}

	for _, fresh := range []bool{true, false, false, true, false} {
		if r := get("/", "identity", fresh); r.Status != 200 || r.RequestNS <= 0 || r.DecodeNS <= 0 || r.ServerTiming != "encode;dur=0.5" {
			t.Errorf("got %+v", r)
		}
	}
	if n := connections.Load(); n != 2 {
		t.Errorf("five requests, two of them on a new connection, made %d connections", n)
	}
	for encoding, body := range bodies {
		for _, path := range []string{"/", "/chunked"} {
			if r := get(path, encoding, false); (r.Bytes != len(body) || r.DecodeNS <= 0) && (encoding != "zstd" || !r.Unsupported) {
				t.Errorf("%d bytes of %s at %s gave %+v", len(body), encoding, path, r)
			}
		}
	}
	if r := get("/damaged", "identity", false); r.Error == "" {
		t.Errorf("a damaged body gave %+v", r)
	}
	if r := get("/moved", "identity", false); r.Status != http.StatusFound {
		t.Errorf("a redirect gave %+v", r)
	}
}
