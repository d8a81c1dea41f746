package results

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"whichwire/internal/testkit/testenv"
)

// A release may add keys, but whatever a version 1 file holds must still be read and written back.
func TestVersion1OpensWhole(t *testing.T) {
	path := testenv.Path("testdata", "version1", "results.json")
	r, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if min(len(r.Sizes), len(r.Codecs), len(r.Fetches), len(r.Loads), len(r.Verdict)) == 0 {
		t.Error("the fixture must have every stage and a verdict")
	}
	var written bytes.Buffer
	if err := Write(&written, r); err != nil {
		t.Fatal(err)
	}
	original, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	kept := leaves(t, written.Bytes())
	for place, value := range leaves(t, original) {
		if kept[place] != value && place != ".version" {
			t.Fatalf("%s was %v, and came back as %v", place, value, kept[place])
		}
	}
}

func leaves(t *testing.T, text []byte) map[string]any {
	var root any
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	found := map[string]any{}
	var walk func(place string, node any)
	walk = func(place string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				walk(place+"."+key, child)
			}
		case []any:
			for i, child := range node {
				walk(fmt.Sprintf("%s[%d]", place, i), child)
			}
		default:
			found[place] = node
		}
	}
	walk("", root)
	return found
}
