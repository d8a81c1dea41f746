package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
)

// bareClient fetches and decompresses inside this process. It serves where there is no INPUT, and so
// no type to decode, and for a reply that no library could decode as it comes.
type bareClient struct {
	ctx         context.Context
	transport   *http.Transport
	wire        bytes.Buffer
	plain       []byte
	connectTo   atomic.Value
	connectTime atomic.Int64
}

func newBareClient(ctx context.Context, to *target.Target) *bareClient {
	c := &bareClient{ctx: ctx, transport: to.Transport()}
	c.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		start := time.Now()
		conn, err := new(net.Dialer).DialContext(ctx, network, cmp.Or(c.connectTo.Load().(string), address))
		c.connectTime.Store(int64(time.Since(start)))
		return conn, err
	}
	return c
}

func (c *bareClient) Close() { c.transport.CloseIdleConnections() }

func (c *bareClient) get(r request, timeout time.Duration) (reply, error) {
	if r.NewConnection {
		c.transport.CloseIdleConnections()
	}
	c.connectTo.Store(r.ConnectTo)
	c.connectTime.Store(0)
	c.wire.Reset()

	var start time.Time
	var securedAfter atomic.Int64
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		TLSHandshakeDone: func(tls.ConnectionState, error) { securedAfter.Store(int64(time.Since(start))) }})
	outgoing, err := target.NewRequest(ctx, http.MethodGet, r.URL, asHeader(r.Headers), nil)
	if err != nil {
		return reply{}, err
	}

	start = time.Now()
	response, err := c.transport.RoundTrip(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	if _, err := c.wire.ReadFrom(io.LimitReader(response.Body, target.MaxBody)); err != nil {
		return reply{}, err
	}
	arrived := time.Now()
	answer := reply{
		Status: response.StatusCode, Bytes: c.wire.Len(), RequestNS: float64(arrived.Sub(start)),
		ConnectNS:    float64(c.connectTime.Load()),
		TLSNS:        float64(max(0, securedAfter.Load()-c.connectTime.Load())),
		ServerTiming: strings.Join(response.Header.Values("Server-Timing"), ","),
	}
	if response.StatusCode/100 == 2 {
		answer.Status = http.StatusOK // with nothing to decode, any success will do
	}
	if compressor, ok := compress.Named(strings.ToLower(response.Header.Get("Content-Encoding"))); ok {
		c.plain, err = compressor.Decompress(c.plain[:0], c.wire.Bytes(), target.MaxBody)
		answer.DecompressNS = float64(time.Since(arrived))
	}
	return answer, err
}

func asHeader(headers map[string]string) http.Header {
	header := http.Header{}
	for name, value := range headers {
		header.Set(name, value)
	}
	return header
}
