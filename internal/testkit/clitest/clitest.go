// Package clitest runs the real whichwire binary in tests.
package clitest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

// build keeps one binary per checkout, so that every test package shares one link.
var build = sync.OnceValues(func() (string, error) {
	dir, err := runner.Cached(context.Background(), "test-binary/"+runner.Files{}.Key(testenv.Path()), nil, nil)
	if err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "build.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := child.Output(context.Background(), testenv.Path(), nil, "go", "build", "-ldflags=-s -w", "-o", dir, "./cmd/whichwire"); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(dir, "whichwire"))
})

// Binary returns the path of whichwire, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Command prepares whichwire to run in an empty folder. It is killed when the test ends.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := child.Command(t.Context(), nil, append([]string{Binary(t)}, args...)...)
	cmd.Dir = t.TempDir()
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
	// Dir is the folder that it ran in.
	Dir string
}

// Run runs whichwire to its end, in an empty folder: give it absolute paths.
func Run(t testing.TB, args ...string) Result {
	t.Helper()
	return Finish(t, Command(t, args...))
}

// Finish runs a prepared command to its end.
func Finish(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), cmd.Dir}
}

// OK returns stdout, and fails the test unless the command exited 0.
func (r Result) OK(t testing.TB) string {
	t.Helper()
	if r.Code != 0 {
		t.Fatalf("exit %d\n%s", r.Code, r.Stderr)
	}
	return r.Stdout
}

// BadInput fails the test unless the command exited 2, with a message that holds each of the parts.
func (r Result) BadInput(t testing.TB, parts ...string) {
	t.Helper()
	if r.Code != 2 || strings.Contains(r.Stderr, "goroutine ") {
		t.Fatalf("exit %d, want 2 and no stack trace\n%s", r.Code, r.Stderr)
	}
	for _, part := range parts {
		if !strings.Contains(r.Stderr, part) {
			t.Errorf("the message lacks %q:\n%s", part, r.Stderr)
		}
	}
}

// Results runs whichwire with --json, requires exit 0, and returns what it printed.
func Results(t testing.TB, args ...string) *results.Results {
	t.Helper()
	var r results.Results
	if err := json.Unmarshal([]byte(Run(t, append(args, "--json")...).OK(t)), &r); err != nil {
		t.Fatal(err)
	}
	return &r
}

// File writes a file into a new folder, and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
