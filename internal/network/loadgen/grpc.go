package loadgen

import (
	"context"
	"net/http"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/rawgrpc"
)

// grpcClient makes unary calls with messages that are already encoded, and decompresses no reply.
type grpcClient struct {
	ctx context.Context
	peer
	conns []*grpc.ClientConn
}

type grpcCall struct {
	ctx     context.Context // carries the metadata
	options []grpc.CallOption
	request rawgrpc.Message
}

func (*grpcClient) sendersPerConnection() int { return streamsPerConnection }

func (g *grpcClient) prepare(c *call) error {
	raw, err := rawgrpc.NewCall(c.Header, "proto")
	if err != nil {
		return err
	}
	prepared := &grpcCall{ctx: g.ctx, options: raw.Options, request: rawgrpc.Message{Body: c.Body}}
	if len(raw.Metadata) > 0 {
		prepared.ctx = metadata.NewOutgoingContext(g.ctx, raw.Metadata)
	}
	if raw.Compressed && c.Header.Get("Content-Encoding") != rawgrpc.Gzip && len(c.Body) > 0 {
		// A gRPC client asks for a compressed reply by compressing its request.
		gzip, _ := compress.Named(rawgrpc.Gzip)
		prepared.request.Body, err = gzip.Compress(nil, c.Body)
	}
	c.prepared = prepared
	return err
}

func (g *grpcClient) sender(connection int) sender {
	for len(g.conns) <= connection {
		security := insecure.NewCredentials()
		if g.tls != nil {
			security = credentials.NewTLS(g.tls)
		}
		conn, err := grpc.NewClient("passthrough:///"+g.address, append(rawgrpc.DialOptions(),
			grpc.WithTransportCredentials(security), grpc.WithUserAgent(userAgent),
			grpc.WithStaticStreamWindowSize(receiveWindow), grpc.WithStaticConnWindowSize(1<<30),
			grpc.WithReadBufferSize(256<<10))...)
		if err != nil {
			return &grpcSender{err: err}
		}
		context.AfterFunc(g.ctx, func() { conn.Close() })
		g.conns = append(g.conns, conn)
	}
	return &grpcSender{conn: g.conns[connection]}
}

type grpcSender struct {
	conn  *grpc.ClientConn
	err   error // why there is no conn
	reply rawgrpc.Message
}

func (s *grpcSender) send(c *call, _, deadline time.Time, keep *Reply) outcome {
	if s.err != nil {
		return broken(s.err, 0)
	}
	prepared := c.prepared.(*grpcCall)
	ctx, cancel := context.WithDeadline(prepared.ctx, deadline)
	defer cancel()
	reply := &s.reply
	*reply = rawgrpc.Message{Drop: keep == nil}
	err := s.conn.Invoke(ctx, c.Path, &prepared.request, reply, prepared.options...)
	switch code := status.Code(err); code {
	case codes.OK:
		if keep != nil {
			keep.Body, keep.Encoding = reply.Body, reply.Encoding
		}
		expect := Expect{Length: c.Expect.Length}
		if reply.Length > 0 { // gRPC never compresses an empty message.
			expect.Encoding = c.Expect.Encoding
		}
		return expect.judge(http.StatusOK, nil, []byte(reply.Encoding), reply.Length)
	case codes.DeadlineExceeded:
		return outcome{failure: causeTimeout, err: err}
	case codes.Unavailable:
		return outcome{failure: "grpc " + code.String(), err: err}
	default:
		if keep != nil {
			keep.Body = []byte(status.Convert(err).Message())
		}
		return outcome{failure: "grpc " + code.String()}
	}
}
