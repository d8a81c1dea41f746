package openapi

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input"
)

// files holds a document and those that it refers to, each read once.
type files struct {
	byPath map[string]value
	bytes  int
}

type file struct {
	path string
	all  *files
	// targets holds what each reference in the file leads to.
	targets map[string]value
	// indexes holds the members of each container that a reference has passed, by its offset.
	indexes map[uint32]map[string]value
}

// value is a node with the file that its references start from. The zero value is one that isn't there.
type value struct {
	input.Node
	file *file
}

func newFiles() *files { return &files{byPath: map[string]value{}} }

func (f *files) add(path, text string) (value, error) {
	root, err := parse(path, text)
	if err != nil {
		return value{}, err
	}
	path = filepath.Clean(path)
	f.byPath[path] = value{root, &file{path, f, map[string]value{}, map[uint32]map[string]value{}}}
	f.bytes += len(text)
	return f.byPath[path], nil
}

// open quotes nothing of the file in an error, since a reference can name any file.
func (f *files) open(path string) (value, error) {
	if root, tried := f.byPath[path]; tried && root.exists() {
		return root, nil
	} else if tried {
		return root, errors.New("its file isn't JSON or YAML")
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return value{}, errors.New("there is no such file")
	}
	if info.Size() > int64(input.MaxBytes-f.bytes) {
		return value{}, fmt.Errorf("with it the files pass the limit of %d MiB", input.MaxBytes>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return value{}, errors.New("its file can't be read")
	}
	f.byPath[path] = value{}
	if text, err := input.Text(path, content); err == nil {
		_, _ = f.add(path, text) // a failure leaves the mark that was just set
	}
	return f.open(path)
}

func (v value) exists() bool { return v.file != nil }

func (v value) get(key string) value {
	if member, found := v.Member(key); found {
		return value{member, v.file}
	}
	return value{}
}

// members yields an object's members by key, and an array's elements by position.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for i, item := range v.All() {
			key := item.Key
			if v.Kind == input.Array {
				key = strconv.Itoa(i)
			}
			if !yield(key, value{item, v.file}) {
				return
			}
		}
	}
}

func (v value) list() (all []value) {
	for _, item := range v.members() {
		all = append(all, item)
	}
	return all
}

// step follows one token of a JSON pointer. It indexes what it passes, since components may be thousands.
func (v value) step(token string) value {
	if !v.exists() || v.Len() == 0 {
		return value{}
	}
	if v.file.indexes[v.Offset] == nil {
		v.file.indexes[v.Offset] = maps.Collect(v.members())
	}
	return v.file.indexes[v.Offset][token]
}

// resolve follows $ref until it reaches something else.
func (v value) resolve() (_ value, err error) {
	const longestChain = 50
	for range longestChain {
		ref := v.get("$ref")
		if ref.Kind != input.String {
			return v, nil
		}
		if v, err = v.follow(ref.Text); err != nil {
			return value{}, err
		}
	}
	return value{}, errors.New("a $ref leads only back to itself")
}

// follow goes one step, within local files. An empty reference leads nowhere.
func (v value) follow(ref string) (value, error) {
	if ref == "" {
		return value{}, nil
	}
	if target, known := v.file.targets[ref]; known {
		return target, nil
	}
	location, fragment, _ := strings.Cut(ref, "#")
	address, err := url.Parse(strings.ReplaceAll(location, `\`, "/"))
	if err != nil || address.Scheme != "" || address.Host != "" || strings.HasPrefix(address.Path, "/") {
		return value{}, errors.New("a $ref isn't a relative path, and nothing is fetched; save what it names beside the document, and refer to that")
	}
	path := v.file.path
	if address.Path != "" {
		path = filepath.Join(filepath.Dir(path), filepath.FromSlash(address.Path))
	}
	target, err := v.file.all.open(path)
	if err != nil {
		return value{}, fmt.Errorf("the $ref %.200q can't be followed: %w", address.Path, err)
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	for key := range jsontext.Pointer(fragment).Tokens() {
		target = target.step(key)
	}
	if !target.exists() {
		return value{}, fmt.Errorf("the $ref %.200q leads nowhere", address.Path+"#"+fragment)
	}
	v.file.targets[ref] = target
	return target, nil
}
