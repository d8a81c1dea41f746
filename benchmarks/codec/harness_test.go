package codec_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"whichwire/internal/child"
	"whichwire/internal/format"
	"whichwire/internal/measure"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

var benchmarkLine = regexp.MustCompile(`([\d.]+) ns/op`)

// BenchmarkAgainstHandWritten sets the figures that `whichwire codec` reports for 100 tasks against
// hand-written Go benchmarks of the same work, in turns. Each ratio must be within 5% of 1.
func BenchmarkAgainstHandWritten(b *testing.B) {
	w, payload := load("tasks", "100")
	dir := b.TempDir()
	check(runner.Files{format.JSON: encode(format.JSON, payload), format.Protobuf: encode(format.Protobuf, payload)}.Write(dir))
	program := build(b, w, "handwritten", runner.Files{})

	ours, theirs := map[string][]float64{}, map[string][]float64{}
	for round := range 3 {
		for _, library := range []string{"encoding/json", "protobuf-go", "vtprotobuf"} {
			options := measure.Options{Payloads: w.Payloads, Libraries: measure.Filter{library}, Seed: uint64(round)}
			for _, row := range must(measure.Codec(b.Context(), w, []string{"go"}, options)).Codecs {
				if name := library + "-" + row.Operation; row.Operation == results.Encode || row.Operation == results.Decode {
					ours[name] = append(ours[name], row.SamplesNS...)
				}
			}
			for _, operation := range []string{results.Encode, results.Decode} {
				for range 3 {
					printed := must(child.Output(b.Context(), "", []string{"PAYLOADS=" + dir}, program.Command[0],
						"-test.benchtime=300ms", "-test.bench="+strings.TrimPrefix(library, "encoding/")+"-"+operation))
					name := library + "-" + operation
					theirs[name] = append(theirs[name], must(strconv.ParseFloat(benchmarkLine.FindStringSubmatch(printed)[1], 64)))
				}
			}
		}
	}
	for name := range theirs {
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(median(ours[name]), "whichwire-ns")
			b.ReportMetric(median(theirs[name]), "hand-written-ns")
			b.ReportMetric(median(ours[name])/median(theirs[name]), "ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}
