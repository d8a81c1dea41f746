// Package codec_test checks the Go runner's figures against code that owes nothing to it.
package codec_test

import (
	"os"
	"slices"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/golang"
	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func load(example, records string) (*workload.Workload, workload.Payload) {
	w := must(workload.Load([]string{example}, workload.Options{Records: []string{records}}))
	return w, w.Payloads[0]
}

func encode(formatName string, payload workload.Payload) []byte {
	reference, _ := format.Named(formatName)
	return must(reference.Encode(payload.Message, payload.Values[0]))
}

// build compiles a program of testdata, with further files, on the workload's generated types.
func build(b *testing.B, w *workload.Workload, name string, files runner.Files) *runner.Program {
	check(files.AddFS("", os.DirFS("testdata/"+name)))
	// Nobody's own benchmark links sonic, whose start-up would slow its every decoder.
	return must(golang.BuildProgram(b.Context(), runner.Request{Workload: w, Light: true}, golang.Main{
		Name: name, Generate: func(*codegen.Model) (runner.Files, error) { return files, nil },
	}))
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
