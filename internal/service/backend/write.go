package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"whichwire/internal/service/binding"
	"whichwire/internal/service/inspect"
	"whichwire/internal/service/problem"
	"whichwire/internal/service/store"
)

// maxKeyBytes keeps a key within what a URL and every store can hold.
const maxKeyBytes = 1024

// Receipt is what came of a save or a validate.
type Receipt struct {
	Record  store.Record
	Created bool
	// Decode is the time spent in the codec, even where the body was refused.
	Decode time.Duration
}

// Validate holds a body against the rules. The receipt has the record only where keep is true;
// otherwise a format that can be read in place is never unpacked.
func (b *Backend) Validate(in *Input, body []byte, keep bool) (Receipt, error) {
	record, as, spent, err := in.record(body, !keep)
	receipt := Receipt{Decode: spent}
	if err == nil {
		err = b.rules.Apply(as.Rules, record)
	}
	if err == nil && keep {
		receipt.Record, err = b.admit(record, as)
	}
	return receipt, err
}

// Save stores the record in a body, which the caller may reuse afterwards.
func (b *Backend) Save(ctx context.Context, in *Input, body []byte) (Receipt, error) {
	// A library's strings may point into its input, and the record outlives the request.
	receipt, err := b.Validate(in, bytes.Clone(body), true)
	if err != nil {
		return receipt, err
	}
	if in.aliasing {
		receipt.Record.Bytes += len(body)
	}
	receipt.Record.Key, receipt.Created, err = b.Store.Save(ctx, receipt.Record)
	return receipt, explain(err)
}

// admit makes sure that every format will be able to give the record back.
func (b *Backend) admit(value any, as *form) (store.Record, error) {
	report := inspected(as.Access, value)
	record := store.Record{Value: value, ToPlain: as.toPlain, Bytes: report.Bytes}
	if report.Violation != nil {
		return record, problem.Invalid(*report.Violation)
	}
	if as.Key != nil {
		switch record.Key = as.Key(value); {
		case record.Key == "":
			return record, problem.Invalid(problem.Violation{Field: b.Workload.KeyField, Rule: "required", Detail: "is required"})
		case len(record.Key) > maxKeyBytes:
			return record, problem.Invalid(problem.Violation{Field: b.Workload.KeyField, Rule: "max_length", Detail: "is longer than 1024 bytes"})
		}
	}
	if !report.Unusual {
		return record, nil
	}
	record, err := b.tryEveryLibrary(record)
	if p := (*problem.Problem)(nil); err != nil && !errors.As(err, &p) {
		err = problem.Invalid(problem.Violation{Field: "the record", Rule: "portable", Detail: "is refused: " + err.Error()})
	}
	return record, err
}

func inspected(access binding.Access, record any) *inspect.Report {
	report := new(inspect.Report)
	access.Inspect(record, report)
	return report
}

// tryEveryLibrary respells a record as the workload does, and checks that it comes back equal from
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
	report := inspected(b.Workload.Plain, plain)
	if report.Violation != nil {
		return record, problem.Invalid(*report.Violation)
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
	return store.Record{Key: record.Key, Value: plain, Bytes: report.Bytes}, nil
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
