package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Files maps slash-separated paths to contents.
type Files map[string][]byte

// AddFS adds every file of fsys, under the folder prefix.
func (files Files) AddFS(prefix string, fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[path.Join(prefix, name)], err = fs.ReadFile(fsys, name)
		return err
	})
}

// Write puts the files under dir.
func (files Files) Write(dir string) error {
	for name, content := range files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Key hashes the files together with whatever else decides a build, such as a toolchain's version.
func (files Files) Key(others ...string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, "%q %d\n%s", name, len(files[name]), files[name])
	}
	_, _ = fmt.Fprintf(hash, "%q", others)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// CacheDir is where builds and installed libraries live: $WHICHWIRE_CACHE, or whichwire in the user's
// cache folder. Deleting it loses nothing but time.
func CacheDir() (string, error) {
	if dir := os.Getenv("WHICHWIRE_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder: %w; set WHICHWIRE_CACHE", err)
	}
	return filepath.Join(dir, "whichwire"), nil
}

const completeFile = ".complete"

// Cached returns the folder name (such as "swift/"+key) in the cache, once it holds files and build has
// succeeded in it. Two processes may ask at once: one builds while the other waits. A build that failed
// or was interrupted leaves its source to be read, and starts afresh next time. So does one of which a file
// has since been deleted or changed. build may be nil.
func Cached(ctx context.Context, name string, files Files, build func(dir string) error) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, filepath.FromSlash(name))
	if isIntact(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", fmt.Errorf("%w; set WHICHWIRE_CACHE to a folder that you can write to", err)
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if isIntact(dir) {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if err := files.Write(dir); err != nil {
		return "", err
	}
	if build != nil {
		if err := build(dir); err != nil {
			return dir, err
		}
	}
	if err := writeInventory(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, completeFile), nil, 0o644)
}
