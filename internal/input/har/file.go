package har

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input"
	"whichwire/internal/sys/badinput"
)

// CanOpen is true for a zip, and for a file that starts as a HAR in UTF-8 does.
func CanOpen(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > input.MaxBytes {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 64<<10)
	length, _ := file.Read(start) // an empty file is no HAR
	return input.Extension(name) == ".zip" || Is(string(start[:length]))
}

// Open reads a HAR as a stream, so that a large one is never in memory beside its bodies.
func Open(name string) (*Capture, error) {
	if input.Extension(name) == ".zip" {
		return openZip(name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, input.Unreadable(name, err)
	}
	defer file.Close()
	capture, err := read(name, newDecoder(file, false), Beside(name))
	if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); !isSyntax {
		return capture, err
	}
	// Only the whole text shows its encoding, or the line of a fault.
	return readWhole(name, os.DirFS(filepath.Dir(name)), filepath.Base(name), Beside(name))
}

func readWhole(name string, files fs.FS, inside string, beside fs.FS) (*Capture, error) {
	content, err := fs.ReadFile(files, inside)
	if err != nil {
		return nil, input.Unreadable(name, err)
	}
	text, _ := input.Text(name, content) // a fault in the text is for Read to report
	return Read(name, text, beside)
}

// Beside is a file's folder. Neither ".." nor a link leads out of it.
func Beside(name string) fs.FS { return folder(filepath.Dir(name)) }

type folder string

func (f folder) Open(name string) (fs.File, error) { return os.OpenInRoot(string(f), name) }

// Stat doesn't open the file, which for a pipe would wait.
func (f folder) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(name)
}

func openZip(name string) (*Capture, error) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, badinput.Errorf("%s: the zip is cut off or damaged; export it again", name)
	}
	defer archive.Close()
	hars := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool {
		return input.Extension(f.Name) != ".har" || strings.HasPrefix(f.Name, "__MACOSX/")
	})
	if len(hars) != 1 {
		return nil, badinput.Errorf("%s: a zip must hold one .har file, and this has %d; unpack it, and give the folder", name, len(hars))
	}
	if hars[0].UncompressedSize64 > input.MaxBytes {
		return nil, badinput.Errorf("%s: it unpacks to more than the limit of %d MiB; record a shorter session", name, input.MaxBytes>>20)
	}
	beside, err := fs.Sub(archive, path.Dir(hars[0].Name))
	if err != nil {
		return nil, input.Unreadable(name, err)
	}
	return readWhole(name, archive, hars[0].Name, beside)
}
