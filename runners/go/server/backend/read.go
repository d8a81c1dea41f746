package backend

import (
	"context"
	"errors"
	"math"
	"net/http"
	"unicode/utf8"

	"whichwire/runners/go/server/problem"
	"whichwire/runners/go/server/store"
)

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
