// Package testenv finds the outside programs and files that tests use.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips the test for want of something, or fails it where WHICHWIRE_REQUIRE_TOOLS is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("WHICHWIRE_REQUIRE_TOOLS") != "" {
		t.Fatalf("%s is missing; scripts/setup installs it", what)
	}
	t.Skipf("skipped: %s is missing; scripts/setup installs it", what)
}

// Slow skips the test under -short, which leaves out whatever compiles a program, needs another
// toolchain or waits on a clock.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: -short")
	}
}

// Tool returns the path of a program on PATH. See Missing for when it isn't there.
func Tool(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Python returns the interpreter that has the packages in scripts/requirements.txt.
func Python(t testing.TB) string {
	t.Helper()
	Slow(t)
	path := filepath.Join(os.Getenv("WHICHWIRE_TOOLS"), "python", "bin", "python")
	if _, err := os.Stat(path); err != nil {
		Missing(t, "Python with protobuf, cbor2 and msgpack")
	}
	return path
}

// Path joins a path from the root of the checkout.
func Path(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elements...)...)
}
