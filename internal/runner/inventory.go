package runner

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// inventoryFile lists what a folder of the cache held when its build ended.
const inventoryFile = ".inventory"

// item is one file of an inventory.
type item struct {
	Mode           fs.FileMode
	Size, Modified int64
	Checksum       uint32
}

func writeInventory(dir string) error {
	items := map[string]item{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// An interpreter rewrites its bytecode as it sees fit, and checks it itself.
		if entry.Name() == "__pycache__" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil || entry.IsDir() {
			return err
		}
		sum, err := checksum(filepath.Join(dir, name), info)
		items[name] = item{info.Mode(), info.Size(), info.ModTime().UnixNano(), sum}
		return err
	})
	if err != nil {
		return err
	}
	text, err := json.Marshal(items)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, inventoryFile), text, 0o644)
}

// isIntact reports whether every file of a finished build is as it was. It reads only those whose date has
// changed, as it does when a cache is copied. Files that came later, such as other builds, don't count.
func isIntact(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, completeFile)); err != nil {
		return false
	}
	text, err := os.ReadFile(filepath.Join(dir, inventoryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return true // an earlier release installed it, and may be using it
	}
	var items map[string]item
	if err != nil || json.Unmarshal(text, &items) != nil {
		return false
	}
	for name, was := range items {
		const kindAndUse = fs.ModeType | 0o500
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil || info.Size() != was.Size || info.Mode()&kindAndUse != was.Mode&kindAndUse {
			return false
		}
		if info.ModTime().UnixNano() == was.Modified {
			continue
		}
		if sum, err := checksum(path, info); err != nil || sum != was.Checksum {
			return false
		}
	}
	return true
}

// checksum is 0 for a link.
func checksum(path string, info fs.FileInfo) (uint32, error) {
	if !info.Mode().IsRegular() {
		return 0, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return hash.Sum32(), err
}
