// Package scratch makes the temporary folders that hold the user's records. Each is locked while its
// process lives, so a later run can tell, and delete, what a killed one left.
package scratch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	prefix     = "whichwire-scratch-"
	lockSuffix = ".lock"
)

// Dir is a folder that only the user can read.
type Dir struct {
	Path string
	lock *flock.Flock
}

// New makes an empty folder. The caller must Remove it.
func New() (*Dir, error) {
	// The lock comes first, so that Sweep never sees a live folder without one.
	file, err := os.CreateTemp("", prefix+"*"+lockSuffix)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	dir := at(strings.TrimSuffix(file.Name(), lockSuffix))
	if err = dir.lock.Lock(); err == nil {
		err = os.Mkdir(dir.Path, 0o700)
	}
	if err != nil {
		dir.Remove()
		return nil, err
	}
	return dir, nil
}

func at(path string) *Dir {
	return &Dir{Path: path, lock: flock.New(path+lockSuffix, flock.SetFlag(os.O_RDWR))}
}

// Remove deletes the folder. Where that fails, the lock's file stays for Sweep to try again.
func (d *Dir) Remove() {
	err := os.RemoveAll(d.Path)
	_ = d.lock.Unlock()
	if err == nil {
		_ = os.Remove(d.lock.Path())
	}
}

// Sweep deletes the folders whose process has gone.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		dir := at(filepath.Join(os.TempDir(), entry.Name()))
		if abandoned, _ := dir.lock.TryLock(); abandoned {
			dir.Remove()
		}
	}
}
