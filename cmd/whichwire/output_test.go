package main

import (
	"path/filepath"
	"testing"

	"whichwire/internal/testkit/clitest"
)

func TestEarlierResultsAreKept(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	var last clitest.Result
	for _, name := range []string{"first", "second", "third"} {
		last = clitest.Run(t, "size", clitest.File(t, name+".json", `{"id":1}`), "--out", out)
		last.OK(t)
	}
	contains(t, last.Stderr, filepath.Join(out, "old2"))
	for folder, name := range map[string]string{"old1": "first.json", "old2": "second.json", ".": "third.json"} {
		contains(t, readFile(t, filepath.Join(out, folder, "results.json")), name)
		contains(t, readFile(t, filepath.Join(out, folder, "report.html")), name)
	}
}
