package evolve

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Replace writes files into dir, and keeps each one that it changes beside it, as NAME.old1, NAME.old2 and
// so on. It returns the names of those copies.
func Replace(dir string, files map[string]string) (copies []string, err error) {
	old := map[string]string{}
	for name, text := range files {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && string(content) != text {
			old[name] = string(content)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	suffix := freeSuffix(dir, slices.Collect(maps.Keys(files)))
	kept := map[string]string{}
	for name, text := range old {
		kept[name+suffix] = text
	}
	if err := Write(dir, kept); err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(kept)), Write(dir, files)
}

func freeSuffix(dir string, names []string) string {
	for n := 1; ; n++ {
		suffix := ".old" + strconv.Itoa(n)
		exists := func(name string) bool {
			_, err := os.Lstat(filepath.Join(dir, name+suffix))
			return err == nil
		}
		if !slices.ContainsFunc(names, exists) {
			return suffix
		}
	}
}

// Write puts files in dir. None is replaced until all are on the disk, since they may hold the user's edits.
// A file keeps its mode, and a symbolic link stays one.
func Write(dir string, files map[string]string) error {
	const partial = ".partial"
	var paths []string
	for name, text := range files {
		path := behindLinks(filepath.Join(dir, name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if old, err := os.Stat(path); err == nil {
			mode = old.Mode()
		}
		defer func() { _ = os.Remove(path + partial) }()
		if err := os.WriteFile(path+partial, []byte(text), mode); err != nil {
			return err
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		if err := os.Rename(path+partial, path); err != nil {
			return err
		}
	}
	return nil
}

// behindLinks returns the file that a path stands for, which need not exist yet.
func behindLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return target
	default:
		return filepath.Join(behindLinks(filepath.Dir(path)), target)
	}
}
