package grpcapi

import (
	"context"
	"net/http"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/problem"
)

func (m *method) reads() bool { return m.operation == contract.List || m.operation == contract.Get }

// run does the operation, and returns the reply ready to encode.
func (m *method) run(ctx context.Context, l *lane, request []byte, x *metrics.Request) (any, error) {
	if !m.reads() {
		return m.write(ctx, l, request, x)
	}
	plain, spent, err := l.in.Plain(request)
	if x.Codec = spent; err != nil {
		return nil, err
	}
	if m.operation == contract.Get {
		return m.Get(ctx, l.out, m.Key(plain))
	}
	start, limit, limited := m.Paging(plain)
	if start < 0 || limit < 0 {
		return nil, problem.New(http.StatusBadRequest, "the start and the limit must be 0 or more, not %d and %d", start, limit)
	}
	if !limited {
		limit = m.DefaultLimit()
	}
	return m.List(ctx, l.out, start, limit)
}

func (m *method) write(ctx context.Context, l *lane, request []byte, x *metrics.Request) (any, error) {
	var receipt backend.Receipt
	var err error
	if m.operation == contract.Save {
		receipt, err = m.Save(ctx, l.in, request)
	} else {
		receipt, err = m.Validate(l.in, request, m.Echo)
	}
	if x.Codec = receipt.Decode; err != nil {
		return nil, err
	}
	if receipt.Created {
		x.Status = http.StatusCreated
	}
	var record any
	if m.Echo {
		if record, err = receipt.Record.Plain(); err != nil {
			return nil, err
		}
	}
	return l.out.Ready(m.Answer(receipt.Record.Key, record))
}

// floor keeps a read's reply under the request's bytes, and gives every write the same empty reply.
func (m *method) floor(ctx context.Context, l *lane, request []byte) ([]byte, error) {
	key := backend.FloorKey{Output: l.out}
	if m.reads() {
		key.Request = string(request)
	}
	return m.Floor.Reply(key, func() (reply []byte, err error) {
		var value any
		if m.reads() {
			value, err = m.run(ctx, l, request, new(metrics.Request))
		} else {
			value, err = l.out.Ready(m.Answer("", m.Workload.Record.Plain.New()))
		}
		if err == nil {
			reply, _, err = l.out.Encode(nil, value)
		}
		return reply, err
	})
}
