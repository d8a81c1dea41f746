package conformance

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/schema"
)

func (c *client) testCoding(t *testing.T, coding string) {
	compressor, _ := compress.Named(coding)
	sent, err := compressor.Compress(nil, c.body)
	if err != nil {
		t.Fatal(err)
	}
	got := c.ask(t, request{"url": c.server.URL + "/?" + coding, "headers": map[string]string{"Accept": jsonType, "Accept-Encoding": coding}})
	if got.Error != "" || got.Status != http.StatusOK || got.Bytes != len(sent) || got.DecodeNS == 0 {
		t.Errorf("%d bytes were sent: %+v", len(sent), got)
	}
}

func (c *client) testTLS(t *testing.T, dials bool) {
	server := httptest.NewUnstartedServer(c)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{NextProtos: []string{"http/1.1"}}
	server.StartTLS()
	defer server.Close()
	get := request{"url": server.URL + "/", "headers": map[string]string{"Accept": jsonType}, "new_connection": true}
	if got := c.ask(t, get); got.Error == "" {
		t.Errorf("it trusted an unknown certificate: %+v", got)
	}
	get["root_ca"] = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	if got := c.ask(t, get); got.Status != http.StatusOK || got.Bytes != len(c.body) || got.ConnectNS+got.TLSNS > got.RequestNS {
		t.Errorf("with root_ca: %+v", got)
	}
	if !dials {
		return
	}
	// The certificate doesn't name localhost, which is also where a client that ignored connect_to would go.
	address := server.Listener.Addr().String()
	get["url"], get["connect_to"] = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)+"/", address
	if got := c.ask(t, get); got.Error == "" {
		t.Errorf("it checked the certificate against connect_to, not the URL: %+v", got)
	}
}

func (c *client) testConnectTo(t *testing.T) {
	unused := httptest.NewServer(http.NotFoundHandler())
	defer unused.Close()
	get := request{"url": unused.URL + "/", "connect_to": c.server.Listener.Addr().String(), "headers": map[string]string{"Accept": jsonType}, "new_connection": true}
	if got := c.ask(t, get); got.Status != http.StatusOK || c.last.Load().Host != unused.Listener.Addr().String() {
		t.Errorf("Host was %s: %+v", c.last.Load().Host, got)
	}
}

func (c *client) uploadFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "upload.json")
	// A client that sent the file's bytes, and didn't encode afresh, would send these spaces too.
	if err := os.WriteFile(path, append([]byte("   "), c.body...), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (c *client) testUpload(t *testing.T, coding string) {
	post := request{"url": c.server.URL + "/?upload", "upload": c.uploadFile(t), "headers": map[string]string{"Content-Type": jsonType}}
	if coding != compress.None {
		post["headers"], post["level"] = map[string]string{"Content-Type": jsonType, "Content-Encoding": coding}, 1
	}
	for range 2 {
		got := c.ask(t, post)
		sent := c.last.Load()
		if got.Error != "" || got.Status != http.StatusNoContent || got.Bytes != len(sent.body) || got.ServerTiming != "decode;dur=1" ||
			got.RequestNS == 0 || got.EncodeNS == 0 || (got.CompressNS == 0) != (coding == compress.None) {
			t.Fatalf("%d bytes came: %+v", len(sent.body), got)
		}
		if sent.Method != http.MethodPost || sent.Header.Get("Content-Type") != jsonType || (sent.Header.Get("Content-Encoding") == coding) == (coding == compress.None) {
			t.Errorf("%s with %v", sent.Method, sent.Header)
		}
		compressor, _ := compress.Named(coding)
		body, err := compressor.Decompress(nil, sent.body, 0)
		if err != nil {
			t.Fatal(err)
		}
		c.checkUploaded(t, body)
	}
}

func (c *client) checkUploaded(t *testing.T, body []byte) {
	json, _ := format.Named(format.JSON)
	value, err := json.Decode(c.workload.Root, body)
	if err == nil {
		err = schema.Diff(c.workload.Root, c.workload.Data, value)
	}
	if err != nil || body[0] == ' ' {
		t.Errorf("the upload was %.200q: %v", body, err)
	}
}
