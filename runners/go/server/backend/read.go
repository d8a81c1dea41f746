package backend

import (
	"context"
	"errors"
	"math"
	"net/http"
	"reflect"
	"runtime"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/problem"
	"whichwire/runners/go/server/store"
)

// Output writes one kind of reply with one library.
type Output struct {
	codec   codec.Codec
	library string
	view    *store.View
	// large is set by the first reply of more than largeReply bytes.
	large atomic.Bool
}

// A large encode outlasts its turn on a CPU. Without a queue, hundreds of them would be half done at
// once, each holding its buffers.
const largeReply = 512 << 10

var largeEncodes = make(chan struct{}, 2*runtime.GOMAXPROCS(0))

// Libraries that encode the same Go type share a view, and so one ready value.
type viewKey struct {
	operation string
	model     reflect.Type
}

func (b *Backend) output(f *Format, operation string, m *codec.Message, assemble func(records []any) any) *Output {
	out := &Output{codec: f.Library.Open(m), library: f.Library.Name}
	key := viewKey{operation, reflect.TypeOf(out.codec.New())}
	if b.views[key] == nil {
		b.views[key] = &store.View{Build: func(records []any) (any, error) {
			value, err := out.codec.FromPlain(assemble(records))
			if err != nil {
				return nil, out.unfit(err)
			}
			return value, nil
		}}
	}
	out.view = b.views[key]
	return out
}

// Reply returns the Output of a gRPC method other than list.
func (b *Backend) Reply(f *Format, m binding.Method) *Output {
	return b.output(f, contract.Get, m.Reply, func(records []any) any { return m.Answer("", records[0]) })
}

// Encode appends a ready value to buf, and times only that.
func (o *Output) Encode(buf []byte, value any) ([]byte, time.Duration, error) {
	if o.large.Load() {
		largeEncodes <- struct{}{}
		defer func() { <-largeEncodes }()
	}
	start := metrics.Now()
	buf, err := o.codec.Encode(buf, value)
	spent := metrics.Now() - start
	if err != nil {
		return nil, 0, o.unfit(err)
	}
	if len(buf) > largeReply && !o.large.Load() {
		o.large.Store(true)
	}
	return buf, spent, nil
}

// Ready converts a plain value for Encode.
func (o *Output) Ready(plain any) (any, error) { return o.codec.FromPlain(plain) }

// unfit can come only from the workload's own data: a save of such a value is refused.
func (o *Output) unfit(err error) error {
	return problem.New(http.StatusNotAcceptable, "%s can't encode this data: %v; ask for another format", o.library, err)
}

// DefaultLimit is the limit of a request that gives none.
func (b *Backend) DefaultLimit() int64 {
	if limit := b.Config.Paging.DefaultLimit; limit > 0 {
		return int64(limit)
	}
	return math.MaxInt64
}

// List returns a page, ready for out to encode.
func (b *Backend) List(ctx context.Context, out *Output, start, limit int64) (any, error) {
	if b.Workload.Page == nil {
		start, limit = 0, 1
	}
	value, err := b.Store.List(ctx, start, limit, out.view)
	return value, explain(err)
}

// Get returns a record, ready for out to encode.
func (b *Backend) Get(ctx context.Context, out *Output, key string) (value any, err error) {
	if err = store.ErrNotFound; utf8.ValidString(key) {
		value, err = b.Store.Get(ctx, key, out.view)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, problem.New(http.StatusNotFound, "no record has the key %q", key)
	}
	return value, explain(err)
}

// Ping returns a problem while the store is down.
func (b *Backend) Ping(ctx context.Context) error { return explain(b.Store.Ping(ctx)) }

// statusClientGone is nginx's status for a client that left. Only the metrics and the log see it.
const statusClientGone = 499

// explain words a store's error for the client.
func explain(err error) error {
	if err == nil {
		return nil
	}
	var p *problem.Problem
	switch {
	case errors.As(err, &p):
	case errors.Is(err, store.ErrUnfit):
		p = problem.Invalid(problem.Violation{Field: "the record", Rule: "storable", Detail: "is refused: " + err.Error()})
	case errors.Is(err, store.ErrFull):
		p = problem.New(http.StatusInsufficientStorage, "%v; restart the service, raise --max-memory, or use --store file:PATH", err)
		p.Cause = err
	case errors.Is(err, context.Canceled):
		p = problem.New(statusClientGone, "the client left")
	default:
		p = problem.New(http.StatusServiceUnavailable, "the store isn't answering; try again shortly")
		p.Cause = err
	}
	return p
}
