package harness

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"whichwire/internal/format/compress"
)

var body = strings.Repeat("records ", 1000)

func serve(w http.ResponseWriter, r *http.Request) {
	coding := r.Header.Get("Accept-Encoding")
	reply := []byte(body)
	if compressor, ok := compress.Named(coding); ok {
		reply, _ = compressor.Compress(nil, reply)
	}
	w.Header().Set("Content-Encoding", coding)
	w.Header().Set("Server-Timing", "host;desc="+r.Host)
	if r.URL.Path == "/moved" {
		http.Redirect(w, r, "/", http.StatusFound)
		return
	}
	_, _ = w.Write(reply)
}

func newFetcher() *fetcher {
	return &fetcher{decode: func(data []byte) (uint64, error) {
		if string(data) != body {
			return 0, errors.New("another body")
		}
		return 0, nil
	}}
}

func TestFetchUndoesCompressionItself(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	f := newFetcher()
	get := func(path, coding string) (reply fetchReply, err error) {
		err = f.get(fetchRequest{URL: server.URL + path, Headers: map[string]string{"Accept-Encoding": coding}}, &reply)
		return reply, err
	}
	for _, coding := range []string{"identity", "gzip", "zstd", "br"} {
		reply, err := get("/", coding)
		if compressed := coding != "identity"; err != nil || (reply.Bytes < len(body)) != compressed || (reply.Decompress > 0) != compressed {
			t.Errorf("%s: %+v, %v", coding, reply, err)
		}
	}
	if reply, err := get("/", "lzma"); err == nil || !reply.Unsupported {
		t.Errorf("an unknown coding gave %+v, %v", reply, err)
	}
	if reply, err := get("/moved", "identity"); err != nil || reply.Status != http.StatusFound {
		t.Errorf("a redirect gave %+v, %v", reply, err)
	}
}

func TestFetchConnectsOnlyWhenAsked(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(serve))
	defer server.Close()
	elsewhere := httptest.NewTLSServer(http.NotFoundHandler())
	defer elsewhere.Close()
	request := fetchRequest{
		URL: elsewhere.URL, ConnectTo: server.Listener.Addr().String(), Headers: map[string]string{"Host": "shop.test"},
		RootCA: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
	}
	f := newFetcher()
	for _, request.NewConnection = range []bool{true, false, true} {
		var reply fetchReply
		err := f.get(request, &reply)
		if err != nil || (reply.TLS > 0) != request.NewConnection || (reply.Connect > 0) != request.NewConnection {
			t.Errorf("with new_connection %t: %+v, %v", request.NewConnection, reply, err)
		}
		if reply.ServerTiming != "host;desc=shop.test" || reply.Connect+reply.TLS > reply.Request {
			t.Errorf("got %+v", reply)
		}
	}
}
