package export_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/stage/engine/plan"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/servertest"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func readJSON[T any](t *testing.T, path ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(read(t, path...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFormatsShareTheirSettingsAndSendTheRecords(t *testing.T) {
	dir, w := t.TempDir(), servertest.Load(t, "documents")
	result := clitest.Run(t, "export", "gatling", "documents", "--operation", "save", "--connections", "5", "--out", dir)
	if result.OK(t); !strings.Contains(result.Stderr, "over grpc are left out") || !strings.Contains(result.Stderr, "can't cap") {
		t.Errorf("no word of what the export lacks:\n%s", result.Stderr)
	}
	cases := readJSON[plan.Plan](t, dir, "plan.json").Cases
	if len(cases) != len(format.All) {
		t.Fatalf("%d cases, want one for each format", len(cases))
	}
	for i, c := range cases {
		f, step := format.All[i], c.Steps[0]
		requests := readJSON[[]plan.Request](t, dir, step.RequestsFile)
		if step.Headers["Content-Type"] != f.MediaType || len(requests) != len(w.Records) {
			t.Fatalf("%s: %d requests with %v", c.Name, len(requests), step.Headers)
		}
		for j, request := range requests {
			got, err := f.Decode(w.Record, request.Body)
			if err == nil {
				err = schema.Diff(w.Record, w.Records[j], got)
			}
			if err != nil {
				t.Fatalf("%s, body %d: %v", c.Name, j, err)
			}
		}
		c.Name, c.Format, c.Steps = "", "", nil
		want := plan.Case{Scenario: "published", Rate: 1000, DurationS: 60, TimeoutS: 30, Connections: 5, MaxP99MS: 1000, MaxFailedPercent: 1}
		if !reflect.DeepEqual(c, want) {
			t.Errorf("%s has %+v, want %+v", f.Name, c, want)
		}
	}
}

func TestWithNoScenariosItReadsTheHeadlinePayload(t *testing.T) {
	dir := t.TempDir()
	clitest.Run(t, "export", "k6", "beers", "--format", "cbor", "--compression", "gzip", "--out", dir).OK(t)
	cases := readJSON[plan.Plan](t, dir, "plan.json").Cases
	if c := cases[0]; len(cases) != 1 || c.Users != 8 || c.DurationS != 10 || c.Steps[0].Headers["Accept-Encoding"] != "gzip" ||
		!strings.Contains(read(t, dir, c.Steps[0].RequestsFile), "limit=100") {
		t.Errorf("got %+v", cases)
	}
}

func TestExportingAgainKeepsTheUsersEdits(t *testing.T) {
	dir := t.TempDir()
	export := func(args ...string) clitest.Result {
		return clitest.Run(t, append([]string{"export", "k6", "tasks", "--out", dir}, args...)...)
	}
	export("--operation", "save").OK(t)
	export("--users", "3").OK(t)
	if stale, _ := filepath.Glob(filepath.Join(dir, "requests", "save-*")); len(stale) > 0 {
		t.Errorf("the earlier export left %v", stale)
	}

	if err := os.WriteFile(filepath.Join(dir, "script.js"), []byte("// mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	export("--users", "4").BadInput(t, "script.js", "--force")
	if read(t, dir, "script.js") != "// mine" || readJSON[plan.Plan](t, dir, "plan.json").Cases[0].Users != 3 {
		t.Error("a refused export changed files")
	}
	if export("--force").OK(t); read(t, dir, "script.js") == "// mine" {
		t.Error("--force replaced nothing")
	}
}

func TestBadExports(t *testing.T) {
	for want, args := range map[string][]string{
		"gatling, k6, locust": {"jmeter", "tasks"},
		"and then an INPUT":   {"k6"},
		"WHICHWIRE_HEADERS":   {"k6", "tasks", "--target", "http://user:secret@127.0.0.1"},
		"--transport http1":   {"k6", "tasks", "--transport", "grpc"},
		"--format":            {"k6", "tasks", "--format", "xml"},
		"--out":               {"k6", "tasks", "--out", clitest.File(t, "taken", "")},
	} {
		clitest.Run(t, append([]string{"export"}, args...)...).BadInput(t, want)
	}
}

// capture has three calls for orders to each one for news, and two endpoints that aren't plain GETs.
func capture(t *testing.T) string {
	var entries []string
	body := fmt.Sprintf(`{"mimeType": "application/json", "text": %q}`, `{"text": "`+strings.Repeat("long ", 500)+`"}`)
	for _, call := range []string{"GET /orders", "GET /orders", "GET /orders", "GET /news", "GET /orders/4711", "PUT /basket"} {
		method, path, _ := strings.Cut(call, " ")
		sent := map[string]string{"GET": "{}", "PUT": body}[method]
		entries = append(entries, fmt.Sprintf(`{"request": {"method": %q, "url": "https://shop.example%s", "postData": %s}, "response": {"status": 200, "content": %s}}`,
			method, path, sent, body))
	}
	return clitest.File(t, "shop.har", `{"log": {"entries": [`+strings.Join(entries, ",")+`]}}`)
}

func TestYourServerGetsOnlyTheGETsOfAnAPIUnlessAsked(t *testing.T) {
	for flags, want := range map[string]string{
		"":                               "GET /whichwire/payloads/0/0 GET /whichwire/payloads/1/0 GET /whichwire/payloads/2/0 GET /whichwire/payloads/3/0 POST /whichwire/payloads/4",
		"--target http://localhost:3000": "GET /orders GET /news",
		"--target http://localhost:3000 --operation save": "GET /orders GET /news PUT /basket",
	} {
		dir := t.TempDir()
		clitest.Run(t, append([]string{"export", "k6", capture(t), "--format", "json", "--out", dir}, strings.Fields(flags)...)...).OK(t)
		var got []string
		for _, step := range readJSON[plan.Plan](t, dir, "plan.json").Cases[0].Steps {
			got = append(got, step.Method, readJSON[[]plan.Request](t, dir, step.RequestsFile)[0].Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("with %q it sends %v, want %s", flags, got, want)
		}
	}
}
