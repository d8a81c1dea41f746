package record

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"whichwire/internal/input/api"
	"whichwire/internal/network/target"
)

// maxBody is the largest body that is kept. A larger one passes all the same.
const maxBody = 64 << 20

// call is a request and its reply, on their way through. It holds secrets until it is made an entry.
type call struct {
	transport http.RoundTripper
	stopwatch target.Stopwatch

	started        time.Time
	took           time.Duration
	method, from   string
	url            *url.URL
	status         int
	version        string
	request, reply message
}

// RoundTrip sees the reply before the proxy removes the headers of the connection, which count on the wire.
func (c *call) RoundTrip(request *http.Request) (*http.Response, error) {
	c.url = request.URL
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	c.status, c.version = reply.StatusCode, reply.Proto
	c.reply.begin("HTTP/1.1 "+reply.Status, reply.Header, reply.TransferEncoding)
	// After an upgrade, the body is the connection itself.
	if reply.StatusCode != http.StatusSwitchingProtocols {
		c.reply.ReadCloser, reply.Body = reply.Body, &c.reply
	}
	return reply, nil
}

// message counts a body as it is read, and copies it while it may be JSON. The transport may still be
// reading a request's when its call is saved.
type message struct {
	io.ReadCloser
	header http.Header
	ended  atomic.Bool

	mu       sync.Mutex
	body     api.Body
	skipping bool
}

// begin takes what net/http has parsed. It keeps Transfer-Encoding apart from the other headers.
func (m *message) begin(firstLines string, header http.Header, transferEncoding []string) {
	m.header = header.Clone()
	m.body = api.Body{
		ContentType: header.Get("Content-Type"), ContentEncoding: header.Get("Content-Encoding"),
		HeaderBytes: target.HeaderBytes(firstLines, header, transferEncoding),
	}
}

func (m *message) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	m.ended.Store(errors.Is(err, io.EOF))
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.body.WireBytes == 0 && n > 0 {
		m.skipping = !mayBeJSON(m.body, p[:n])
	}
	m.body.WireBytes += n
	if m.skipping || m.body.WireBytes > maxBody {
		m.skipping, m.body.Content = true, nil
	} else {
		m.body.Content = append(m.body.Content, p[:n]...)
	}
	return n, err
}

// mayBeJSON goes by the type and, where that says little, by how the body starts, so that a video is never held.
func mayBeJSON(body api.Body, start []byte) bool {
	body.Content = start
	if text := bytes.TrimSpace(body.Text()); body.ContentEncoding != "" || len(text) == 0 || text[0] == '{' || text[0] == '[' {
		body.Content = []byte("{}")
	}
	return body.IsJSON()
}

func (m *message) passed() api.Body {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.body
}
