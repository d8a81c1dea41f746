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
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/contract"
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

// method serves one operation in every format.
type method struct {
	*backend.Backend
	binding.Method
	operation string
	// lanes is keyed by content type.
	lanes      map[string]*lane
	offered    []string
	unreadable *metrics.Series
}

// lane is a method in one format.
type lane struct {
	in     *backend.Input
	out    *backend.Output
	series *metrics.Series
}

func newMethod(b *backend.Backend, counts *metrics.Metrics, operation string) *method {
	m := &method{Backend: b, Method: b.Workload.Methods[operation], operation: operation, lanes: map[string]*lane{}}
	m.unreadable = counts.Series(operation, metrics.NoFormat, Transport)
	for _, f := range b.Formats {
		l := &lane{in: b.Input(f, m.Request, m.Body), out: f.Page, series: counts.Series(operation, f.Name, Transport)}
		if operation != contract.List {
			l.out = b.Reply(f, m.Method)
		}
		m.offered = append(m.offered, contentType+"+"+f.Subtype)
		m.lanes[contentType+"+"+f.Subtype] = l
	}
	m.lanes[contentType] = m.lanes[contentType+"+proto"]
	return m
}

func (m *method) laneOf(ctx context.Context) *lane {
	types := metadata.ValueFromIncomingContext(ctx, "content-type")
	if len(types) == 0 {
		return nil
	}
	name, _, _ := strings.Cut(types[0], ";")
	return m.lanes[strings.ToLower(name)]
}

func (m *method) handle(_ any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	x := metrics.Request{Start: metrics.Now(), Status: http.StatusOK}
	request := buffers.Get()
	defer buffers.Put(request)
	l, series := m.laneOf(ctx), m.unreadable
	if l != nil {
		series = l.series
	}
	defer func() { series.Observe(x) }()
	if err := receive(pooledFrame{request}); err != nil {
		x.Problem = unreceived(err)
		return nil, err
	}
	x.Received = len(*request)
	reply, err := m.answer(ctx, l, *request, &x)
	if err == nil {
		return reply, nil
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

func (m *method) answer(ctx context.Context, l *lane, request []byte, x *metrics.Request) (frame any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	switch {
	case l == nil:
		return nil, problem.Offering(http.StatusUnsupportedMediaType, "the content subtype names no format that the service reads", m.offered)
	case m.Floor != nil:
		reply, err := m.floor(ctx, l, request)
		x.Sent = len(reply)
		return keptFrame(reply), err
	}
	value, err := m.run(ctx, l, request, x)
	if err != nil {
		return nil, err
	}
	reply := buffers.Get()
	var spent time.Duration
	*reply, spent, err = l.out.Encode(*reply, value)
	x.Codec, x.Sent = x.Codec+spent, len(*reply)
	return pooledFrame{reply}, err
}
