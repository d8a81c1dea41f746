package codec_test

import (
	"strings"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/golang"
	"whichwire/internal/runner"
)

// BenchmarkAgainstHandWritten sets whichwire's figures for 100 tasks against hand-written Go benchmarks
// of the same work.
func BenchmarkAgainstHandWritten(b *testing.B) {
	w, _ := load("tasks", "100")
	program := build(b, w, "handwritten", runner.Files{})
	for _, library := range []string{"encoding/json", "protobuf-go", "vtprotobuf"} {
		b.Run(library, beside.Comparison{
			Language: golang.Language, Library: library, Example: "tasks", Payload: "100", Launches: 6, Tolerance: 0.05,
			Outside: func(_ *runner.Program, operation, payloadFile string) (env, argv []string) {
				return nil, []string{program.Command[0], "-test.benchtime=50ms", strings.TrimPrefix(library, "encoding/") + "-" + operation, payloadFile}
			},
		}.Run)
	}
}
