package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/inspect"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/problem"
	"whichwire/runners/go/server/rules"
	"whichwire/runners/go/server/store"
)

// maxKeyBytes keeps a key within what a URL and every store can hold.
const maxKeyBytes = 1024

// Receipt is what came of a save or a validate.
type Receipt struct {
	Record  store.Record
	Created bool
	// Unusual is true where the record holds something whose size isn't known.
	Unusual bool
	// Decode is the time spent in the codec, even where the body was refused.
	Decode time.Duration
}

// Validate says whether Save would take a body. The receipt has the record only where keep is true;
// otherwise a server of generated objects reads in place where it can, unless the record holds something unusual.
func (b *Backend) Validate(in *Input, body []byte, keep bool) (Receipt, error) {
	value, as, spent, err := in.record(body, !keep)
	if err != nil {
		return Receipt{Decode: spent}, err
	}
	record, unusual, err := b.examine(value, as)
	switch {
	case err != nil:
	case !unusual && in.converts:
		start := metrics.Now()
		record.Value, err = record.Plain()
		record.ToPlain = nil
		spent += metrics.Now() - start
	case !unusual:
	case as == &in.viewed:
		return b.Validate(in, body, true)
	default:
		record, err = b.tryEveryLibrary(record)
	}
	return Receipt{Record: record, Unusual: unusual, Decode: spent}, refusal(err)
}

// refusal words what generated code or a library said of a record.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	var p *problem.Problem
	if !errors.As(err, &p) {
		p = problem.Invalid(problem.Violation{Field: "the record", Rule: "schema", Detail: fmt.Sprintf("is refused: %.300s", err)})
	}
	return p
}

// Save stores the record in a body, which the caller may reuse afterwards.
func (b *Backend) Save(ctx context.Context, in *Input, body []byte) (Receipt, error) {
	if in.aliasing {
		body = bytes.Clone(body)
	}
	receipt, err := b.Validate(in, body, true)
	if err != nil {
		return receipt, err
	}
	if in.hoarding || receipt.Unusual {
		receipt.Record.Bytes += len(body)
	}
	receipt.Record.Key, receipt.Created, err = b.Store.Save(ctx, receipt.Record)
	return receipt, explain(err)
}

// examine applies the rules, and looks for values that some format couldn't give back.
func (b *Backend) examine(value any, as *form) (record store.Record, unusual bool, err error) {
	defer codec.Catch(&err)
	work := scratches.Get().(*scratch)
	defer scratches.Put(work)
	*work = scratch{}
	if err := b.rules.Apply(as.Rules, value, &work.check); err != nil {
		return record, false, err
	}
	report := &work.report
	as.Inspect(value, report)
	record = store.Record{Value: value, ToPlain: as.toPlain, Bytes: report.Bytes}
	if as.Key != nil {
		record.Key = as.Key(value)
	}
	switch {
	case report.Violation != nil:
		err = problem.Invalid(*report.Violation)
	case as.Key != nil && record.Key == "":
		err = problem.Invalid(problem.Violation{Field: b.Workload.KeyField, Rule: "required", Detail: "is required"})
	case len(record.Key) > maxKeyBytes:
		err = problem.Invalid(problem.Violation{Field: b.Workload.KeyField, Rule: "max_length", Detail: "is longer than 1024 bytes"})
	}
	return record, report.Unusual, err
}

// scratch is pooled because whatever passes through a getter escapes to the heap.
type scratch struct {
	check  rules.Check
	report inspect.Report
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// tryEveryLibrary rewrites a record as the workload does, and checks that it comes back equal from
// every format.
func (b *Backend) tryEveryLibrary(record store.Record) (_ store.Record, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	plain, err := record.Plain()
	if err != nil {
		return record, err
	}
	model := b.Workload.Record.Proto
	want, err := model.FromPlain(plain)
	if err == nil {
		plain, err = model.ToPlain(want)
	}
	if err != nil {
		return record, err
	}
	for _, f := range b.Formats {
		if err := b.tryLibrary(f, plain, want.(proto.Message)); err != nil {
			return record, fmt.Errorf("%s can't carry it: %w", f.Library.Name, err)
		}
	}
	return store.Record{Key: record.Key, Value: plain, Bytes: record.Bytes}, nil
}

func (b *Backend) tryLibrary(f *Format, plain any, want proto.Message) error {
	data, err := encodePlain(f.Record.codec, nil, plain)
	if err != nil {
		return err
	}
	back, err := decodePlain(f.Record.codec, data)
	if err != nil {
		return err
	}
	got, err := b.Workload.Record.Proto.FromPlain(back)
	if err == nil && !proto.Equal(want, got.(proto.Message)) {
		return errors.New("a value would change")
	}
	return err
}
