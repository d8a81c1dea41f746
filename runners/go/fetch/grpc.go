package fetch

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"whichwire/runners/go/rawgrpc"
)

// grpcClient is grpc-go with its default flow control, which on a slow link is part of what gRPC costs.
type grpcClient struct {
	format string
	conn   *grpc.ClientConn
	// origin and route are those of conn.
	origin             string
	route              route
	connect, handshake span
	body               []byte
}

func (c *grpcClient) prepare(r request) error {
	address, err := url.Parse(r.URL)
	if err != nil {
		return errBadURL
	}
	origin := address.Scheme + "://" + address.Host
	if c.conn != nil && !r.NewConnection && r.route == c.route && origin == c.origin {
		return nil
	}
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
	security := insecure.NewCredentials()
	if address.Scheme == "https" {
		config, err := r.tlsConfig()
		if err != nil {
			return err
		}
		security = timedHandshake{credentials.NewTLS(config), &c.handshake}
	}
	dial := func(ctx context.Context, address string) (net.Conn, error) {
		c.connect.begin()
		defer c.connect.end()
		return r.dial(ctx, "tcp", address)
	}
	options := append(rawgrpc.DialOptions(), grpc.WithTransportCredentials(security), grpc.WithContextDialer(dial))
	c.origin, c.route = origin, r.route
	c.conn, err = grpc.NewClient("passthrough:///"+address.Host, options...)
	return err
}

// send returns the reply's message as it came, which lasts until the next call.
func (c *grpcClient) send(r request, header http.Header, body []byte, answer *reply) ([]byte, error) {
	subtype := c.format
	if subtype == "protobuf" {
		subtype = "proto"
	}
	call, err := rawgrpc.NewCall(header, subtype)
	if answer.Unsupported = err != nil; err != nil {
		return nil, err
	}
	if err := c.prepare(r); err != nil {
		return nil, err
	}
	var headers, trailers metadata.MD
	options := append(call.Options, grpc.Header(&headers), grpc.Trailer(&trailers))
	ctx := metadata.NewOutgoingContext(context.Background(), call.Metadata)
	received := rawgrpc.Message{Body: c.body[:0]}

	start := time.Now()
	err = c.conn.Invoke(ctx, r.GRPC, &rawgrpc.Message{Body: body}, &received, options...)
	answer.Request, answer.Connect, answer.TLS = time.Since(start), c.connect.take(), c.handshake.take()
	if err != nil {
		return nil, err
	}
	c.body = received.Body
	answer.Status, answer.Encoding = http.StatusOK, received.Encoding
	answer.ContentType = strings.Join(headers["content-type"], ", ")
	answer.ServerTiming = strings.Join(slices.Concat(headers["server-timing"], trailers["server-timing"]), ", ")
	return c.body, nil
}

type timedHandshake struct {
	credentials.TransportCredentials
	span *span
}

func (t timedHandshake) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	t.span.begin()
	defer t.span.end()
	return t.TransportCredentials.ClientHandshake(ctx, authority, conn)
}
