// Package service_test compares the service's CPU per request with that of the hand-written net/http
// handlers in testdata, which use the same generated types and the same libraries. The target is 1.10.
//
//	go test ./benchmarks/service -run '^$' -bench . -benchtime 1x
package service_test

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/lang/golang"
	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/workload"
)

const (
	users  = 8
	rounds = 40
)

// job is the requests of one round.
type job struct {
	method, path string
	mediaType    string
	compression  string
	bodies       [][]byte
	perUser      int
}

// contender is a running server.
type contender struct {
	url string
	pid int
}

func BenchmarkDocumentSave(b *testing.B) {
	compare(b, "documents", job{method: http.MethodPost, path: "/report", perUser: 200})
}

func BenchmarkAccount1(b *testing.B) {
	compare(b, "bank", job{method: http.MethodGet, path: "/account/1", perUser: 20})
}

func compare(b *testing.B, example string, j job) {
	w := servertest.Load(b, example)
	for _, name := range []string{format.JSON, format.Protobuf} {
		b.Run(name, func(b *testing.B) {
			f, _ := format.Named(name)
			j.mediaType, j.bodies = f.MediaType, [][]byte{nil}
			if j.method == http.MethodPost {
				var err error
				if j.bodies, err = f.EncodeAll(w.Record, w.Records); err != nil {
					b.Fatal(err)
				}
			}
			service := servertest.Start(b, w, server.Options{Objects: results.Generated})
			contenders := []contender{{service.URL, service.PID}, startHandWritten(b, w, example, f)}
			var totals [2]time.Duration
			var ratios []float64
			for round := -2; round < rounds; round++ {
				var spent [2]time.Duration
				for _, i := range []int{round & 1, 1 - round&1} {
					spent[i] = contenders[i].run(b, service.Client, j)
				}
				if round >= 0 {
					totals[0], totals[1] = totals[0]+spent[0], totals[1]+spent[1]
					ratios = append(ratios, float64(spent[0])/float64(spent[1]))
				}
			}
			// The totals include the collections, which a growing store makes rare and large.
			requests := float64(rounds * users * j.perUser)
			slices.Sort(ratios)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(totals[0].Microseconds())/requests, "service-µs")
			b.ReportMetric(float64(totals[1].Microseconds())/requests, "by-hand-µs")
			b.ReportMetric(float64(totals[0])/float64(totals[1]), "ratio")
			b.ReportMetric(ratios[len(ratios)/2], "median-ratio")
		})
	}
}

// run returns the server's CPU time for one round.
func (c contender) run(b *testing.B, client *http.Client, j job) time.Duration {
	before := c.cpu(b)
	var group sync.WaitGroup
	for user := range users {
		group.Go(func() {
			for n := range j.perUser {
				request, _ := http.NewRequest(j.method, c.url+j.path, bytes.NewReader(j.bodies[(user*j.perUser+n)%len(j.bodies)]))
				request.Header = http.Header{"Accept": {j.mediaType}, "Content-Type": {j.mediaType}, "Accept-Encoding": {cmp.Or(j.compression, "identity")}}
				reply, err := client.Do(request)
				if err != nil {
					b.Error(err)
					return
				}
				if _, err := io.Copy(io.Discard, reply.Body); err != nil || reply.StatusCode >= 300 {
					b.Error(reply.Status, err)
				}
				_ = reply.Body.Close()
			}
		})
	}
	if group.Wait(); b.Failed() {
		b.FailNow()
	}
	return c.cpu(b) - before
}

func (c contender) cpu(b *testing.B) time.Duration {
	usage, err := server.UsageOf(c.pid)
	check(b, err)
	return usage.CPU
}

func startHandWritten(b *testing.B, w *workload.Workload, example string, f format.Format) contender {
	program, err := golang.BuildProgram(b.Context(), runner.Request{Workload: w}, golang.Main{
		Name: "by-hand",
		Generate: func(*codegen.Model) (files runner.Files, err error) {
			files = runner.Files{}
			if files["serve.go"], err = os.ReadFile("testdata/serve.go"); err != nil {
				return nil, err
			}
			return files, files.AddFS("", os.DirFS("testdata/"+example))
		},
	})
	check(b, err)
	data, err := f.Encode(w.Root, w.Data)
	check(b, err)
	file := filepath.Join(b.TempDir(), "data")
	check(b, os.WriteFile(file, data, 0o600))

	cmd := child.Command(b.Context(), nil, program.Command[0], f.Name, file)
	cmd.Stderr = os.Stderr
	_, err = cmd.StdinPipe()
	check(b, err)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(b, err)
	return contender{"http://" + strings.TrimSpace(address), cmd.Process.Pid}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
