package record

import (
	"io"
	"net/http"
	"sync"

	"whichwire/internal/input/api"
	"whichwire/internal/input/har"
	"whichwire/internal/network/target"
)

// maxBody is the largest body that is kept. A larger one passes all the same.
const maxBody = 64 << 20

// call is a request and its reply, on their way through.
type call struct {
	entry          har.Entry
	stopwatch      target.Stopwatch
	request, reply tap
}

func (c *call) noteRequest(request *http.Request) {
	c.entry.Method, c.entry.URL, c.entry.Request = request.Method, withoutCredentials(*request.URL), describe(request.Header)
	if request.Body != nil {
		c.request.ReadCloser, request.Body = request.Body, &c.request
	}
}

func (c *call) noteReply(reply *http.Response) error {
	c.entry.Status, c.entry.Reply = reply.StatusCode, describe(reply.Header)
	// After an upgrade, the body is the connection itself.
	if reply.StatusCode != http.StatusSwitchingProtocols {
		c.reply.ReadCloser, reply.Body = reply.Body, &c.reply
	}
	return nil
}

func describe(header http.Header) api.Body {
	return api.Body{ContentType: header.Get("Content-Type"), ContentEncoding: header.Get("Content-Encoding")}
}

// tap copies a body as it is read. The transport may still be reading a request's when its call is saved.
type tap struct {
	io.ReadCloser
	mu      sync.Mutex
	content []byte
	size    int
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.size += n; t.size > maxBody {
		t.content = nil
	} else {
		t.content = append(t.content, p[:n]...)
	}
	return n, err
}

func (t *tap) taken() (content []byte, size int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.content, t.size
}
