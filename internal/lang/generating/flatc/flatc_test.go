package flatc_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/lang/generating/flatc"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/testenv"
)

func TestAMissingCompilerNamesTheRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := flatc.Find(t.Context())
	var unavailable *runner.Unavailable
	if !errors.As(err, &unavailable) || !strings.Contains(unavailable.Remedy, flatc.Pinned) {
		t.Fatalf("got %v, want the way to install flatc", err)
	}
}

func TestGenerate(t *testing.T) {
	testenv.Tool(t, "flatc")
	compiler, err := flatc.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "out")
	if err := compiler.Generate(t.Context(), dir, "namespace model; table Beer { name:string; }", "--python"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "model", "Beer.py")); err != nil {
		t.Error(err)
	}
	err = compiler.Generate(t.Context(), dir, "table Beer { style:Missing; }", "--python")
	if err == nil || !strings.Contains(err.Error(), "Missing") {
		t.Errorf("got %v, want flatc's own complaint", err)
	}
}
