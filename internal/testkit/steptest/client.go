package steptest

import (
	"bytes"
	"io"
	"net/http"
	"testing"
	"time"

	"whichwire/internal/format/compress"
)

// client asks for no compression by itself. Its time-out ends the wait for a stream that is held back.
var client = &http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}, Timeout: time.Minute}

// Reply is a reply with its body read.
type Reply struct {
	*http.Response
	// Content is decompressed, and WireBytes is its length as it was sent.
	Content   []byte
	WireBytes int
}

// Get sends a GET. header holds pairs of a name and a value, of which an empty one isn't sent.
func Get(t testing.TB, url string, header ...string) Reply {
	t.Helper()
	return read(t, send(t, http.MethodGet, url, nil, header...))
}

// Post is Get for a POST.
func Post(t testing.TB, url string, body []byte, header ...string) Reply {
	t.Helper()
	return read(t, send(t, http.MethodPost, url, body, header...))
}

func send(t testing.TB, method, url string, body []byte, header ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(header); i += 2 {
		if header[i+1] != "" {
			request.Header.Set(header[i], header[i+1])
		}
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func read(t testing.TB, response *http.Response) Reply {
	t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	reply := Reply{Response: response, Content: body, WireBytes: len(body)}
	if coding, known := compress.Named(reply.Coding()); known && err == nil && len(body) > 0 {
		reply.Content, err = coding.Decompress(nil, body, 0)
	}
	if err != nil {
		t.Fatalf("%s %s: %v", response.Request.Method, response.Request.URL.Path, err)
	}
	return reply
}

// Coding is the reply's Content-Encoding, or empty for none.
func (r Reply) Coding() string {
	if coding := r.Header.Get("Content-Encoding"); coding != "identity" {
		return coding
	}
	return ""
}
