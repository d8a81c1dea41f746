package main

import (
	"encoding/pem"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// fetchRows runs fetch, and checks what must hold for every row. A generous budget keeps a busy machine
// from turning measured rows into estimates.
func fetchRows(t *testing.T, rows int, args ...string) *results.Results {
	t.Helper()
	testenv.Slow(t)
	r := clitest.Results(t, slices.Concat([]string{"fetch", "--quick", "--budget", "2m"}, args)...)
	if len(r.Fetches) != rows || len(r.Failed) > 0 {
		t.Fatalf("%d rows, want %d; failed %v, skipped %v", len(r.Fetches), rows, r.Failed, r.Skipped)
	}
	for _, row := range r.Fetches {
		p := row.Phases
		sum := p.ConnectMS + p.TLSMS + p.EncodeMS + p.TransferMS + p.DecompressMS + p.DecodeMS
		if math.Abs(sum-row.MedianMS) > 1e-6 || row.LowMS > row.MedianMS || row.HighMS < row.MedianMS || row.Bytes == 0 {
			t.Errorf("the row doesn't add up: %+v", row)
		}
	}
	return r
}

func fetchWarned(r *results.Results, code string) bool {
	return slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == code })
}

// Only lower bounds are tested, since a busy machine can't beat them.
func TestFetchSplitsColdAndWarmIntoPhases(t *testing.T) {
	t.Parallel()
	r := fetchRows(t, 12, "beers", "--records", "100", "--network", "20000/20000/30", "--compression", "none,gzip",
		"--library", "encoding/json,goccy,protobuf-go")
	for _, row := range r.Fetches {
		p, cold := row.Phases, row.Connection == "cold"
		if modelled(row) || !row.TLS || len(row.SamplesMS) != 3 || row.ServerLibrary != row.Library || p.EncodeMS <= 0 || p.DecodeMS <= 0 {
			t.Errorf("%+v", row)
		}
		if (p.ConnectMS >= 29) != cold || (p.TLSMS >= 15) != cold || row.MedianMS < 30+float64(row.Bytes)*8/20000 {
			t.Errorf("a %s fetch has phases %+v", row.Connection, p)
		}
		if compressed := row.Compression == "gzip"; (p.DecompressMS > 0) != compressed || (row.Bytes < 30_000) != compressed {
			t.Errorf("compression %s gave %d bytes and phases %+v", row.Compression, row.Bytes, p)
		}
	}
}

func TestFetchMarksWhatItEstimates(t *testing.T) {
	t.Parallel()
	one := []string{"beers", "--records", "100", "--format", "json", "--compression", "none", "--no-tls"}
	r := fetchRows(t, 6, append(one, "--network", "loopback,1/1/500,50000/50000/2/0.1")...)
	for _, row := range r.Fetches {
		slow := row.Network == "1/1/500"
		if row.TLS || slow && !strings.Contains(row.Estimate, "model") || !slow && modelled(row) || row.Approximate != (row.Link.LossPercent > 0) {
			t.Errorf("%+v", row)
		}
		if least := float64(row.Bytes) * 8; slow && (row.MedianMS < least || row.MedianMS > 1.1*least) {
			t.Errorf("%d bytes at 1 kbit/s take %.0f ms", row.Bytes, row.MedianMS)
		}
	}
	if !fetchWarned(r, "approximate") {
		t.Errorf("no warning about loss: %v", r.Warnings)
	}
	phone := fetchRows(t, 2, append(one, "--network", "loopback", "--cpu-slowdown", "1000")...).Fetches[0]
	if !phone.Estimated || phone.Phases.DecodeMS < 0.5*phone.MedianMS {
		t.Errorf("%+v", phone)
	}
}

func TestFetchStandsInForALanguageWithNoServer(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "chromium")
	row := fetchRows(t, 2, "beers", "--records", "10", "--format", "json", "--compression", "none", "--network", "wifi", "--server", "browser").Fetches[0]
	if !row.Estimated || !row.TLS || row.Server != "browser" || row.ServerLibrary != "JSON" || row.Library != "encoding/json" || row.Phases.EncodeMS <= 0 {
		t.Errorf("%+v", row)
	}
}

// brewery is a user's server that needs a key, and whose Protobuf is really JSON.
func brewery(t *testing.T, requests *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Method != http.MethodGet || r.Header.Get("X-Key") != "hunter2" || r.Host != r.Context().Value(http.LocalAddrContextKey).(fmt.Stringer).String() {
			t.Errorf("got %s with Host %s and headers %v", r.Method, r.Host, r.Header)
		}
		if r.URL.Path != "/v1/mine" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(r.Header.Get("Accept"), "protobuf") {
			w.Header().Set("Content-Type", "application/x-protobuf")
		}
		w.Header().Set("Server-Timing", `db;dur=9, encode;desc="x";dur=0.002`)
		_, _ = w.Write([]byte(`{"beers":[{"name":"Pale"}]}`))
	}
}

func TestFetchFromATarget(t *testing.T) {
	t.Parallel()
	for _, client := range []string{"go", "python"} {
		t.Run(client, func(t *testing.T) {
			if client == "python" {
				testenv.Tool(t, "python3")
			}
			var requests atomic.Int32
			server := httptest.NewServer(brewery(t, &requests))
			defer server.Close()
			r := fetchRows(t, 2, "beers", "--records", "1", "--format", "json,protobuf,cbor", "--network", "9000/9000/20", "--client", client,
				"--target", strings.Replace(server.URL, "//", "//me:swordfish@", 1)+"/v1/mine", "--header", "X-Key: hunter2")
			if row := r.Fetches[0]; row.Server != "target" || row.Phases.ConnectMS < 19 || row.Phases.DecodeMS <= 0 || math.Abs(row.Phases.EncodeMS-0.002) > 1e-4 {
				t.Errorf("%+v", row)
			}
			all := fmt.Sprintf("%+v", r)
			for _, reason := range []string{"doesn't decode as protobuf", "asked for cbor", "asked for gzip"} {
				if !strings.Contains(all, reason) {
					t.Errorf("nothing was skipped with %q: %v", reason, r.Skipped)
				}
			}
			if strings.Contains(all, "hunter2") || strings.Contains(all, "swordfish") || requests.Load() > 25 {
				t.Errorf("after %d requests: %s", requests.Load(), all)
			}
		})
	}
}

func TestFetchAnHTTPSURLAsItIs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its trusted certificates from SSL_CERT_FILE")
	}
	server := httptest.NewUnstartedServer(brewery(t, new(atomic.Int32)))
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	defer server.Close()
	certificate := filepath.Join(t.TempDir(), "root.pem")
	if err := os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"--target", server.URL + "/v1/mine", "--header", "X-Key: hunter2", "--network", "9000/9000/20"}
	if r := clitest.Run(t, append(args, "fetch")...); r.Code != 1 || !strings.Contains(r.Stderr, "certificate") || r.Stdout != "" {
		t.Errorf("an untrusted server gave %+v", r)
	}

	t.Setenv("SSL_CERT_FILE", certificate)
	r := fetchRows(t, 2, args...)
	for _, row := range r.Fetches {
		// This server closes every connection, so even the warm fetch shakes hands.
		if !row.TLS || row.Format != "json" || row.Phases.ConnectMS < 19 || row.Phases.TLSMS < 10 || row.Phases.DecodeMS != 0 {
			t.Errorf("%+v", row)
		}
	}
	if !fetchWarned(r, "not-decoded") || !fetchWarned(r, "no-keep-alive") {
		t.Errorf("warnings: %v", r.Warnings)
	}
}

func TestFetchRefusesBadFlags(t *testing.T) {
	t.Parallel()
	clitest.Run(t, "fetch", "beers", "--network", "5g").BadInput(t, "--network", "slow-3g")
	clitest.Run(t, "fetch", "beers", "--cpu-slowdown", "0").BadInput(t, "--cpu-slowdown")
	clitest.Run(t, "fetch", "beers", "--client", "cobol").BadInput(t, "--client", "python")
	clitest.Run(t, "fetch", "beers", "--header", "A: b").BadInput(t, "--target")
	clitest.Run(t, "fetch", "beers", "--library", "nope").BadInput(t, "--library", "encoding/json")
}
