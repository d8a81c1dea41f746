package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/testkit/testenv"
)

var (
	firstRelease  = testenv.Path("testdata", "version1", "results.json")
	beforeChanges = filepath.Join("testdata", "before-changes.json")
)

func read(t *testing.T, path string) *Results {
	t.Helper()
	r, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVerdictsBecomeOneRecommendation(t *testing.T) {
	advice := read(t, firstRelease).Recommendation
	if advice.Text != "Compress first." || len(advice.Changes) != 1 || advice.Changes[0].Kind != Compress || advice.Level != 6 {
		t.Errorf("got %+v", advice)
	}
	if math.Round(advice.Today.WaitMS) != 367 || math.Round(advice.Advised.WaitMS) != 148 {
		t.Errorf("the verdict said 367 and 148 ms; got %+v and %+v", advice.Today, advice.Advised)
	}
	if len(advice.Notes) != 2 || !strings.Contains(advice.Notes[0], "server CPU counted: Migrate to protobuf.") {
		t.Errorf("the other verdicts became %q", advice.Notes)
	}
}

func TestNextStepsBecomeAChange(t *testing.T) {
	advice := read(t, beforeChanges).Recommendation
	if len(advice.Changes) != 1 || advice.Changes[0].Outcome != advice.Advised {
		t.Fatalf("got %+v", advice.Changes)
	}
	var steps []string
	for _, step := range advice.Changes[0].Steps {
		steps = append(steps, strings.TrimSpace(step.Text+"\n"+step.Code))
	}
	if want := append([]string{advice.Work}, advice.NextSteps...); !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
	// 200 requests a second are 518.4 million in 30 days.
	if got := advice.Today.CostPerMonth / advice.Today.CostPerMillion; math.Abs(got-518.4) > 1e-6 {
		t.Errorf("a month has %v million requests", got)
	}
}

// A release may add keys, but whatever a stored file holds must still be read and written back.
func TestStoredFilesOpenWhole(t *testing.T) {
	for _, path := range []string{firstRelease, beforeChanges} {
		opensWhole(t, path)
	}
}

func opensWhole(t *testing.T, path string) {
	r := read(t, path)
	var written bytes.Buffer
	if err := Write(&written, r); err != nil {
		t.Fatal(err)
	}
	original, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	again := filepath.Join(t.TempDir(), "results.json")
	var rewritten bytes.Buffer
	if err := errors.Join(os.WriteFile(again, written.Bytes(), 0o600), Write(&rewritten, read(t, again))); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(rewritten.Bytes(), written.Bytes()) {
		t.Errorf("%s changed when it was read a second time", path)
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
