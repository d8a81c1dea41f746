package conformance

import (
	"compress/gzip"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
)

type reply struct {
	Status, Bytes int
	RequestNS     int    `json:"request_ns"`
	DecompressNS  int    `json:"decompress_ns"`
	DecodeNS      int    `json:"decode_ns"`
	ContentType   string `json:"content_type"`
	ServerTiming  string `json:"server_timing"`
	Error         string
	Unsupported   bool
}

func serveBodies(w http.ResponseWriter, r *http.Request, body []byte) {
	w.Header().Set("Content-Type", r.Header.Get("Accept"))
	w.Header().Set("Server-Timing", "encode;dur=1")
	switch r.URL.RawQuery {
	case "gzip":
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = zipped.Write(body)
		_ = zipped.Close()
	case "compress":
		w.Header().Set("Content-Encoding", "compress")
	case "moved":
		http.Redirect(w, r, "/", http.StatusFound)
	case "damaged":
		_, _ = w.Write([]byte("{"))
	case "cut":
		w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
		_, _ = w.Write(body)
	default:
		_, _ = w.Write(body)
	}
}

// Fetch checks the runner's fetch command against a real server, on the build that Run makes for Groups.
func Fetch(t *testing.T, language runner.Language) {
	requireToolchain(t, language)
	w := Merged(t, Groups)
	r, rows := stage.Prepare(t.Context(), w, language, stage.Options{})
	if r == nil {
		t.Fatal(rows.Skipped, rows.Failed)
	}
	json, _ := format.Named(format.JSON)
	body, err := json.Encode(w.Root, w.Data)
	if err != nil {
		t.Fatal(err)
	}

	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serveBodies(w, r, body) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	session, err := r.Program.Start(t.Context(), "fetch", language.Standard, w.Root.Ident.Pascal)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if _, err := session.Ready(time.Minute); err != nil {
		t.Fatal(err)
	}
	get := func(query string, fresh bool) (got reply) {
		request := map[string]any{"url": server.URL + "/?" + query, "headers": map[string]string{"Accept": "application/json"}, "new_connection": fresh}
		if err := session.Ask(request, &got, time.Minute); err != nil {
			t.Fatal(err)
		}
		return got
	}

	for i, step := range []struct {
		fresh bool
		want  int32
	}{{true, 1}, {false, 1}, {true, 2}, {true, 3}, {false, 3}} {
		got := get("", step.fresh)
		if got.Status != 200 || got.Bytes != len(body) || got.RequestNS == 0 || got.DecodeNS == 0 || got.DecompressNS != 0 ||
			got.ContentType != "application/json" || got.ServerTiming != "encode;dur=1" {
			t.Errorf("request %d: %+v", i, got)
		}
		if connections.Load() != step.want {
			t.Errorf("%d connections after request %d, want %d", connections.Load(), i, step.want)
		}
	}
	if got := get("moved", false); got.Status != http.StatusFound || got.DecodeNS != 0 {
		t.Errorf("a redirect: %+v", got)
	}
	if got := get("compress", false); !got.Unsupported {
		t.Errorf("an unknown encoding: %+v", got)
	}
	for _, query := range []string{"damaged", "cut"} {
		if got := get(query, false); got.Error == "" || got.Unsupported {
			t.Errorf("a %s body: %+v", query, got)
		}
	}
	if got := get("gzip", false); got.Error != "" || got.Bytes == len(body) || got.DecompressNS == 0 || got.DecodeNS == 0 {
		t.Errorf("gzip, after the errors: %+v", got)
	}
}
