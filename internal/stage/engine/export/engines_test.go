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
	"sync/atomic"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/stage/engine/export"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/enginetest"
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
