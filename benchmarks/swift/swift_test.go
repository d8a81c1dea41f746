// Package swift_test checks the Swift figures on the tasks example:
//
//	go test ./benchmarks/swift -run '^$' -bench . -benchtime 1x
package swift_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/lang/swift"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
	"whichwire/runners/go/frames"
)

const (
	codable  = "Codable"
	protobuf = "whichwire-protobuf"
	patience = time.Minute
)

// job is one library's operation on one message.
type job struct {
	library, operation string
	message            *schema.Message
	value              schema.Value
}

// launcher starts a program that times batches of a job.
type launcher func() *runner.Session

func BenchmarkProtobufAgainstCodable(b *testing.B) {
	w, program := tasks(b)
	var launchers []launcher
	for _, library := range []string{codable, protobuf} {
		for _, operation := range []string{"encode", "decode"} {
			launchers = append(launchers, harness(b, program, job{library, operation, w.Root, w.Page(w.Records[:100])}))
		}
	}
	ns := interleave(b, launchers...)
	ratio := (ns[0] + ns[1]) / (ns[2] + ns[3])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((ns[0]+ns[1])/1e3, "codable-µs")
	b.ReportMetric((ns[2]+ns[3])/1e3, "protobuf-µs")
	b.ReportMetric(ratio, "times-faster")
	if ratio < 8 {
		b.Errorf("Protobuf is %.1f times faster than Codable, and should be 8", ratio)
	}
}

func BenchmarkHarnessAgainstHandWrittenLoop(b *testing.B) {
	w, program := tasks(b)
	loop := buildLoop(b, w)
	for _, library := range []string{codable, protobuf} {
		for _, operation := range []string{"encode", "decode"} {
			for _, j := range []job{{library, operation, w.Record, w.Records[0]}, {library, operation, w.Root, w.Page(w.Records[:100])}} {
				b.Run(library+"/"+operation+"/"+j.message.Ident.Pascal, func(b *testing.B) {
					ns := interleave(b, harness(b, program, j), byHand(b, loop, j))
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(ns[0], "harness-ns")
					b.ReportMetric(ns[1], "by-hand-ns")
					b.ReportMetric(ns[0]/ns[1], "ratio")
					if ns[0] > 1.1*ns[1] || ns[0] < 0.9*ns[1] {
						b.Errorf("the harness takes %.0f ns and the loop %.0f, which is more than 10%% apart", ns[0], ns[1])
					}
				})
			}
		}
	}
}

// interleave takes turns between the programs, over several launches of each, and returns each one's
// time per operation. That is the first decile of its batches: other work on the machine only adds time,
// and it can move a median by half.
func interleave(b *testing.B, launchers ...launcher) []float64 {
	const launches, rounds, batchTime = 7, 25, 3e6
	samples := make([][]float64, len(launchers))
	for range launches {
		sessions, counts := make([]*runner.Session, len(launchers)), make([]int, len(launchers))
		for i, launch := range launchers {
			sessions[i] = launch()
			counts[i] = 1 + int(batchTime/batch(b, sessions[i], 20))
		}
		for range rounds {
			for i, session := range sessions {
				samples[i] = append(samples[i], batch(b, session, counts[i]))
			}
		}
		for _, session := range sessions {
			session.Close()
		}
	}
	deciles := make([]float64, len(samples))
	for i, times := range samples {
		slices.Sort(times)
		deciles[i] = times[len(times)/10]
	}
	return deciles
}

func batch(b *testing.B, session *runner.Session, count int) float64 {
	var reply struct{ NS float64 }
	must(b, session.Ask(count, &reply, patience))
	return reply.NS / float64(count)
}

func harness(b *testing.B, program *runner.Program, j job) launcher {
	input := write(b, frames.Join([][]byte{j.bytes(b)}))
	return launch(b, program, "time", j.library, j.operation, j.message.Ident.Pascal, input, input+".out")
}

func byHand(b *testing.B, loop *runner.Program, j job) launcher {
	return launch(b, loop, j.library, j.operation, j.message.Ident.Pascal, write(b, j.bytes(b)))
}

func launch(b *testing.B, program *runner.Program, args ...string) launcher {
	return func() *runner.Session {
		session, err := program.Start(b.Context(), args...)
		must(b, err)
		_, err = session.Ready(patience)
		must(b, err)
		return session
	}
}

func (j job) bytes(b *testing.B) []byte {
	f, _ := format.Named(map[string]string{codable: format.JSON, protobuf: format.Protobuf}[j.library])
	data, err := f.Encode(j.message, j.value)
	must(b, err)
	return data
}

func tasks(b *testing.B) (*workload.Workload, *runner.Program) {
	testenv.Tool(b, "swift")
	w, err := workload.Load([]string{"tasks"}, workload.Options{})
	must(b, err)
	program, err := swift.Language.Build(b.Context(), runner.Request{Workload: w})
	must(b, err)
	return w, program
}

func buildLoop(b *testing.B, w *workload.Workload) *runner.Program {
	exported, files := b.TempDir(), runner.Files{}
	must(b, swift.Language.Export(w, "", exported))
	must(b, files.AddFS("Models", os.DirFS(exported)))
	must(b, files.AddFS("loop", os.DirFS("testdata")))
	version, err := swift.Language.Probe(b.Context())
	must(b, err)
	dir, err := runner.Cached(b.Context(), "swift/loop-"+files.Key(version), files, func(dir string) error {
		_, err := child.Output(b.Context(), filepath.Join(dir, "loop"), nil, "swift", "build", "-c", "release")
		return err
	})
	must(b, err)
	return &runner.Program{Command: []string{filepath.Join(dir, "loop", ".build", "release", "loop")}}
}

func write(b *testing.B, data []byte) string {
	path := filepath.Join(b.TempDir(), "input")
	must(b, os.WriteFile(path, data, 0o600))
	return path
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
