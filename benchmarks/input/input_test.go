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
	} else if wantCode == 2 && !strings.Contains(result.Stderr, "limit") && !strings.Contains(result.Stderr, "levels") {
		b.Fatalf("refused for another reason: %s", result.Stderr)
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

// BenchmarkLateRefusal has faults that show only once the data is parsed.
func BenchmarkLateRefusal(b *testing.B) {
	b.Run("nesting-at-the-end-of-256MB", func(b *testing.B) {
		deep := shape{name: "deep.json", head: "[", item: order, tail: strings.Repeat("[", 501)}
		measure(b, 2, "size", deep.write(b, 256e6))
	})
}

// BenchmarkRefusal holds each runaway input to 2 s and 300 MB.
func BenchmarkRefusal(b *testing.B) {
	const syntax = `syntax = "proto3"; `
	var megabyte, fields, messages bytes.Buffer
	writer := gzip.NewWriter(&megabyte)
	_, _ = writer.Write(bytes.Repeat([]byte("[0],"), 1<<18))
	_ = writer.Close()
	for n := 1; n <= 1000; n++ {
		fmt.Fprintf(&fields, "int32 f%[1]d = %[1]d; ", n)
	}
	for n := range 101 {
		fmt.Fprintf(&messages, "message M%d { %s}\n", n, &fields)
	}
	option := syntax + `import "google/protobuf/descriptor.proto"; message N { N n = 1; } extend google.protobuf.FileOptions { N deep = 5000; }
		option (deep) = ` + strings.Repeat("{n:", 50_000) + "{}" + strings.Repeat("}", 50_000) + ";"
	lists := clitest.File(b, "lists.proto", syntax+"message A { repeated B bs = 1; } message B { repeated string s = 1; }")
	rows := shape{name: "rows.json", head: `{"version":1,"workload":{},"sizes":[`, item: oneOf("{}"), tail: "{}]}"}
	vast := clitest.File(b, "vast.json", "")
	if err := os.Truncate(vast, 4<<30); err != nil {
		b.Fatal(err)
	}
	clitest.Binary(b) // built before any clock starts
	for name, args := range map[string][]string{
		"gzip-of-4GB":       {"size", clitest.File(b, "bomb.json.gz", strings.Repeat(megabyte.String(), 4096))},
		"json-fields":       {"size", clitest.File(b, "wide.json", wide(101, 1000))},
		"proto-fields":      {"size", clitest.File(b, "wide.proto", syntax+messages.String())},
		"nested-option":     {"size", clitest.File(b, "option.proto", option)},
		"fake-lengths":      {"size", clitest.File(b, "fake.yaml", "proto: "+lists+"\nfake: {A.bs: {length: 100000}, B.s: {length: 100000}}")},
		"results-of-4GB":    {"report", vast},
		"results-tiny-rows": {"report", rows.write(b, 100e6)},
	} {
		b.Run(name, func(b *testing.B) {
			started := time.Now()
			if peak := measure(b, 2, args...); peak > 300 || time.Since(started) > 2*time.Second {
				b.Errorf("took %.0f MB and %v", peak, time.Since(started))
			}
		})
	}
}

// BenchmarkNewSchema times `codec --quick` with its compile. A new key makes each schema new to the caches.
func BenchmarkNewSchema(b *testing.B) {
	fresh := func(text string) string { return fmt.Sprintf(`{"run%d":1,"data":%s}`, time.Now().UnixNano(), text) }
	for name, text := range map[string]string{"30-paths": wide(3, 10), "5000-paths": wide(100, 50)} {
		b.Run(name, func(b *testing.B) { measure(b, 0, "codec", "--quick", clitest.File(b, "reply.json", fresh(text))) })
	}
}
