package backend

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/formats"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/problem"
)

// Input reads one kind of request with one library.
type Input struct {
	format   string
	message  *codec.Message
	codec    codec.Codec
	handling formats.Handling
	check    func(body []byte) error
	// envelope is the key that a bare record may be wrapped in.
	envelope string
	// body finds the record in a request that holds one.
	body binding.Body

	// decoded is the form in which the rules see what the library decodes, and viewed the form in
	// which they see a body in place.
	decoded, viewed form
	// converts is true where a decoded value must still be read into the application's own objects, and
	// inPlace where the server may read a body where it lies.
	converts, inPlace bool
	// foreign is true where the library's type has no getters, so that its values are converted first.
	foreign bool
	// trusting is true where the library leaves the bounds check to its caller.
	trusting bool
	// aliasing is true where a decoded value may point into the body, and hoarding where it may hold as
	// many bytes as the body that no getter sees.
	aliasing, hoarding bool
}

// form is one Go representation of a record.
type form struct {
	binding.Access
	find func(request any) any
	// toPlain converts a record. It is nil for the plain form.
	toPlain func(any) (any, error)
}

// Input prepares to read requests of the type m.
func (b *Backend) Input(f *Format, m *codec.Message) *Input {
	in := &Input{format: f.Name, message: m, codec: f.Library.Open(m), handling: formats.ByName[f.Name]}
	if in.handling.Check != nil {
		in.check = in.handling.Check(m)
	}
	in.trusting = in.handling.View != nil && slices.Contains(f.Library.Traits, "no-bounds-check")
	in.converts = b.converts(in.codec, m)
	in.inPlace = in.handling.View != nil && b.Config.Objects == contract.GeneratedObjects
	return in
}

// RecordInput is Input for a request that is a record, or holds one where body finds it.
func (b *Backend) RecordInput(f *Format, m *codec.Message, body binding.Body) *Input {
	w, in := b.Workload, b.Input(f, m)
	in.body = body
	if m == w.Record && in.handling.Unwrap != nil {
		in.envelope = b.Config.Envelope
	}
	in.aliasing = f.Library.Own || slices.Contains(f.Library.Traits, "aliases-input")
	in.hoarding = in.aliasing
	in.decoded, in.viewed = form{Access: w.Plain, find: body.Plain}, form{Access: w.Flat, find: body.Flat}
	if sameModel(in.codec.Model, m.Proto) && w.Proto.Inspect != nil {
		in.decoded = form{w.Proto, body.Proto, w.Record.Proto.ToPlain}
		in.hoarding = true // It keeps the fields that it doesn't know.
	} else {
		in.foreign = !sameModel(in.codec.Model, m.Plain)
	}
	return in
}

// Plain decodes a request as the plain model.
func (in *Input) Plain(body []byte) (any, time.Duration, error) {
	value, spent, err := in.read(body, false)
	if err == nil && in.decoded.toPlain != nil {
		value, err = in.codec.ToPlain(value)
		err = in.malformed(err)
	}
	return value, spent, err
}

// record returns the record in a body, in place where that is allowed and the format can.
func (in *Input) record(body []byte, inPlace bool) (record any, as *form, spent time.Duration, err error) {
	as = &in.decoded
	if inPlace = inPlace && in.inPlace && in.viewed.Inspect != nil; inPlace {
		as = &in.viewed
	}
	if record, spent, err = in.read(body, inPlace); err != nil || as.find == nil {
		return record, as, spent, err
	}
	if record = as.find(record); record == nil {
		err = problem.Invalid(problem.Violation{Field: in.body.Field, Rule: "required", Detail: "is required"})
	}
	return record, as, spent, err
}

func (in *Input) read(body []byte, inPlace bool) (value any, spent time.Duration, err error) {
	spent, err = in.timed(func() (err error) {
		value, err = in.decode(body, inPlace)
		return err
	})
	return value, spent, err
}

// timed runs a library on a body, and words its failure for the client.
func (in *Input) timed(decode func() error) (spent time.Duration, err error) {
	start := metrics.Now()
	defer func() {
		// Some libraries panic on damaged input.
		if cause := recover(); cause != nil {
			err = in.malformed(fmt.Errorf("%v", cause))
		}
		spent = metrics.Now() - start
	}()
	return 0, in.malformed(decode())
}

func (in *Input) decode(body []byte, inPlace bool) (any, error) {
	if in.check != nil {
		if err := in.check(body); err != nil {
			return nil, err
		}
	}
	if in.envelope != "" {
		body = in.handling.Unwrap(body, in.envelope)
	}
	if inPlace || in.trusting {
		if view, err := in.handling.View(in.message, body); inPlace || err != nil {
			return view, err
		}
	}
	if in.foreign {
		return decodePlain(in.codec, body)
	}
	return in.codec.Decode(body)
}

// readAll leaves every field usable, in the objects that the server holds.
func (in *Input) readAll(body []byte) error {
	visits := in.inPlace && in.codec.Visit != nil
	value, err := in.decode(body, visits)
	switch {
	case err != nil:
	case visits:
		_, err = in.codec.Visit(body)
	case in.converts:
		_, err = in.codec.ToPlain(value)
	}
	return err
}

func (in *Input) malformed(err error) error {
	if err == nil {
		return nil
	}
	return problem.New(http.StatusBadRequest, "the body isn't %s in %s: %v", in.message.Name, in.format, err)
}
