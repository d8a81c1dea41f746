//go:build unix

// Package input measures how reading and sizing grow with the data, and how soon limits are refused.
package input

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"whichwire/internal/testkit/clitest"
)

// olderVariable may name an older whichwire, which then runs on the same files.
const olderVariable = "WHICHWIRE_OLDER"

// report gives the time and memory of a command that has ended, and returns the latter in MB.
func report(b *testing.B, prefix string, cmd *exec.Cmd, started time.Time) float64 {
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	b.ReportMetric(time.Since(started).Seconds(), prefix+"s")
	b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), prefix+"cpu-s")
	b.ReportMetric(peak, prefix+"peak-MB")
	b.ReportMetric(0, "ns/op")
	return peak
}

func measure(b *testing.B, wantCode int, args ...string) (peak float64) {
	cmd := clitest.Command(b, args...)
	started := time.Now()
	if result := clitest.Finish(b, cmd); result.Code != wantCode {
		b.Fatalf("exit %d: %s", result.Code, result.Stderr)
	}
	return report(b, "", cmd, started)
}

// measureOlder stops the older binary after a while, since some shapes would keep it busy for hours.
func measureOlder(b *testing.B, patience time.Duration, args ...string) {
	if os.Getenv(olderVariable) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(b.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Getenv(olderVariable), args...)
	cmd.Dir = b.TempDir()
	started := time.Now()
	if printed, err := cmd.CombinedOutput(); ctx.Err() != nil {
		report(b, "older-stopped-at-", cmd, started)
	} else if err != nil {
		b.Fatalf("%v: %s", err, printed)
	} else {
		report(b, "older-", cmd, started)
	}
}

func BenchmarkSize(b *testing.B) {
	for _, s := range shapes {
		for _, megabytes := range []int{1, 10, 50} {
			b.Run(fmt.Sprintf("%s/%dMB", s.name, megabytes), func(b *testing.B) {
				path := s.write(b, megabytes*1e6)
				if peak, most := measure(b, 0, "size", path), 100+s.times*float64(megabytes); peak > most {
					b.Errorf("took %.0f MB, and may take %.0f", peak, most)
				}
				measureOlder(b, time.Duration(5+2*megabytes)*time.Second, "size", path)
			})
		}
	}
}

// wide is JSON with groups × fields distinct paths, of which no two groups can share a type.
func wide(groups, fields int) string {
	var text strings.Builder
	for g := range groups {
		fmt.Fprintf(&text, `,"group_%c%c":{"kind":"x"`, 'a'+g/26, 'a'+g%26)
		for f := 1; f < fields; f++ {
			fmt.Fprintf(&text, `,"g%c%c_f%c%c%c":%s`, 'a'+g/26, 'a'+g%26, 'a'+f/676, 'a'+f/26%26, 'a'+f%26, []string{"1", `"x"`, "true", "[2.5]"}[f%4])
		}
		text.WriteString("}")
	}
	return "{" + text.String()[1:] + "}"
}

func BenchmarkRefusal(b *testing.B) {
	b.Run("nesting-at-the-end-of-256MB", func(b *testing.B) {
		deep := shape{name: "deep.json", head: "[", item: order, tail: strings.Repeat("[", 501)}
		measure(b, 2, "size", deep.write(b, 256e6))
	})
	b.Run("gzip-of-4GB", func(b *testing.B) {
		var megabyte bytes.Buffer
		writer := gzip.NewWriter(&megabyte)
		_, _ = writer.Write(bytes.Repeat([]byte("[0],"), 1<<18))
		_ = writer.Close()
		measure(b, 2, "size", clitest.File(b, "bomb.json.gz", strings.Repeat(megabyte.String(), 4096)))
	})
	b.Run("fields", func(b *testing.B) { measure(b, 2, "size", clitest.File(b, "wide.json", wide(101, 1000))) })
}

// BenchmarkNewSchema times `codec --quick` with its compile. A new key makes each schema new to the caches.
func BenchmarkNewSchema(b *testing.B) {
	fresh := func(text string) string { return fmt.Sprintf(`{"run%d":1,"data":%s}`, time.Now().UnixNano(), text) }
	for name, text := range map[string]string{"30-paths": wide(3, 10), "5000-paths": wide(100, 50)} {
		b.Run(name, func(b *testing.B) { measure(b, 0, "codec", "--quick", clitest.File(b, "reply.json", fresh(text))) })
	}
}
