package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"time"
)

type httpClient struct {
	transport *http.Transport
	route     route
	body      bytes.Buffer
}

func (c *httpClient) prepare(r request) error {
	if c.transport != nil && !r.NewConnection && r.route == c.route {
		return nil
	}
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
	config, err := r.tlsConfig()
	if err != nil {
		return err
	}
	c.transport, c.route = &http.Transport{DisableCompression: true, TLSClientConfig: config, DialContext: r.dial}, r.route
	return nil
}

// send returns the reply's body as it came, which lasts until the next request.
func (c *httpClient) send(r request, header http.Header, body []byte, answer *reply) ([]byte, error) {
	if err := c.prepare(r); err != nil {
		return nil, err
	}
	var connect, handshake span
	ctx := httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{
		ConnectStart:      func(_, _ string) { connect.begin() },
		ConnectDone:       func(_, _ string, _ error) { connect.end() },
		TLSHandshakeStart: handshake.begin,
		TLSHandshakeDone:  func(tls.ConnectionState, error) { handshake.end() },
	})
	call, err := newHTTPRequest(ctx, r, header, body)
	if err != nil {
		return nil, err
	}

	start := time.Now()
	response, err := c.transport.RoundTrip(call)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.body.Reset()
	if _, err := c.body.ReadFrom(io.LimitReader(response.Body, maxBody+1)); err != nil {
		return nil, err
	}
	answer.Request, answer.Connect, answer.TLS = time.Since(start), connect.take(), handshake.take()
	answer.Status, answer.ContentType = response.StatusCode, response.Header.Get("Content-Type")
	answer.Encoding = strings.ToLower(response.Header.Get("Content-Encoding"))
	answer.ServerTiming = strings.Join(response.Header.Values("Server-Timing"), ", ")
	if c.body.Len() > maxBody {
		return nil, errors.New("the reply is larger than 1 GiB")
	}
	return c.body.Bytes(), nil
}

func newHTTPRequest(ctx context.Context, r request, header http.Header, body []byte) (*http.Request, error) {
	method := http.MethodGet
	if r.Upload != "" {
		method = http.MethodPost
	}
	call, err := http.NewRequestWithContext(ctx, method, r.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errBadURL
	}
	call.Header = header
	if host := header.Get("Host"); host != "" {
		call.Host = host
	}
	if user := call.URL.User; user != nil && header.Get("Authorization") == "" {
		password, _ := user.Password()
		call.SetBasicAuth(user.Username(), password)
	}
	return call, nil
}
