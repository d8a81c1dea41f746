//go:build unix

// Package input measures how reading and sizing grow with the data, and how soon limits are refused.
package input

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"whichwire/internal/testkit/clitest"
)

// write makes a file of about the given size, from rows of orders.
func write(b *testing.B, name string, size int, head, row, tail string) string {
	path := filepath.Join(b.TempDir(), name)
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	written, _ := out.WriteString(head)
	for id := 1; written < size; id++ {
		n, _ := fmt.Fprintf(out, row, id, random.Uint64(), random.IntN(1e5), random.IntN(100), random.IntN(9e5), random.IntN(20))
		written += n
	}
	if _, _ = out.WriteString(tail); out.Flush() != nil {
		b.Fatal("the disk is full")
	}
	return path
}

const (
	jsonRow = `{"id":%d,"token":"%016x","total":%d.%02d,"customer":{"name":"Customer %d","vip":false},"tags":["new","web"],"items":%d},`
	csvRow  = "%d,t%016x,%d.%02d,Customer %d,%d\n"
)

func measure(b *testing.B, wantCode int, args ...string) {
	cmd := clitest.Command(b, args...)
	started := time.Now()
	if result := clitest.Finish(b, cmd); result.Code != wantCode {
		b.Fatalf("exit %d: %s", result.Code, result.Stderr)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	b.ReportMetric(time.Since(started).Seconds(), "s")
	b.ReportMetric(peak/1e6, "peak-MB")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkSize(b *testing.B) {
	for _, megabytes := range []int{1, 10, 100, 256} {
		b.Run(fmt.Sprintf("json/%dMB", megabytes), func(b *testing.B) {
			measure(b, 0, "size", write(b, "orders.json", megabytes*1e6, "[", jsonRow, "{}]"))
		})
	}
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprintf("csv/%dMB", megabytes), func(b *testing.B) {
			measure(b, 0, "size", write(b, "orders.csv", megabytes*1e6, "id,token,total,customer,items\n", csvRow, ""))
		})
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
		measure(b, 2, "size", write(b, "deep.json", 256e6, "[", jsonRow, strings.Repeat("[", 501)))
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
