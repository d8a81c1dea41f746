package grpcapi

import (
	"context"
	"net/http"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/problem"
)

// operation is list, get, save or validate in one format.
type operation struct {
	*backend.Backend
	binding.Method
	name string
	in   *backend.Input
	out  *backend.Output
}

func newOperation(b *backend.Backend, name string, f *backend.Format) *operation {
	m := b.Workload.Methods[name]
	o := &operation{Backend: b, Method: m, name: name, in: b.RecordInput(f, m.Request, m.Body), out: f.Page}
	if name != contract.List {
		o.out = b.Reply(f, m)
	}
	return o
}

func (o *operation) answer(ctx context.Context, request []byte, x *call) (frame any, err error) {
	reads := o.name == contract.List || o.name == contract.Get
	var value any
	switch {
	case o.NoCodec != nil && reads:
		return x.kept(o.NoCodec, o.out, string(request), func() (any, error) { return o.read(ctx, request, new(call)) })
	case o.NoCodec != nil:
		return x.kept(o.NoCodec, o.out, "", func() (any, error) { return o.out.Ready(o.Answer("", o.Workload.Record.Plain.New())) })
	case reads:
		value, err = o.read(ctx, request, x)
	default:
		value, err = o.write(ctx, request, x)
	}
	if err != nil {
		return nil, err
	}
	return x.encode(o.out, value)
}

// read returns the reply ready to encode, and so does write.
func (o *operation) read(ctx context.Context, request []byte, x *call) (any, error) {
	plain, spent, err := o.in.Plain(request)
	if x.Codec = spent; err != nil {
		return nil, err
	}
	if o.name == contract.Get {
		return o.Get(ctx, o.out, o.Key(plain))
	}
	start, limit, limited := o.Paging(plain)
	if start < 0 || limit < 0 {
		return nil, problem.New(http.StatusBadRequest, "the start and the limit must be 0 or more, not %d and %d", start, limit)
	}
	if !limited {
		limit = o.DefaultLimit()
	}
	return o.List(ctx, o.out, start, limit)
}

func (o *operation) write(ctx context.Context, request []byte, x *call) (any, error) {
	var receipt backend.Receipt
	var err error
	if o.name == contract.Save {
		receipt, err = o.Save(ctx, o.in, request)
	} else {
		receipt, err = o.Validate(o.in, request, o.Echo)
	}
	if x.Codec = receipt.Decode; err != nil {
		return nil, err
	}
	if receipt.Created {
		x.Status = http.StatusCreated
	}
	var record any
	if o.Echo {
		if record, err = receipt.Record.Plain(); err != nil {
			return nil, err
		}
	}
	return o.out.Ready(o.Answer(receipt.Record.Key, record))
}
