package runner

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyADamagedBuildIsMadeAgain(t *testing.T) {
	later := time.Now().Add(time.Hour)
	for name, c := range map[string]struct {
		change func(program string) error
		builds int
	}{
		"deleted":        {os.Remove, 2},
		"cut short":      {func(program string) error { return os.Truncate(program, 2) }, 2},
		"not executable": {func(program string) error { return os.Chmod(program, 0o400) }, 2},
		"overwritten": {func(program string) error {
			_ = os.WriteFile(program, []byte("garbage"), 0o755)
			return os.Chtimes(program, later, later)
		}, 2},
		"inventory cut short": {func(program string) error { return os.Truncate(filepath.Join(program, "..", inventoryFile), 0) }, 2},
		"only dated anew":     {func(program string) error { return os.Chtimes(program, later, later) }, 1},
		"with a new file":     {func(program string) error { return os.WriteFile(program+".log", nil, 0o644) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("WHICHWIRE_CACHE", t.TempDir())
			builds := 0
			program := func() string {
				dir, err := Cached(t.Context(), "language/key", Files{"src/main": []byte("source")}, func(dir string) error {
					builds++
					return os.WriteFile(filepath.Join(dir, "program"), []byte("program"), 0o755)
				})
				if err != nil {
					t.Fatal(err)
				}
				return filepath.Join(dir, "program")
			}
			if err := c.change(program()); err != nil {
				t.Fatal(err)
			}
			if content, _ := os.ReadFile(program()); string(content) != "program" || builds != c.builds {
				t.Errorf("the program is %q after %d builds, want %d", content, builds, c.builds)
			}
		})
	}
}
