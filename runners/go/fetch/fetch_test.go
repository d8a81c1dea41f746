package fetch

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/codec"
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

func bodyFetcher() *fetcher {
	return newFetcher(codec.Codec{Visit: func(data []byte) (uint64, error) {
		if string(data) != body {
			return 0, errors.New("another body")
		}
		return 0, nil
	}}, "json")
}

func TestFetchUndoesCompressionItself(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	f := bodyFetcher()
	get := func(path, coding string) (answer reply, err error) {
		err = f.fetch(request{URL: server.URL + path, Headers: map[string]string{"Accept-Encoding": coding}}, &answer)
		return answer, err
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
	request := request{
		URL: elsewhere.URL, Headers: map[string]string{"Host": "shop.test"},
	}
	request.ConnectTo = server.Listener.Addr().String()
	request.RootCA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	f := bodyFetcher()
	for _, request.NewConnection = range []bool{true, false, true} {
		var reply reply
		err := f.fetch(request, &reply)
		if err != nil || (reply.TLS > 0) != request.NewConnection || (reply.Connect > 0) != request.NewConnection {
			t.Errorf("with new_connection %t: %+v, %v", request.NewConnection, reply, err)
		}
		if reply.ServerTiming != "host;desc=shop.test" || reply.Connect+reply.TLS > reply.Request {
			t.Errorf("got %+v", reply)
		}
	}
}
