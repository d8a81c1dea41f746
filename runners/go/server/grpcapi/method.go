package grpcapi

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/problem"
)

const contentType = "application/grpc"

var grpcCodes = map[int]codes.Code{
	http.StatusBadRequest:           codes.InvalidArgument,
	http.StatusNotFound:             codes.NotFound,
	http.StatusNotAcceptable:        codes.FailedPrecondition,
	http.StatusUnsupportedMediaType: codes.Unimplemented,
	http.StatusUnprocessableEntity:  codes.InvalidArgument,
	http.StatusServiceUnavailable:   codes.Unavailable,
	http.StatusInsufficientStorage:  codes.ResourceExhausted,
}

// answerer serves a method in one format. It returns a pooledFrame or a keptFrame.
type answerer func(ctx context.Context, request []byte, x *call) (frame any, err error)

// method serves one operation in every format.
type method struct {
	// formats is keyed by content type.
	formats    map[string]formatHandler
	unreadable formatHandler
}

type formatHandler struct {
	answer answerer
	series *metrics.Series
}

func newMethod(b *backend.Backend, counts *metrics.Metrics, operation string, answererOf func(*backend.Format) answerer) *method {
	m := &method{formats: map[string]formatHandler{}}
	var offered []string
	for _, f := range b.Formats {
		name := contentType + "+" + f.Subtype
		offered = append(offered, name)
		m.formats[name] = formatHandler{answererOf(f), counts.Series(operation, f.Name, Transport)}
		if f.Subtype == "proto" {
			m.formats[contentType] = m.formats[name]
		}
	}
	refuse := func(context.Context, []byte, *call) (any, error) {
		return nil, problem.Offering(http.StatusUnsupportedMediaType, "the content subtype names no format that the service reads", offered)
	}
	m.unreadable = formatHandler{refuse, counts.Series(operation, metrics.NoFormat, Transport)}
	return m
}

func (m *method) handlerOf(ctx context.Context) formatHandler {
	if types := metadata.ValueFromIncomingContext(ctx, "content-type"); len(types) > 0 {
		name, _, _ := strings.Cut(types[0], ";")
		if h, known := m.formats[strings.ToLower(name)]; known {
			return h
		}
	}
	return m.unreadable
}

func (m *method) handle(_ any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	x := &call{Request: metrics.Request{Start: metrics.Now(), Status: http.StatusOK}, timing: make([]byte, 0, 32)}
	request := buffers.Get()
	defer buffers.Put(request)
	h := m.handlerOf(ctx)
	defer func() { h.series.Observe(x.Request) }()
	if err := receive(pooledFrame{request}); err != nil {
		x.Problem = unreceived(err)
		return nil, err
	}
	x.Received = len(*request)
	reply, err := guarded(ctx, h.answer, *request, x)
	if err == nil {
		return reply, grpc.SetTrailer(ctx, metadata.MD{"server-timing": {string(x.timing)}})
	}
	x.Problem = problem.From(err)
	code, known := grpcCodes[x.Problem.Status]
	if !known {
		code = codes.Internal
	}
	return nil, status.Error(code, x.Problem.Detail)
}

// unreceived tells the metrics about a request that gRPC itself refused.
func unreceived(err error) *problem.Problem {
	switch status.Code(err) {
	case codes.ResourceExhausted:
		return problem.New(http.StatusRequestEntityTooLarge, "%v", err)
	case codes.DeadlineExceeded:
		return problem.New(http.StatusRequestTimeout, "%v", err)
	default:
		return problem.New(http.StatusBadRequest, "%v", err)
	}
}

func guarded(ctx context.Context, answer answerer, request []byte, x *call) (frame any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return answer(ctx, request, x)
}

// call is what an answerer tells the metrics, and the client in the trailer Server-Timing.
type call struct {
	metrics.Request
	timing []byte
}

func (x *call) encode(out *backend.Output, value any) (frame any, err error) {
	reply := buffers.Get()
	var spent time.Duration
	*reply, spent, err = out.Encode(*reply, value)
	x.Codec, x.Sent = x.Codec+spent, len(*reply)
	x.timing = metrics.AppendTiming(x.timing, "encode", spent)
	return pooledFrame{reply}, err
}

// kept returns the reply to a request, which is encoded from value only the first time.
func (x *call) kept(noCodec *backend.ReplyCache, out *backend.Output, request string, value func() (any, error)) (frame any, err error) {
	reply, err := noCodec.Reply(backend.ReplyKey{Output: out, Request: request}, func() ([]byte, error) {
		ready, err := value()
		if err != nil {
			return nil, err
		}
		reply, _, err := out.Encode(nil, ready)
		return reply, err
	})
	x.Sent = len(reply)
	x.timing = metrics.AppendTiming(x.timing, "encode", 0)
	return keptFrame(reply), err
}
