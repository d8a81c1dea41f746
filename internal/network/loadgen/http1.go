package loadgen

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"
)

const (
	// readBufferSize also bounds one line of a reply's head.
	readBufferSize = 16 << 10
	// A connection that has been idle this long is checked before it is used again.
	staleAfter = 20 * time.Millisecond
	userAgent  = "whichwire"
)

// http1Client writes ready-made requests and parses replies in place. net/http's client costs several
// times as much per request, and that CPU would be taken from the server under test.
type http1Client struct {
	ctx context.Context
	peer
}

func (*http1Client) sendersPerConnection() int { return 1 }

func (h *http1Client) sender(int) sender { return &http1Sender{client: h} }

func (h *http1Client) prepare(c *call) error {
	request, err := h.httpRequest(h.ctx, c)
	if err != nil {
		return err
	}
	var wire bytes.Buffer
	err = request.Write(&wire)
	c.prepared = wire.Bytes()
	return err
}

func (p peer) httpRequest(ctx context.Context, c *call) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, c.Method, p.origin.Scheme+"://"+p.origin.Host+c.Path, bytes.NewReader(c.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	for name, values := range c.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

// http1Sender is one connection, opened when it is first needed and again after it closes.
type http1Sender struct {
	client   *http1Client
	conn     net.Conn // nil while closed
	socket   net.Conn // conn without its TLS
	unwatch  func() bool
	reply    replyReader
	lastSent time.Time
	sent     int // requests on this connection
	deadline time.Time
}

func (s *http1Sender) send(c *call, now, deadline time.Time, keep *Reply) outcome {
	if s.conn != nil && now.Sub(s.lastSent) > staleAfter && closedByPeer(s.socket) {
		s.close()
	}
	s.lastSent = now
	reused := s.conn != nil
	err := s.exchange(c, deadline, keep)
	// A server may close an idle connection just as we write. Only a GET is safe to send again.
	if err != nil && reused && !s.reply.started && c.Method == http.MethodGet && cause(err) == causeClosed {
		s.close()
		err = s.exchange(c, deadline, keep)
	}
	r := &s.reply
	if err != nil || r.last {
		s.close()
	}
	if err != nil {
		return broken(err, r.received)
	}
	if keep != nil {
		keep.Encoding = string(r.encoding)
	}
	return c.Expect.judge(r.status, r.mediaType, r.encoding, r.received)
}

func (s *http1Sender) exchange(c *call, deadline time.Time, keep *Reply) error {
	s.reply.reset(keep)
	if s.conn == nil {
		if err := s.dial(deadline); err != nil {
			return err
		}
	}
	// Moving a timer is a real share of a small request, so a time-out may come 0.1% late.
	if deadline.After(s.deadline) {
		s.deadline = deadline.Add(deadline.Sub(s.lastSent) / 1000)
		if err := s.conn.SetDeadline(s.deadline); err != nil {
			return err
		}
	}
	request := c.prepared.([]byte)
	// The wait would miss an end that came before it, so the server must first show that it keeps connections.
	if quick, ok := s.conn.(*quickConn); ok && s.sent > 1 {
		request = quick.writeAndWait(request)
	}
	if s.sent++; len(request) == 0 {
		return s.reply.read()
	}
	if _, err := s.conn.Write(request); err != nil {
		// The server may have refused the body and said why before it closed.
		if s.reply.read() != nil {
			return err
		}
		s.reply.last = true
		return nil
	}
	return s.reply.read()
}

func (s *http1Sender) dial(deadline time.Time) error {
	h := s.client
	ctx, cancel := context.WithDeadline(h.ctx, deadline)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", h.address)
	if err != nil {
		return err
	}
	var conn net.Conn = newQuickConn(socket)
	if h.tls != nil {
		secure := tls.Client(socket, h.tls)
		if err := secure.HandshakeContext(ctx); err != nil {
			socket.Close()
			return err
		}
		conn = secure
	}
	s.conn, s.socket, s.sent, s.deadline = conn, socket, 0, time.Time{}
	s.unwatch = context.AfterFunc(h.ctx, func() { socket.Close() })
	if s.reply.in == nil {
		s.reply.in = bufio.NewReaderSize(conn, readBufferSize)
	}
	s.reply.in.Reset(conn)
	return nil
}

func (s *http1Sender) close() {
	if s.conn != nil {
		s.unwatch()
		s.socket.Close()
		s.conn, s.socket = nil, nil
	}
}
