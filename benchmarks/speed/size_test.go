//go:build unix

package speed_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"whichwire/benchmarks/api"
	"whichwire/internal/testkit/clitest"
)

var samples = flag.String("samples", "", "a folder of JSON, NDJSON and CSV files to size beside the examples")

// sizing is what one size command took.
type sizing struct {
	took, cpu         time.Duration
	peakMB, resultsMB float64
	results           string
}

func size(b *testing.B, binary, input string) sizing {
	b.Helper()
	out := b.TempDir()
	cmd := exec.CommandContext(b.Context(), binary, "size", input, "--out", out)
	started := time.Now()
	check(b, cmd.Run())
	s := sizing{took: time.Since(started), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), results: filepath.Join(out, "results.json")}
	if s.peakMB = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6; runtime.GOOS != "darwin" {
		s.peakMB *= 1024
	}
	file, err := os.Stat(s.results)
	check(b, err)
	s.resultsMB = float64(file.Size()) / 1e6
	return s
}

func sideBySide(b *testing.B, input string, ratio, peakMB float64) sizing {
	before, now := binaries(b)
	old, s := size(b, before, input), size(b, now, input)
	report(b, old.took, s.took, ratio)
	b.Logf("CPU %.1f s against %.1f s; peak %.0f MB against %.0f MB; results %.1f MB against %.1f MB",
		s.cpu.Seconds(), old.cpu.Seconds(), s.peakMB, old.peakMB, s.resultsMB, old.resultsMB)
	if s.peakMB > peakMB {
		b.Errorf("the target is %.0f MB", peakMB)
	}
	return s
}

func BenchmarkSizeOfOperations(b *testing.B) {
	s := sideBySide(b, openAPIDocument(b, 1000), 0.1, 200)
	if s.resultsMB > 10 {
		b.Error("the target for the results is 10 MB")
	}
	clitest.Run(b, "report", s.results).OK(b)
}

func BenchmarkSizeOfEndpoints(b *testing.B) {
	sideBySide(b, api.Capture(b, 300, 187e6, ""), 0.3, 400)
}

func BenchmarkSizeRefusesTooManyOperations(b *testing.B) {
	cmd := clitest.Command(b, "size", openAPIDocument(b, 6000))
	started := time.Now()
	clitest.Finish(b, cmd).BadInput(b, "the limit is 5000")
	took := time.Since(started)
	if b.Logf("%.2f s", took.Seconds()); took > 2*time.Second {
		b.Error("the target is 2 s")
	}
}

func BenchmarkSizeGrowsWithOperations(b *testing.B) {
	binary := clitest.Binary(b)
	small, large := size(b, binary, openAPIDocument(b, 500)), size(b, binary, openAPIDocument(b, 5000))
	cpu, memory := large.cpu.Seconds()/small.cpu.Seconds(), large.peakMB/small.peakMB
	if b.Logf("5,000 operations take %.1f times the CPU of 500, and %.1f times the memory", cpu, memory); max(cpu, memory) > 12 {
		b.Error("the target is 12")
	}
}

// BenchmarkSizeWithCompressedFields compares with a revision that doesn't weigh fields compressed.
func BenchmarkSizeWithCompressedFields(b *testing.B) {
	before, now := binaries(b)
	inputs := []string{"tasks", "beers"}
	for _, pattern := range []string{"*json", "*.csv"} {
		files, err := filepath.Glob(filepath.Join(*samples, pattern))
		check(b, err)
		inputs = append(inputs, files...)
	}
	for _, input := range inputs {
		b.Run(filepath.Base(input), func(b *testing.B) {
			old, least := time.Hour, time.Hour
			for range 5 {
				old = min(old, size(b, before, input).took)
				least = min(least, size(b, now, input).took)
			}
			report(b, old, least, 1.2)
		})
	}
}
