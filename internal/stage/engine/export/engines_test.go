package export_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/stage/engine/export"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/enginetest"
	"whichwire/internal/testkit/testenv"
)

// awkwardWorkload has text that each engine's language, or Gatling's expression language, would act on.
func awkwardWorkload(t *testing.T) string {
	t.Helper()
	path := clitest.File(t, "workload.yaml", `
name: 'notes "#{name}" */ ${x}'
data: notes.json
scenarios:
  - {name: 'read "#{a}" ${b}', payloads: [all, single], users: [2], rounds: 2, pause: 10ms, duration: 3s}
  - {name: write, operations: [save], rate: 10, duration: 1s}
`)
	notes := `[{"id": "#{id}", "text": "#{missing} ${x} \" \\ é"}, {"id": "a b+c%20?", "text": "'''"}]`
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "notes.json"), []byte(notes), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

var requestsMetric = regexp.MustCompile(`(?m)^whichwire_requests_total\{code="(\d+)",format="([^"]*)",route="([^"]*)",[^}]*\} (\d+)$`)

// served counts the service's requests by route and format, and fails the test if it refused any.
func served(t *testing.T, url string) map[string]int {
	t.Helper()
	reply, err := http.Get(url + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	metrics, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, match := range requestsMetric.FindAllStringSubmatch(string(metrics), -1) {
		count, _ := strconv.Atoi(match[4])
		if counts[match[3]+" "+match[2]] += count; count > 0 && !strings.HasPrefix(match[1], "2") {
			t.Errorf("the service refused requests: %s", match[0])
		}
	}
	return counts
}

func TestEachExportRunsOnItsEngine(t *testing.T) {
	testenv.Slow(t)
	for _, engine := range export.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			command, input, dir := enginetest.Command(t, engine.Name), awkwardWorkload(t), t.TempDir()
			clitest.Run(t, "export", engine.Name, input, "--out", dir).OK(t)

			url := enginetest.Serve(t, input)
			if printed, err := enginetest.Run(t, command, dir, url); err != nil {
				t.Fatalf("%v\n%s", err, printed)
			}
			counts := served(t, url)
			for _, name := range format.Names() {
				if counts["list "+name] != 4 || counts["get "+name] != 4 || counts["save "+name] < 1 || counts["save "+name] > 11 {
					t.Errorf("%s: want 4 lists, 4 gets and about 10 saves; the service saw %v", name, counts)
				}
			}
			failsOnTheWrongFormat(t, command, dir)
			replaysTheMixAndChecksItsCompression(t, command, engine.Name)
		})
	}
}

// failsOnTheWrongFormat also shows that settings and credentials come from the environment.
func failsOnTheWrongFormat(t *testing.T, command []string, dir string) {
	const credential = "Bearer #{token}:${x}"
	var expected, others atomic.Int32
	onlyJSON := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == credential && r.Header.Get("Accept") == "application/cbor" && strings.HasPrefix(r.URL.Path, "/api/records") {
			expected.Add(1)
		} else {
			others.Add(1)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, "{}")
	}))
	defer onlyJSON.Close()
	printed, err := enginetest.Run(t, command, dir, onlyJSON.URL+"/api", "WHICHWIRE_HEADERS=Authorization: "+credential,
		"WHICHWIRE_FORMAT=cbor", `WHICHWIRE_SCENARIO=read "#{a}" ${b}`, "WHICHWIRE_USERS=3")
	if err == nil || expected.Load() != 12 || others.Load() != 0 || strings.Contains(printed, credential) {
		t.Errorf("want 12 requests, a failed run and no credential shown; got %d, %d others, and %v\n%s", expected.Load(), others.Load(), err, printed)
	}
}

// replaysTheMixAndChecksItsCompression has a server that compresses its CBOR, but not its JSON. One run
// shows both, since starting an engine is slow.
func replaysTheMixAndChecksItsCompression(t *testing.T, command []string, engine string) {
	var mu sync.Mutex
	calls := map[string]int{}
	gzip, _ := compress.Named("gzip")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		calls[r.Method+" "+r.URL.Path]++
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		body := []byte("{}")
		if r.Header.Get("Accept") == "application/cbor" {
			w.Header().Set("Content-Encoding", "gzip")
			body, _ = gzip.Compress(nil, body)
		}
		_, _ = w.Write(body)
	}))
	defer server.Close()
	dir := t.TempDir()
	clitest.Run(t, "export", engine, capture(t), "--target", server.URL, "--format", "json,cbor", "--compression", "gzip",
		"--users", "1", "--rounds", "10", "--duration", "3s", "--out", dir).OK(t)
	printed, err := enginetest.Run(t, command, dir, server.URL)
	if len(calls) != 2 || calls["GET /orders"] < 28 || calls["GET /orders"] > 32 || calls["GET /orders"]+calls["GET /news"] != 40 {
		t.Errorf("want 40 GETs, three in four of them for orders; got %v", calls)
	}
	halfFailed := map[string]string{"gatling": `request count +\| +40 \| +20 \| +20`, "k6": `checks_failed\W+50.00% 20 out of 40`, "locust": `Aggregated +40 +20\(`}
	if err == nil || !regexp.MustCompile(halfFailed[engine]).MatchString(printed) {
		t.Errorf("want a failed run, with only the uncompressed half failing; got %v\n%s", err, printed)
	}
}
