package scratch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSweepDeletesOnlyAbandonedFolders(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	var dirs [2]*Dir
	for i := range dirs {
		var err error
		if dirs[i], err = New(); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dirs[i].Path, "records"), []byte("x"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	live, killed := dirs[0], dirs[1]
	if err := killed.lock.Unlock(); err != nil {
		t.Fatal(err)
	}

	Sweep()
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); !slices.Equal(left, []string{live.Path, live.lock.Path()}) {
		t.Errorf("left %v, want only %s and its lock", left, live.Path)
	}
	live.Remove()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
