package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/sys/earlier"
)

var errFull = fmt.Errorf("the capture is at its limit of %d entries or %d MiB", api.MaxCalls, input.MaxBytes>>20)

const ending = "\n]}}\n"

// File is a HAR 1.2 that is whole after every entry, so even a killed recording can be read.
type File struct {
	// Earlier is where the file that was there before is kept, or empty.
	Earlier string
	Entries int

	file *os.File
	lock *flock.Flock
	// end is where the next entry goes.
	end int64
}

// Create makes a new file that only the user can read, and that no other recorder can take.
func Create(path, version string) (_ *File, err error) {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	info, missing := os.Stat(path)
	if missing == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s isn't a file; name one", path)
	}
	f := &File{lock: flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))}
	if free, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%s: %w; name a file in a folder that you can write to", path, errors.Unwrap(err))
	} else if !free {
		return nil, fmt.Errorf("another recorder is writing %s; stop it, or name another file", path)
	}
	if missing == nil {
		f.Earlier = earlier.Name(path + ".")
		err = os.Rename(path, f.Earlier)
	}
	if err == nil {
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, f.unlock())
	}
	opening := fmt.Appendf(nil, `{"log": {"version": "1.2", "creator": {"name": "whichwire", "version": %q}, "entries": [`, version)
	if err := f.write(opening); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *File) add(entry []byte) error {
	separator := ",\n"
	if f.Entries == 0 {
		separator = "\n"
	}
	text := append([]byte(separator), entry...)
	if f.Entries == api.MaxCalls || f.end+int64(len(text)+len(ending)) > input.MaxBytes {
		return errFull
	}
	if err := f.write(text); err != nil {
		// A full disk takes half an entry. The ending still fits where it was.
		return errors.Join(err, f.write(nil), f.file.Truncate(f.end+int64(len(ending))))
	}
	f.Entries++
	return nil
}

func (f *File) write(text []byte) error {
	if _, err := f.file.WriteAt(append(text, ending...), f.end); err != nil {
		return err
	}
	f.end += int64(len(text))
	return nil
}

// Close puts the earlier file back if no call came.
func (f *File) Close() error {
	err := f.file.Close()
	if f.Entries == 0 && f.Earlier != "" {
		err = errors.Join(err, os.Rename(f.Earlier, f.file.Name()))
	}
	return errors.Join(err, f.unlock())
}

func (f *File) unlock() error {
	return errors.Join(f.lock.Unlock(), os.Remove(f.lock.Path()))
}
