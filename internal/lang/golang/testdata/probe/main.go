// The probe puts one message at a time through every call of a library, conversions included, which the
// runner protocol has no way to show.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"whichwire/generated/model"
	"whichwire/runners/go/codec"
	"whichwire/runners/go/harness"
)

type question struct {
	Library, Message string
	Data             []byte
}

type answer struct {
	Error string
	// Recoded is the decoded value encoded again, Converted the same after a trip through plain, and
	// Normalized after one through Protobuf too. Outlived is Recoded after the input was overwritten.
	Recoded, Converted, Normalized, Outlived []byte
	// Reads holds the peek field as each way of reading it gave it.
	Reads       map[string]codec.Scalar
	PeekAliases bool
	// Pins says that a decoded string keeps most of the message in memory. Only a large message shows it.
	Pins     bool
	Checksum *uint64
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if len(os.Args) > 1 {
		harness.Main(libraries, model.Messages)
		return
	}
	for {
		var q question
		if in.Decode(&q) != nil {
			return
		}
		check(out.Encode(probe(q)))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func liveBytes() int {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func probe(q question) (a answer) {
	defer func() {
		if caught := recover(); caught != nil {
			a.Error = fmt.Sprint(caught)
		}
	}()
	m := model.Messages[slices.IndexFunc(model.Messages, func(m *codec.Message) bool { return m.Name == q.Message })]
	c := libraries[slices.IndexFunc(libraries, func(l codec.Library) bool { return l.Name == q.Library })].Open(m)
	encode := func(value any) []byte {
		const prefix = "kept"
		encoded, kept := bytes.CutPrefix(must(c.Encode([]byte(prefix), value)), []byte(prefix))
		if !kept {
			panic("Encode overwrote the buffer's content")
		}
		return encoded
	}

	value := must(c.Decode(q.Data))
	a.Recoded = encode(value)
	plain := must(c.ToPlain(value))
	a.Converted = encode(must(c.FromPlain(plain)))
	a.Normalized = encode(must(c.FromPlain(must(m.Normalize(plain)))))
	if c.Visit != nil {
		a.Checksum = new(must(c.Visit(q.Data)))
	}
	if m.Path != nil {
		a.Reads = map[string]codec.Scalar{"read": c.Read(value), "plain": m.Plain.Read(plain)}
	}
	if m.Path != nil && len(q.Data) > 1<<20 {
		text := c.Read(must(c.Decode(q.Data))).Text
		with := liveBytes()
		runtime.KeepAlive(text)
		a.Pins = with-liveBytes() > len(q.Data)/2
	}
	var peeked codec.Scalar
	if m.Path != nil && c.Peek != nil {
		peeked = must(c.Peek(q.Data))
		a.Reads["peek"] = codec.Scalar{Kind: peeked.Kind, Bits: peeked.Bits, Text: strings.Clone(peeked.Text)}
	}
	for i := range q.Data {
		q.Data[i] = '#'
	}
	a.Outlived, a.PeekAliases = encode(value), peeked != a.Reads["peek"]
	return a
}
