package swift

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
)

// compileError means that swift ran, and rejected the package.
type compileError string

func (e compileError) Error() string { return "didn't build: " + string(e) }

// compile builds a product and copies it to the folder out.
//
// Every build with one version of Swift takes its turn in the same workspace. There SwiftPM keeps the
// modules that don't depend on the schema, which are most of a first build, and the server finds the
// models that the runner compiled.
func compile(ctx context.Context, version string, files runner.Files, p product, out string) error {
	cache, err := runner.CacheDir()
	if err != nil {
		return err
	}
	workspace := filepath.Join(cache, "swift", "workspace-"+runner.Files{}.Key(version))
	lock := flock.New(workspace + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if err := mirror(files, workspace); err != nil {
		return err
	}

	cmd := child.Command(ctx, []string{"PWD=" + workspace}, "swift", "build", "-c", "release", "-Xswiftc", "-gnone", "--product", p.name)
	cmd.Dir = workspace
	printed, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		return copyProduct(filepath.Join(workspace, ".build", "release"), p, out)
	case missingLibrary.Match(printed):
		return &runner.Unavailable{
			Reason: "the swift server needs libmicrohttpd and zlib",
			Remedy: "run `apt install libmicrohttpd-dev zlib1g-dev pkg-config` or `brew install libmicrohttpd`",
		}
	default:
		return compileError(firstErrors(strings.ReplaceAll(string(printed), workspace+string(filepath.Separator), ""), err))
	}
}

var (
	missingLibrary = regexp.MustCompile(`'(microhttpd|zlib)\.h' file not found|(cannot|unable to) find (library )?-lmicrohttpd|library 'microhttpd' not found`)
	errorLine      = regexp.MustCompile(`(?m)^(\S.*: )?(fatal )?error: .*$`)
)

// firstErrors picks the errors out of the progress lines and source excerpts.
func firstErrors(printed string, exit error) string {
	var found []string
	for _, line := range errorLine.FindAllString(printed, -1) {
		if len(found) < 5 && !slices.Contains(found, line) && !strings.Contains(line, "emit-module command failed") {
			found = append(found, line)
		}
	}
	if len(found) == 0 {
		var tail child.Tail
		_, _ = tail.Write([]byte(printed))
		return fmt.Sprintf("%v: %s", exit, &tail)
	}
	return strings.Join(found, "\n")
}

// mirror makes dir hold the files and SwiftPM's .build, and nothing else. A file that is already right
// keeps its date, so SwiftPM doesn't compile it again.
func mirror(files runner.Files, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	changed := runner.Files{}
	for name, content := range files {
		if old, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(old, content) {
			changed[name] = content
		}
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		_, wanted := files[name]
		switch {
		case name == ".build":
			return fs.SkipDir
		case err != nil || entry.IsDir() || wanted:
			return err
		default:
			return os.Remove(filepath.Join(dir, name))
		}
	})
	if err != nil {
		return err
	}
	return changed.Write(dir)
}

// copyProduct also takes the shared libraries and resources that a user's package may have put beside it.
func copyProduct(built string, p product, out string) error {
	entries, err := os.ReadDir(built)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	companions := []string{".so", ".dylib", ".resources", ".bundle"}
	for _, entry := range entries {
		from, to := filepath.Join(built, entry.Name()), filepath.Join(out, entry.Name())
		switch {
		case entry.Name() != p.name && !slices.Contains(companions, filepath.Ext(from)):
		case entry.IsDir():
			err = os.CopyFS(to, os.DirFS(from))
		default:
			var content []byte
			if content, err = os.ReadFile(from); err == nil {
				err = os.WriteFile(to, content, 0o755)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
