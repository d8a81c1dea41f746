package loadgen

import (
	"context"
	"math"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// grpcClient makes unary calls with messages that are already encoded.
type grpcClient struct {
	ctx context.Context
	peer
	conns []*grpc.ClientConn
}

type grpcCall struct {
	ctx     context.Context // carries the metadata
	options []grpc.CallOption
}

func (*grpcClient) lanesPerConnection() int { return streamsPerConnection }

func (g *grpcClient) prepare(c *call) error {
	codec, pairs := rawCodec("proto"), metadata.MD{}
	for name, values := range c.Header {
		if !strings.EqualFold(name, "Content-Type") {
			pairs.Append(name, values...)
		} else if subtype, ok := strings.CutPrefix(values[0], "application/grpc+"); ok {
			codec = rawCodec(subtype)
		}
	}
	prepared := &grpcCall{g.ctx, []grpc.CallOption{grpc.ForceCodecV2(codec), grpc.MaxCallRecvMsgSize(math.MaxInt32)}}
	if len(pairs) > 0 {
		prepared.ctx = metadata.NewOutgoingContext(g.ctx, pairs)
	}
	c.prepared = prepared
	return nil
}

func (g *grpcClient) lane(connection int) lane {
	for len(g.conns) <= connection {
		security := insecure.NewCredentials()
		if g.tls != nil {
			security = credentials.NewTLS(g.tls)
		}
		conn, err := grpc.NewClient("passthrough:///"+g.address,
			grpc.WithTransportCredentials(security), grpc.WithUserAgent(userAgent),
			grpc.WithNoProxy(), grpc.WithDisableRetry(), grpc.WithDisableServiceConfig(),
			grpc.WithStaticStreamWindowSize(receiveWindow), grpc.WithStaticConnWindowSize(1<<30),
			grpc.WithReadBufferSize(256<<10))
		if err != nil {
			return &grpcLane{err: err}
		}
		context.AfterFunc(g.ctx, func() { conn.Close() })
		g.conns = append(g.conns, conn)
	}
	return &grpcLane{conn: g.conns[connection]}
}

type grpcLane struct {
	conn  *grpc.ClientConn
	err   error // why there is no conn
	reply rawReply
}

func (l *grpcLane) send(c *call, _, deadline time.Time, keep *Reply) outcome {
	if l.err != nil {
		return broken(l.err, 0)
	}
	prepared := c.prepared.(*grpcCall)
	ctx, cancel := context.WithDeadline(prepared.ctx, deadline)
	defer cancel()
	l.reply = rawReply{keep: keep}
	err := l.conn.Invoke(ctx, c.Path, c, &l.reply, prepared.options...)
	switch code := status.Code(err); code {
	case codes.OK:
		if c.Expect.Length != 0 && l.reply.length != c.Expect.Length {
			return outcome{failure: causeLength, received: l.reply.length}
		}
		return outcome{received: l.reply.length}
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

type rawReply struct {
	keep   *Reply
	length int
}

// rawCodec sends a call's body as it is, and measures the reply without copying it. Its name is the
// content subtype.
type rawCodec string

func (c rawCodec) Name() string { return string(c) }

func (rawCodec) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.(*call).Body)}, nil
}

func (rawCodec) Unmarshal(data mem.BufferSlice, v any) error {
	reply := v.(*rawReply)
	reply.length = data.Len()
	if reply.keep != nil {
		reply.keep.Body = data.Materialize()
	}
	return nil
}
