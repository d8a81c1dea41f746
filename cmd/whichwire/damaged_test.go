package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/testkit/clitest"
)

func TestARunThatMeasuredNothingKeepsEarlierResults(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	saved := func() string {
		return readFile(t, filepath.Join(out, "results.json")) + readFile(t, filepath.Join(out, "report.html"))
	}
	clitest.Run(t, "size", clitest.File(t, "a.json", `{"a":1}`), "--out", out).OK(t)
	before := saved()
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if run := clitest.Run(t, "load", "--target", server.URL, "--quick", "--out", out); run.Code != exitFailed || saved() != before {
		t.Errorf("exit %d, and the results were kept: %t\n%s", run.Code, saved() == before, run.Stderr)
	}
}

// A second name for the earlier file shows whether it was written over in place.
func TestResultsAreReplacedWhole(t *testing.T) {
	t.Parallel()
	out, aside := t.TempDir(), t.TempDir()
	names := []string{"results.json", "report.html"}
	for _, name := range names {
		_ = os.WriteFile(filepath.Join(out, name), []byte("earlier"), 0o644)
		if err := os.Link(filepath.Join(out, name), filepath.Join(aside, name)); err != nil {
			t.Skip("no hard links here:", err)
		}
	}
	clitest.Run(t, "size", clitest.File(t, "a.json", `{"a":1}`), "--out", out).OK(t)
	for _, name := range names {
		if readFile(t, filepath.Join(aside, name)) != "earlier" || readFile(t, filepath.Join(out, name)) == "earlier" {
			t.Errorf("%s wasn't replaced by a new file", name)
		}
	}
	if left, _ := os.ReadDir(out); len(left) != len(names)+1 || !exists(filepath.Join(out, "old1", names[0])) {
		t.Errorf("the folder holds %v", left)
	}
}
