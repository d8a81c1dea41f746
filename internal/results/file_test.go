package results

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/sys/badinput"
)

func TestWriteLeavesEmptyArrays(t *testing.T) {
	var text bytes.Buffer
	zero := 0.0
	if err := Write(&text, &Results{Rows: Rows{Codecs: []Codec{{Allocs: &zero}}, Loads: []Load{{}}}}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"version": 1`, `"fetches": []`, `"failures": {}`, `"allocs": 0`} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %s in:\n%s", want, &text)
		}
	}
	for _, unwanted := range []string{"null", `"verdict"`, `"capacity"`, `"alloc_bytes"`} {
		if strings.Contains(text.String(), unwanted) {
			t.Errorf("%s in:\n%s", unwanted, &text)
		}
	}
}

func TestReadExplainsBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                     "r.json:1: not valid JSON",
		"{\n\"version\": 1,\n": "r.json:3: not valid JSON",
		`{"version": 1, "workload": {}, "question": {}, "verdict": [7]}`: "r.json: verdict 1",
		`[1]`:                           "not a results file",
		`{"version": 1, "name": "app"}`: "not a results file",
		`{"version": 2, "sizes": {}}`:   "version 2 is newer than this whichwire reads (version 1); upgrade",
		"{\"version\": 1, \"workload\": {},\n\"sizes\": [{\"bytes\": \"x\"}]}": `r.json:2: "sizes.bytes" can't be a JSON string`,
	} {
		path := filepath.Join(t.TempDir(), "r.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Read(path)
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), "absent.json")); !badinput.Is(err) {
		t.Errorf("a missing file gave %v", err)
	}
}
