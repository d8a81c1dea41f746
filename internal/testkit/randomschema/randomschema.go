// Package randomschema draws seeded schemas and data that nobody would think to write.
package randomschema

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/input/infer"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Sample is one random schema with its data.
type Sample struct {
	Schema *schema.Schema
	Root   *schema.Message
	Values []schema.Value
	Peek   schema.Path
}

// Compile models the first message of a .proto.
func Compile(t testing.TB, text string) (*schema.Schema, *schema.Message) {
	t.Helper()
	source, err := schema.Compile("test.proto", "test.proto", text, nil)
	if err != nil {
		t.Fatal(err, text)
	}
	s, err := schema.New(source, source.File.Messages().Get(0))
	if err != nil {
		t.Fatal(err)
	}
	return s, s.Messages[0]
}

// Declared draws a .proto in the given syntax, a spelling and values.
func Declared(test testing.TB, syntax string) *rapid.Generator[Sample] {
	return rapid.Custom(func(t *rapid.T) (s Sample) {
		s.Schema, s.Root = Compile(test, drawProto(t, syntax))
		drawSpelling(t, s.Schema)
		s.Values, s.Peek = []schema.Value{schema.Items(nil)}, drawPeek(t, s.Root)
		for range 8 {
			s.Values = append(s.Values, drawMessage(t, s.Root, 4))
		}
		return s
	})
}

// FromJSON infers the schema of some JSON.
func FromJSON(t testing.TB, text string) (s Sample) {
	t.Helper()
	doc, err := input.ParseJSON("test.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	proto, _ := infer.Proto(&doc.Root, infer.Names{})
	s.Schema, s.Root = Compile(t, proto)
	sampler := bind.NewSampler()
	value, err := sampler.Read(doc, s.Root, &doc.Root)
	if err != nil {
		t.Fatal(err)
	}
	sampler.Apply(s.Schema)
	s.Values = []schema.Value{value}
	return s
}

// Inferred draws JSON, and infers its schema.
func Inferred(test testing.TB) *rapid.Generator[Sample] {
	return rapid.Custom(func(t *rapid.T) Sample {
		s := FromJSON(test, JSON(t, 3))
		s.Peek = drawPeek(t, s.Root)
		return s
	})
}

// Merge makes one workload of many samples, because a build costs far more than a check.
func Merge(samples ...Sample) *workload.Workload {
	first := samples[0]
	w := &workload.Workload{Root: first.Root, Record: first.Root, Data: first.Values[0], Peeks: map[*schema.Message]schema.Path{}}
	var schemas []*schema.Schema
	for _, s := range samples {
		schemas, w.Extra, w.Peeks[s.Root] = append(schemas, s.Schema), append(w.Extra, s.Root), s.Peek
		w.Payloads = append(w.Payloads, workload.Payload{Name: strconv.Itoa(len(w.Payloads)), Message: s.Root, Values: s.Values})
	}
	w.Schema = schema.Merge(schemas...)
	// The merge keeps one copy of each well-known type, which the paths must then lead through.
	for m, path := range w.Peeks {
		for i, f := range path {
			path[i], m = m.Fields[f.Index], m.Fields[f.Index].Message
		}
	}
	return w
}

// Draw returns the batch of samples that a seed stands for.
func Draw(generator *rapid.Generator[Sample], seed, count int) (samples []Sample) {
	for i := range count {
		samples = append(samples, generator.Example(seed*1000+i))
	}
	return samples
}
