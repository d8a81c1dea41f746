package loadgen

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
)

// streamsPerConnection is the least that RFC 9113 recommends a server allow.
const streamsPerConnection = 100

// A client speaks one transport. Its connections close when the context that it was made with ends.
type client interface {
	// prepare does once whatever work every sending of the call would repeat.
	prepare(c *call) error
	// sender returns a way to send one call at a time, over the connection with the given number.
	sender(connection int) sender
	sendersPerConnection() int
}

// A sender is used by one goroutine at a time.
type sender interface {
	// send makes the call and checks the reply. It reads the body into keep, or drops it if keep is nil.
	send(c *call, now, deadline time.Time, keep *Reply) outcome
}

// call is a Request made ready for one client.
type call struct {
	Request
	prepared any
}

// outcome is what became of one call.
type outcome struct {
	// failure is the cause, from a small set of texts, and empty on success.
	failure string
	// err is set where no whole reply came.
	err error
	// received counts the bytes of the reply's body.
	received int
}

// Reply is the answer to a Probe.
type Reply struct {
	Encoding string
	Body     []byte
	// ETag and HeaderBytes are set over HTTP/1.1. Server-Timing isn't counted, since it is there for us.
	ETag        string
	HeaderBytes int
}

// Probe sends one request as a load test would, and returns its reply if that passes the checks.
func Probe(ctx context.Context, e Endpoint, r Request, timeout time.Duration) (Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cl, err := newClient(ctx, e)
	if err != nil {
		return Reply{}, err
	}
	c, err := newCall(cl, r)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	now := time.Now()
	switch o := cl.sender(0).send(c, now, now.Add(timeout), &reply); {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case o.err != nil:
		return reply, &Unanswered{Cause: o.failure, Err: o.err}
	case o.failure != "":
		return reply, errors.New(o.failure)
	}
	return reply, nil
}

// Unanswered is the error of a Probe that got no whole reply.
type Unanswered struct {
	Cause string
	Err   error
}

func (u *Unanswered) Error() string { return u.Cause + ": " + u.Err.Error() }

func (u *Unanswered) Unwrap() error { return u.Err }

func newClient(ctx context.Context, e Endpoint) (client, error) {
	origin, err := url.Parse(e.Origin)
	if err != nil || origin.Hostname() == "" || (origin.Scheme != "http" && origin.Scheme != "https") {
		return nil, fmt.Errorf("the server's address must start with http:// or https:// and a host")
	}
	p := peer{origin: origin}
	port := "80"
	if origin.Scheme == "https" {
		port = "443"
		p.tls = &tls.Config{RootCAs: e.Roots, ServerName: origin.Hostname()}
	}
	if origin.Port() != "" {
		port = origin.Port()
	}
	p.address = net.JoinHostPort(origin.Hostname(), port)

	switch e.Transport {
	case HTTP1:
		return &http1Client{ctx: ctx, peer: p}, nil
	case HTTP2:
		return &http2Client{ctx: ctx, peer: p}, nil
	case GRPC:
		return &grpcClient{ctx: ctx, peer: p}, nil
	}
	return nil, fmt.Errorf("no transport is named %q", e.Transport)
}

// peer is the only server that a client ever dials: there is no proxy, and no redirect is followed.
type peer struct {
	origin  *url.URL
	address string
	tls     *tls.Config // nil for plain text
}

func newCall(cl client, r Request) (*call, error) {
	for name, values := range r.Header {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return nil, fmt.Errorf("the header %q holds a character that HTTP forbids", name)
			}
		}
	}
	c := &call{Request: r}
	return c, cl.prepare(c)
}

// rotation hands out a step's calls in turn, across all users.
type rotation struct {
	calls []*call
	taken atomic.Uint64
}

func (r *rotation) next() *call {
	if len(r.calls) == 1 {
		return r.calls[0]
	}
	return r.calls[(r.taken.Add(1)-1)%uint64(len(r.calls))]
}

// mediaType strips a Content-Type of its parameters.
func mediaType(contentType []byte) []byte {
	name, _, _ := bytes.Cut(contentType, []byte(";"))
	return bytes.TrimSpace(name)
}
