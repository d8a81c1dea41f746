package fetch_test

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/network/link"
	"whichwire/internal/network/target"
	"whichwire/internal/plan"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
)

// 14 and 15 kB lie on either side of the first window.
var kilobytes = []int{1, 14, 15, 30, 162, 317}

var goClient = []results.Client{{Name: lang.Default, Share: 1}}

func networks(b *testing.B) []link.Network {
	parsed, err := link.ParseAll([]string{"4g", "slow-4g"})
	if err != nil {
		b.Fatal(err)
	}
	return parsed
}

// BenchmarkService fetches from the built-in service with the Go client, plain and with TLS.
func BenchmarkService(b *testing.B) {
	var records []string
	for i := range 317 {
		records = append(records, fmt.Sprintf(`{"text":"%0988d"}`, i))
	}
	path := filepath.Join(b.TempDir(), "kilobytes.json")
	if err := os.WriteFile(path, []byte("["+strings.Join(records, ",")+"]"), 0o644); err != nil {
		b.Fatal(err)
	}
	var counts []string
	for _, count := range kilobytes {
		counts = append(counts, strconv.Itoa(count))
	}
	w, err := workload.Load([]string{path}, workload.Options{Records: counts})
	if err != nil {
		b.Fatal(err)
	}
	for _, security := range []string{"plain", "tls"} {
		b.Run(security, func(b *testing.B) {
			stack := plan.Stack{Service: server.Options{Language: lang.Default}, Clients: goClient}
			filters := plan.Filters{Formats: plan.Filter{"json"}, Codings: []results.Coding{results.Uncompressed}}
			p := plan.New(b.Context(), w, stage.Options{Payloads: w.Payloads, Effort: stage.Quick}, filters, stack)
			if err := p.Fetch(plan.Network{Networks: networks(b), NoTLS: security == "plain"}, 5*time.Minute); err != nil {
				b.Fatal(err)
			}
			compare(b, p.Rows)
		})
	}
}

// BenchmarkTarget fetches from a server of its own, as --target does.
func BenchmarkTarget(b *testing.B) {
	var all results.Rows
	var mu sync.Mutex
	var runs sync.WaitGroup
	for i, size := range kilobytes {
		body := bytes.Repeat([]byte{'x'}, size*1000)
		own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = w.Write(body)
		}))
		defer own.Close()
		to, err := target.Parse(own.URL, nil)
		if err != nil {
			b.Fatal(err)
		}
		p := plan.New(b.Context(), nil, stage.Options{Effort: stage.Quick}, plan.Filters{}, plan.Stack{Clients: goClient, Target: to})
		runs.Go(func() {
			time.Sleep(time.Duration(i) * 50 * time.Millisecond)
			if err := p.Fetch(plan.Network{Networks: networks(b)}, time.Minute); err != nil {
				b.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			all.Add(p.Rows)
		})
	}
	runs.Wait()
	compare(b, all)
}

// compare sets each row's time on the network beside theory's and the model's.
func compare(b *testing.B, rows results.Rows) {
	if want := len(kilobytes) * len(networks(b)) * 2; len(rows.Fetches) != want {
		b.Fatalf("%d rows, want %d; failed %v, skipped %v", len(rows.Fetches), want, rows.Failed, rows.Skipped)
	}
	var worstTheory, worstModel float64
	fmt.Printf("\n%-8s %7s %-4s %9s %9s %6s %9s %6s\n", "network", "bytes", "", "link ms", "theory", "ratio", "model", "ratio")
	for _, row := range rows.Fetches {
		if row.Estimated {
			b.Fatalf("%d bytes on %s weren't measured: %s", row.Bytes, row.Network, row.Estimate)
		}
		network, warm := link.Network{Name: row.Network, Link: row.Link}, row.Connection == "warm"
		measured := row.Phases.ConnectMS + row.Phases.TLSMS + row.Phases.TransferMS
		expected := theory(network, row.Bytes, warm, row.TLS)
		modelled := network.Model(link.Exchange{Request: 150, Reply: row.Bytes + 200, Warm: warm, TLS: row.TLS}).Total().Seconds() * 1000
		fmt.Printf("%-8s %7d %-4s %9.1f %9.1f %6.3f %9.1f %6.3f\n",
			row.Network, row.Bytes, row.Connection, measured, expected, measured/expected, modelled, modelled/measured)
		worstTheory, worstModel = max(worstTheory, math.Abs(measured/expected-1)), max(worstModel, math.Abs(modelled/measured-1))
	}
	b.ReportMetric(100*worstTheory, "worst-%-from-theory")
	b.ReportMetric(100*worstModel, "worst-%-model-from-link")
	if worstTheory > 0.05 || worstModel > 0.05 {
		b.Errorf("the link is up to %.1f%% from theory, and the model %.1f%% from the link; warnings: %v", 100*worstTheory, 100*worstModel, rows.Warnings)
	}
}
