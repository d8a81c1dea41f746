package loadgen

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"time"
)

const (
	// With the default 16 kB frames, a large reply costs the client more than twice the CPU.
	readFrameSize = 1 << 20
	// receiveWindow keeps flow control from pacing large replies. HTTP/2 and gRPC get the same.
	receiveWindow = 4<<20 - 1
)

// http2Client speaks HTTP/2 over TLS, or in plain text with prior knowledge.
type http2Client struct {
	ctx context.Context
	peer
	// Each transport holds one connection, and replaces it when the server retires it.
	transports []*http.Transport
}

func (*http2Client) sendersPerConnection() int { return streamsPerConnection }

func (h *http2Client) prepare(c *call) (err error) {
	c.prepared, err = h.httpRequest(h.ctx, c)
	return err
}

func (h *http2Client) sender(connection int) sender {
	for len(h.transports) <= connection {
		transport := &http.Transport{
			Protocols:          new(http.Protocols),
			TLSClientConfig:    h.tls.Clone(),
			DisableCompression: true,
			MaxConnsPerHost:    1,
			// Closes a connection that was still busy when the context ended.
			IdleConnTimeout: 90 * time.Second,
			HTTP2:           &http.HTTP2Config{MaxReadFrameSize: readFrameSize, MaxReceiveBufferPerStream: receiveWindow},
		}
		transport.Protocols.SetHTTP2(true)
		transport.Protocols.SetUnencryptedHTTP2(true)
		context.AfterFunc(h.ctx, transport.CloseIdleConnections)
		h.transports = append(h.transports, transport)
	}
	return http2Sender{h.ctx, h.transports[connection]}
}

type http2Sender struct {
	ctx       context.Context
	transport *http.Transport
}

func (s http2Sender) send(c *call, _, deadline time.Time, keep *Reply) outcome {
	ctx, cancel := context.WithDeadline(s.ctx, deadline)
	defer cancel()
	request := c.prepared.(*http.Request).WithContext(ctx)
	request.Body, _ = request.GetBody() // reading from memory can't fail
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return broken(err, 0)
	}
	defer response.Body.Close()
	if response.ProtoMajor != 2 {
		return broken(errors.New("the server answered in "+response.Proto), 0)
	}
	received, err := drain(response.Body, math.MaxInt, keep)
	if !errors.Is(err, io.EOF) {
		if cause(err) != causeTimeout {
			err = errShortBody
		}
		return broken(err, received)
	}
	media, encoding := mediaType([]byte(response.Header.Get("Content-Type"))), response.Header.Get("Content-Encoding")
	if keep != nil {
		keep.Encoding = encoding
	}
	return c.Expect.judge(response.StatusCode, media, []byte(encoding), received)
}
