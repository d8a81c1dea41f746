// This times our generated FlatBuffers code against flatc's object API, in turns, on one payload. The
// benchmark adds flatc's output to this package, and names its root type Object.
package main

import (
	"encoding/json"
	"io"
	"os"
	"reflect"
	"slices"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"whichwire/generated/model"
	"whichwire/runners/go/adapters/flatview"
	"whichwire/runners/go/codec"
)

var (
	bytesSink []byte
	valueSink any
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pack(b *flatbuffers.Builder, object *Object) []byte {
	b.Finish(object.Pack(b))
	return b.FinishedBytes()
}

func main() {
	data := must(io.ReadAll(os.Stdin))
	ours := flatview.Library.Open(model.Messages[slices.IndexFunc(model.Messages, func(m *codec.Message) bool { return m.Name == message })])
	value, object := must(ours.Decode(data)), unpack(data)
	reused := flatbuffers.NewBuilder(0)
	if !reflect.DeepEqual(object, unpack(must(ours.Encode(nil, value)))) || !reflect.DeepEqual(value, must(ours.Decode(pack(reused, object)))) {
		panic("the two don't read each other's bytes")
	}

	var buf []byte
	work := map[string]func(){
		"our-encode":          func() { buf = must(ours.Encode(buf[:0], value)) },
		"our-decode":          func() { valueSink = must(ours.Decode(data)) },
		"flatc-encode":        func() { bytesSink = pack(flatbuffers.NewBuilder(1024), object) },
		"flatc-reused-encode": func() { reused.Reset(); buf = append(buf[:0], pack(reused, object)...) },
		"flatc-decode":        func() { valueSink = unpack(data) },
	}
	samples := map[string][]float64{}
	calls := 1 + 2_000_000/len(data)
	for range 101 {
		for name, call := range work {
			call() // the others' garbage may have emptied a pool
			start := time.Now()
			for range calls {
				call()
			}
			samples[name] = append(samples[name], float64(time.Since(start))/float64(calls))
		}
	}
	_ = json.NewEncoder(os.Stdout).Encode(samples)
}
