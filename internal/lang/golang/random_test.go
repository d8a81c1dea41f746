package golang_test

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/input/infer"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

var seed = flag.Int("seed", 1, "picks the batch of random schemas")

// sample is one random schema with its data.
type sample struct {
	schema *schema.Schema
	root   *schema.Message
	values []schema.Value
	peek   schema.Path
}

func compile(t *testing.T, text string) (*schema.Schema, *schema.Message) {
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

func declared(test *testing.T, syntax string) *rapid.Generator[sample] {
	return rapid.Custom(func(t *rapid.T) (s sample) {
		s.schema, s.root = compile(test, drawProto(t, syntax))
		drawSpelling(t, s.schema)
		s.values, s.peek = []schema.Value{schema.Items(nil)}, drawPeek(t, s.root)
		for range 8 {
			s.values = append(s.values, drawMessage(t, s.root, 4))
		}
		return s
	})
}

func fromJSON(t *testing.T, text string) (s sample) {
	t.Helper()
	doc, err := input.ParseJSON("test.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	proto, _ := infer.Proto(&doc.Root)
	s.schema, s.root = compile(t, proto)
	sampler := bind.NewSampler()
	value, err := sampler.Read(doc, s.root, &doc.Root)
	if err != nil {
		t.Fatal(err)
	}
	sampler.Apply(s.schema)
	s.values = []schema.Value{value}
	return s
}

func inferred(test *testing.T) *rapid.Generator[sample] {
	return rapid.Custom(func(t *rapid.T) sample {
		s := fromJSON(test, drawJSON(t, 3))
		s.peek = drawPeek(t, s.root)
		return s
	})
}

// merge makes one workload of many samples, because a build costs far more than a check.
func merge(samples ...sample) *workload.Workload {
	first := samples[0]
	w := &workload.Workload{Root: first.root, Record: first.root, Data: first.values[0], Peeks: map[*schema.Message]schema.Path{}}
	var schemas []*schema.Schema
	for _, s := range samples {
		schemas, w.Extra, w.Peeks[s.root] = append(schemas, s.schema), append(w.Extra, s.root), s.peek
		w.Payloads = append(w.Payloads, workload.Payload{Message: s.root, Values: s.values})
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

func draw(generator *rapid.Generator[sample], count int) (samples []sample) {
	for i := range count {
		samples = append(samples, generator.Example(*seed*1000+i))
	}
	return samples
}

func TestRandomProto3AndJSONSurviveEveryLibrary(t *testing.T) {
	startProbe(t, merge(append(draw(declared(t, "proto3"), 16), draw(inferred(t), 24)...)...)).checkPayloads(t)
}

func TestRandomProto2SurvivesEveryLibrary(t *testing.T) {
	startProbe(t, merge(draw(declared(t, "proto2"), 6)...)).checkPayloads(t)
}
