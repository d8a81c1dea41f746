package backend

import (
	"net/http"
	"reflect"
	"runtime"
	"sync/atomic"
	"time"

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
	// builds is true where the server holds plain values, so that each reply builds the library's own.
	builds bool
	// view is set where the reply comes from the store.
	view *store.View
	// large is set by the first reply of more than largeReply bytes.
	large atomic.Bool
}

// A large encode outlasts its turn on a CPU. Without a queue, hundreds of them would be half done at
// once, each holding its buffers.
const largeReply = 512 << 10

var largeEncodes = make(chan struct{}, 2*runtime.GOMAXPROCS(0))

// Output prepares to write replies of the type m.
func (b *Backend) Output(f *Format, m *codec.Message) *Output {
	c := f.Library.Open(m)
	return &Output{codec: c, library: f.Library.Name, builds: b.converts(c, m)}
}

// converts reports whether the server must convert between its own objects and a library's. Where tags
// can't express the data, an application would hold the JSON or Binary model itself, and so pays nothing.
func (b *Backend) converts(c codec.Codec, m *codec.Message) bool {
	if b.Config.Objects == contract.GeneratedObjects {
		return false
	}
	return !sameModel(c.Model, m.Plain) && !sameModel(c.Model, m.JSON) && !sameModel(c.Model, m.Binary)
}

// Outputs that take the same Go type share a view, and so one ready value.
type viewKey struct {
	operation string
	model     reflect.Type
}

// storeOutput is the Output of a reply that assemble makes from the store's records.
func (b *Backend) storeOutput(f *Format, operation string, m *codec.Message, assemble func(records []any) any) *Output {
	out := b.Output(f, m)
	key := viewKey{operation, reflect.TypeOf(out.codec.New())}
	if out.builds {
		key.model = reflect.TypeOf(m.Plain.New())
	}
	if b.views[key] == nil {
		b.views[key] = &store.View{Build: func(records []any) (any, error) { return out.Ready(assemble(records)) }}
	}
	out.view = b.views[key]
	return out
}

// Reply returns the Output of a gRPC method other than list.
func (b *Backend) Reply(f *Format, m binding.Method) *Output {
	return b.storeOutput(f, contract.Get, m.Reply, func(records []any) any { return m.Answer("", records[0]) })
}

// Ready turns a plain value into the one that the server holds, which Encode takes.
func (o *Output) Ready(plain any) (any, error) {
	if o.builds {
		return plain, nil
	}
	value, err := o.codec.FromPlain(plain)
	if err != nil {
		return nil, o.unfit(err)
	}
	return value, nil
}

// Encode appends a ready value to buf, and times only that.
func (o *Output) Encode(buf []byte, value any) (_ []byte, spent time.Duration, err error) {
	if o.large.Load() {
		largeEncodes <- struct{}{}
		defer func() { <-largeEncodes }()
	}
	start := metrics.Now()
	if o.builds {
		buf, err = encodePlain(o.codec, buf, value)
	} else {
		buf, err = o.codec.Encode(buf, value)
	}
	spent = metrics.Now() - start
	if err != nil {
		return nil, 0, o.unfit(err)
	}
	if len(buf) > largeReply && !o.large.Load() {
		o.large.Store(true)
	}
	return buf, spent, nil
}

// unfit can come only from the workload's own data: a save of such a value is refused.
func (o *Output) unfit(err error) error {
	return problem.New(http.StatusNotAcceptable, "%s can't encode this data: %v; ask for another format", o.library, err)
}
