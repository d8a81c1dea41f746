package conformance

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

const jsonType = "application/json"

type request map[string]any

type reply struct {
	Status, Bytes int
	RequestNS     int    `json:"request_ns"`
	ConnectNS     int    `json:"connect_ns"`
	TLSNS         int    `json:"tls_ns"`
	EncodeNS      int    `json:"encode_ns"`
	CompressNS    int    `json:"compress_ns"`
	DecompressNS  int    `json:"decompress_ns"`
	DecodeNS      int    `json:"decode_ns"`
	ContentType   string `json:"content_type"`
	ServerTiming  string `json:"server_timing"`
	Error         string
	Unsupported   bool
}

// client is a runner's fetch command, and the server that it talks to.
type client struct {
	session  *runner.Session
	workload *workload.Workload
	// body is the workload's data in JSON.
	body        []byte
	server      *httptest.Server
	connections atomic.Int32
	last        atomic.Pointer[received]
}

type received struct {
	*http.Request
	body []byte
}

// Fetch checks the runner's fetch command, and all that its runner.Client declares, against real
// servers. It uses the build that Run makes for Groups.
func Fetch(t *testing.T, language runner.Language) {
	requireToolchain(t, language)
	c, declared := startClient(t, language), language.Client
	t.Run("connections", c.testConnections)
	t.Run("failures", c.testFailures)
	for _, coding := range slices.Compact(append([]string{"gzip"}, declared.Undoes...)) {
		t.Run("undoes "+coding, func(t *testing.T) { c.testCoding(t, coding) })
	}
	if declared.TLS {
		t.Run("root_ca", func(t *testing.T) { c.testTLS(t, declared.Dials) })
	}
	if declared.Dials {
		t.Run("connect_to", c.testConnectTo)
	}
	if declared.Uploads {
		for _, coding := range append([]string{compress.None}, declared.Applies...) {
			t.Run("uploads "+coding, func(t *testing.T) { c.testUpload(t, coding) })
		}
	}
}

func startClient(t *testing.T, language runner.Language) *client {
	w := Merged(t, Groups)
	r, rows := stage.Prepare(t.Context(), w, language, stage.Options{})
	if r == nil {
		t.Fatal(rows.Skipped, rows.Failed)
	}
	c := &client{workload: w}
	json, _ := format.Named(format.JSON)
	var err error
	if c.body, err = json.Encode(w.Root, w.Data); err != nil {
		t.Fatal(err)
	}
	c.server = httptest.NewUnstartedServer(c)
	c.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			c.connections.Add(1)
		}
	}
	c.server.Start()
	t.Cleanup(c.server.Close)

	if c.session, err = r.Program.Start(t.Context(), "fetch", language.Standard, w.Root.Ident.Pascal); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.session.Close)
	if _, err := c.session.Ready(time.Minute); err != nil {
		t.Fatal(err)
	}
	return c
}

// ServeHTTP answers as the query says.
func (c *client) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent, _ := io.ReadAll(r.Body)
	c.last.Store(&received{r, sent})
	w.Header().Set("Content-Type", r.Header.Get("Accept"))
	w.Header().Set("Server-Timing", "encode;dur=1")
	switch query := r.URL.RawQuery; query {
	case "gzip", "zstd", "br":
		compressor, _ := compress.Named(query)
		compressed, _ := compressor.Compress(nil, c.body)
		w.Header().Set("Content-Encoding", query)
		_, _ = w.Write(compressed)
	case "compress":
		w.Header().Set("Content-Encoding", "compress")
	case "upload":
		w.Header().Set("Server-Timing", "decode;dur=1")
		w.WriteHeader(http.StatusNoContent)
	case "moved":
		http.Redirect(w, r, "/", http.StatusFound)
	case "damaged":
		_, _ = w.Write([]byte("{"))
	case "cut":
		w.Header().Set("Content-Length", strconv.Itoa(len(c.body)+1))
		_, _ = w.Write(c.body)
	default:
		_, _ = w.Write(c.body)
	}
}

func (c *client) ask(t *testing.T, r request) (got reply) {
	t.Helper()
	if r["new_connection"] == nil {
		r["new_connection"] = false
	}
	if err := c.session.Ask(r, &got, time.Minute); err != nil {
		t.Fatal(err)
	}
	return got
}

func (c *client) get(t *testing.T, query string, fresh bool) reply {
	t.Helper()
	return c.ask(t, request{"url": c.server.URL + "/?" + query, "headers": map[string]string{"Accept": jsonType}, "new_connection": fresh})
}

func (c *client) testConnections(t *testing.T) {
	for i, step := range []struct {
		fresh bool
		want  int32
	}{{true, 1}, {false, 1}, {true, 2}, {true, 3}, {false, 3}} {
		got := c.get(t, "", step.fresh)
		if got.Status != 200 || got.Bytes != len(c.body) || got.RequestNS == 0 || got.DecodeNS == 0 || got.DecompressNS != 0 ||
			got.ContentType != jsonType || got.ServerTiming != "encode;dur=1" {
			t.Errorf("request %d: %+v", i, got)
		}
		if c.connections.Load() != step.want {
			t.Errorf("%d connections after request %d, want %d", c.connections.Load(), i, step.want)
		}
	}
}

func (c *client) testFailures(t *testing.T) {
	if got := c.get(t, "moved", false); got.Status != http.StatusFound || got.DecodeNS != 0 {
		t.Errorf("a redirect: %+v", got)
	}
	if got := c.get(t, "compress", false); !got.Unsupported {
		t.Errorf("an unknown encoding: %+v", got)
	}
	for _, query := range []string{"damaged", "cut"} {
		if got := c.get(t, query, false); got.Error == "" || got.Unsupported {
			t.Errorf("a %s body: %+v", query, got)
		}
	}
}
