package sample

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/golang/codegen/testdata/sample/flatmodel"
	"whichwire/internal/schema"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
	"whichwire/runners/go/adapters/flatview"
	"whichwire/runners/go/codec"
)

// parcels is the generated FlatBuffers code for the sample. TestTheGeneratedFlatBuffersCode writes it, and runs these tests.
var parcels = flatview.Library.Open(&codec.Message{Flat: flatmodel.RootParcel, Path: &codec.Path{Flat: flatmodel.PeekParcel}})

var reference, _ = format.Named(format.FlatBuffers)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func loadSample() *workload.Workload {
	return must(workload.Load([]string{"sample.proto", "sample.json"}, workload.Options{}))
}

func TestFlatcAndTheGeneratedCodeReadEachOther(t *testing.T) {
	flatc, w, dir := testenv.Tool(t, "flatc"), loadSample(), t.TempDir()
	run := func(input string, content []byte, output string, args ...string) []byte {
		for name, content := range map[string][]byte{"model.fbs": []byte(w.Schema.FBS(w.Root)), input: content} {
			if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		must(child.Output(t.Context(), dir, nil, append([]string{flatc}, args...)...))
		return must(os.ReadFile(filepath.Join(dir, output)))
	}
	toJSON := func(data []byte) []byte {
		return run("a.bin", data, "a.json", "--json", "--strict-json", "--raw-binary", "model.fbs", "--", "a.bin")
	}
	recode := func(data []byte) []byte { return must(parcels.Encode(nil, must(parcels.Decode(data)))) }

	sound := must(reference.Encode(w.Root, w.Data))
	ours := toJSON(recode(sound))
	if want := toJSON(sound); !bytes.Equal(ours, want) || !bytes.Contains(ours, []byte("-9007199254740993")) {
		t.Fatalf("flatc read\n%s\nin place of\n%s", ours, want)
	}
	theirs := run("b.json", ours, "b.bin", "--binary", "model.fbs", "b.json")
	if err := schema.Diff(w.Root, w.Data, must(reference.Decode(w.Root, recode(theirs)))); err != nil {
		t.Error("reading flatc's bytes:", err)
	}
}
