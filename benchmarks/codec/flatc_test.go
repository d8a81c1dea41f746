package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/generating/flatc"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

// BenchmarkAgainstFlatc sets our FlatBuffers code against flatc's object API. Ours verifies before it
// decodes, and flatc's doesn't. Each ratio is ours over flatc's: at most 1, and 0.7 to build a Document.
// flatc's Pack is timed with a new Builder, as its documentation has it, and with a reused one whose
// bytes are copied out, as ours are.
func BenchmarkAgainstFlatc(b *testing.B) {
	compiler, err := flatc.Find(b.Context())
	if err != nil {
		testenv.Missing(b, "flatc")
	}
	for _, example := range [][2]string{{"documents", "single"}, {"tasks", "100"}, {"bank", "account/1"}} {
		b.Run(example[0], func(b *testing.B) {
			w, payload := load(example[0], example[1])
			dir := b.TempDir()
			check(compiler.Generate(b.Context(), dir, w.Schema.FBS(payload.Message), "--go", "--gen-object-api", "--gen-onefile", "--go-namespace", "main"))
			program := build(b, w, "flatc", runner.Files{
				"flatc.go": must(os.ReadFile(must(filepath.Glob(filepath.Join(dir, "*.go")))[0])),
				"object.go": fmt.Appendf(nil, `package main

const message = %q

type Object = %[1]sT

func unpack(data []byte) *Object { return GetRootAs%[1]s(data, 0).UnPack() }
`, payload.Message.Ident.Pascal),
			})

			cmd := child.Command(b.Context(), nil, program.Command...)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(encode(format.FlatBuffers, payload)), os.Stderr
			var samples map[string][]float64
			check(json.Unmarshal(must(cmd.Output()), &samples))
			for name, times := range samples {
				b.ReportMetric(median(times), name+"-ns")
			}
			ratio := func(ours, theirs string) float64 { return median(samples[ours]) / median(samples[theirs]) }
			b.ReportMetric(ratio("our-encode", "flatc-encode"), "encode-ratio")
			b.ReportMetric(ratio("our-encode", "flatc-reused-encode"), "encode-ratio-reused")
			b.ReportMetric(ratio("our-decode", "flatc-decode"), "decode-ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}
