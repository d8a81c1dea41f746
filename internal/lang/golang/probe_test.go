package golang_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/format"
	"whichwire/internal/lang/golang"
	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/sys/child"
	"whichwire/internal/workload"
	"whichwire/runners/go/codec"
)

// probe talks to testdata/probe, which documents the answer.
type probe struct {
	questions *json.Encoder
	answers   *json.Decoder
	workload  *workload.Workload
	libraries []runner.Library
}

type answer struct {
	Error                                    string
	Recoded, Converted, Normalized, Outlived []byte
	Reads                                    map[string]codec.Scalar
	PeekAliases, Pins                        bool
	Checksum                                 *uint64
}

func startProbe(t *testing.T, w *workload.Workload) *probe {
	t.Helper()
	program, err := golang.BuildProgram(t.Context(), runner.Request{Workload: w}, golang.Main{
		Name: "probe",
		Generate: func(*codegen.Model) (runner.Files, error) {
			files := runner.Files{}
			return files, files.AddFS("", os.DirFS("testdata/probe"))
		},
	})
	if err != nil || len(program.Failed) > 0 {
		t.Fatal(err, program)
	}
	t.Log("generated source:", program.Source)
	listing, err := program.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// A runner.Session would refuse lines as long as these.
	cmd := child.Command(t.Context(), nil, program.Command...)
	cmd.Stderr = os.Stderr
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return &probe{json.NewEncoder(stdin), json.NewDecoder(stdout), w, listing.Libraries}
}

func (p *probe) ask(t *testing.T, library runner.Library, m *schema.Message, data []byte) (a answer) {
	t.Helper()
	question := map[string]any{"Library": library.Name, "Message": m.Ident.Pascal, "Data": data}
	if err := errors.Join(p.questions.Encode(question), p.answers.Decode(&a)); err != nil {
		t.Fatalf("%s on %s: %v", library.Name, m.Ident.Pascal, err)
	}
	return a
}

// checkPayloads requires every library to carry every value that is within its declared limits.
func (p *probe) checkPayloads(t *testing.T) {
	t.Helper()
	for _, payload := range p.workload.Payloads {
		features := schema.Features(p.workload.Schema, payload.Message, payload.Values)
		carried := map[string]bool{}
		for _, library := range p.libraries {
			if library.Refusal(features) != "" {
				continue
			}
			carried[library.Format] = true
			for _, value := range payload.Values {
				if err := p.check(t, library, payload.Message, value); err != nil {
					t.Errorf("%s on %s: %.600v", library.Name, payload.Message.Ident.Pascal, err)
					break
				}
			}
		}
		if len(carried) != len(format.All) {
			t.Errorf("only %v carry %s", carried, payload.Name)
		}
	}
}

func (p *probe) check(t *testing.T, library runner.Library, m *schema.Message, value schema.Value) error {
	reference, _ := format.Named(library.Format)
	data, err := reference.Encode(m, value)
	if err != nil {
		t.Fatal(err)
	}
	a := p.ask(t, library, m, data)
	if a.Error != "" {
		return fmt.Errorf("%s, given %q", a.Error, data)
	}
	for name, output := range map[string][]byte{"recoded": a.Recoded, "converted": a.Converted, "normalized": a.Normalized, "outlived": a.Outlived} {
		got, err := reference.DecodeStrictly(m, output)
		if err == nil {
			err = schema.Diff(m, value, got)
		}
		if err != nil {
			return fmt.Errorf("%s: %w\n%.250q\n%.250q", name, err, data, output)
		}
	}
	if a.PeekAliases && !slices.Contains(library.Traits, "aliases-input") {
		return errors.New("peek aliases its input")
	}
	if a.Checksum != nil && *a.Checksum != checksum(m, value) {
		return errors.New("the in-place visit missed something")
	}
	path := p.workload.Peeks[m]
	for way, read := range a.Reads {
		got, want := schema.Uint(read.Bits), path.First(value)
		switch {
		case read.Kind == codec.String:
			got = schema.Text(read.Text)
		case path.Last().Kind == protoreflect.FloatKind:
			got = schema.Float(float64(float32(got.Float())))
		}
		if path.Last().DiffElement(want, got) != nil {
			return fmt.Errorf("%s of %s gave %v, not %v", way, path.Spell(m), read, want)
		}
	}
	return nil
}

// checksum is what a visit of every field must come to: numbers' bits and strings' lengths, summed.
func checksum(m *schema.Message, v schema.Value) (sum uint64) {
	for _, f := range m.Fields {
		items := v.Get(f).Items()
		if f.Singular() {
			items = []schema.Value{v.Get(f)}
		}
		for i, item := range items {
			switch {
			case f.IsMap() && i%2 == 0:
				sum += scalarChecksum(f.MapKey, item)
			case f.Message != nil && item.IsSet():
				sum += checksum(f.Message, item)
			default:
				sum += scalarChecksum(f.Kind, item)
			}
		}
	}
	return sum
}

func scalarChecksum(kind protoreflect.Kind, v schema.Value) uint64 {
	switch kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return uint64(len(v.Text()))
	case protoreflect.FloatKind:
		return uint64(math.Float32bits(float32(v.Float())))
	default:
		return v.Uint()
	}
}
