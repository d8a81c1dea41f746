package server_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

var jsonFormat, _ = format.Named(format.JSON)

// Each mix of workload, store, router and gRPC is a build, so the tests keep to a few.
func startWithGRPC(t *testing.T, input string, options server.Options) *servertest.Service {
	t.Helper()
	options.GRPCListen = ":0"
	return servertest.Start(t, servertest.Load(t, input), options)
}

const shop = "testdata/shop.yaml"

// item is a shop record that keeps every rule, with further members. A later member replaces an earlier.
func item(t *testing.T, w *workload.Workload, members string) schema.Value {
	t.Helper()
	record := map[string]json.RawMessage{}
	for _, text := range []string{`"id": "new", "name": "New", "price": 1, "maker": {"country": "DE"}`, members} {
		if err := json.Unmarshal([]byte("{"+text+"}"), &record); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := json.Marshal(record)
	return parse(t, w.Record, string(text))
}

func parse(t *testing.T, m *schema.Message, text string) schema.Value {
	t.Helper()
	value, err := jsonFormat.Decode(m, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func with(t *testing.T, m *schema.Message, v schema.Value, field string, content schema.Value) schema.Value {
	t.Helper()
	path, err := m.FindPath(field)
	if err != nil {
		t.Fatal(err)
	}
	return path.Replace(m, v, content)
}

func encode(t *testing.T, f format.Format, m *schema.Message, v schema.Value) []byte {
	t.Helper()
	data, err := f.Encode(m, v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func post(t *testing.T, s *servertest.Service, path string, f format.Format, record schema.Value) servertest.Reply {
	t.Helper()
	return s.Do(t, http.MethodPost, path, encode(t, f, s.Workload.Record, record), "Content-Type", f.MediaType)
}

// save returns the path of the saved record.
func save(t *testing.T, s *servertest.Service, f format.Format, record schema.Value, status int) string {
	t.Helper()
	reply := post(t, s, s.Workload.Service.Routes.Save, f, record)
	if reply.StatusCode != status {
		t.Fatalf("saving in %s: status %d, want %d: %s", f.Name, reply.StatusCode, status, reply.Bytes)
	}
	return reply.Header.Get("Location")
}

// metric returns the value of one line of /metrics, or -1.
func metric(t *testing.T, s *servertest.Service, name string) float64 {
	t.Helper()
	for line := range strings.Lines(string(s.Get(t, "/metrics").Bytes)) {
		if text, found := strings.CutPrefix(line, name+" "); found {
			value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return value
		}
	}
	return -1
}

// tool runs an outside program, and returns all that it printed.
func tool(t *testing.T, stdin []byte, name string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, name), args...)
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}
