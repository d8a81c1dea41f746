package schema

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/linker"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/sys/badinput"
)

// Source is a compiled .proto with its text.
type Source struct {
	// Name is the root file as the user knows it.
	Name string
	// File is the root file. Its imports lead to the rest.
	File protoreflect.FileDescriptor
	// Text is the root file's source, and Imports that of the others by import path, well-known files
	// aside.
	Text    string
	Imports map[string]string
	// Types resolves the messages that an Any names.
	Types *dynamicpb.Types
}

// Compile compiles text in-process, as the file with the given import path. Imports are looked for
// among the well-known files and then in dirs, which may be nil. name is the file's name in errors.
func Compile(name, importPath, text string, dirs []fs.FS) (*Source, error) {
	return compile(name, importPath, text, func(path string) (string, bool) {
		for _, dir := range dirs {
			if content, err := fs.ReadFile(dir, path); err == nil {
				return string(content), true
			}
		}
		return "", false
	})
}

func compile(name, importPath, text string, read func(path string) (string, bool)) (*Source, error) {
	files := &sourceFiles{read: read, texts: map[string]string{}, declared: census{}}
	if err := files.add(name, importPath, text); err != nil {
		return nil, err
	}
	compiler := protocompile.Compiler{Resolver: files, SourceInfoMode: protocompile.SourceInfoStandard}
	compiled, err := compiler.Compile(context.Background(), importPath)
	if err != nil {
		return nil, explain(err, name, importPath)
	}
	delete(files.texts, importPath)
	source := &Source{Name: name, Text: text, Imports: files.texts}
	return source, source.link(compiled[0])
}

// sourceFiles finds the files of one schema, and checks each against the limits before it is compiled.
type sourceFiles struct {
	read     func(path string) (text string, found bool)
	mu       sync.Mutex
	texts    map[string]string
	declared census
}

var standardImports = protocompile.WithStandardImports(protocompile.CompositeResolver{})

func (s *sourceFiles) add(name, path, text string) error {
	s.texts[path] = text
	imports, err := s.declared.add(name, text)
	for i := 0; i < len(imports) && err == nil; i++ {
		if _, err = s.find(imports[i]); errors.As(err, new(missingImport)) {
			err = nil // the compiler says so, with the place
		}
	}
	return err
}

func (s *sourceFiles) find(path string) (protocompile.SearchResult, error) {
	if text, known := s.texts[path]; known {
		return protocompile.SearchResult{Source: strings.NewReader(text)}, nil
	}
	if found, err := standardImports.FindFileByPath(path); err == nil {
		return found, nil
	}
	if text, found := s.read(path); found {
		return protocompile.SearchResult{Source: strings.NewReader(text)}, s.add(path, path, text)
	}
	return protocompile.SearchResult{}, missingImport(path)
}

func (s *sourceFiles) FindFileByPath(path string) (protocompile.SearchResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(path)
}

// link rebuilds the descriptors with protobuf-go's own types, which are much faster to read.
func (s *Source) link(file linker.File) error {
	registry, err := protodesc.NewFiles(descriptorSet(file))
	if err == nil {
		s.File, err = registry.FindFileByPath(file.Path())
	}
	if err != nil {
		return badinput.Errorf("%s: %v; remove that declaration from a copy of the file", s.Name, err)
	}
	s.Types = dynamicpb.NewTypes(registry)
	return nil
}

type missingImport string

func (m missingImport) Error() string { return string(m) + " not found" }

func explain(err error, name, importPath string) error {
	place := name
	var positioned reporter.ErrorWithPos
	if errors.As(err, &positioned) {
		position := positioned.GetPosition()
		if position.Filename == importPath {
			position.Filename = name
		}
		place, err = position.String(), positioned.Unwrap()
	}
	var missing missingImport
	switch {
	case errors.As(err, &missing):
		return badinput.Errorf("%s: can't find the import %q; add -I DIR, where DIR is the folder that holds %s",
			place, string(missing), filepath.FromSlash(string(missing)))
	case strings.Contains(err.Error(), "edition") && strings.Contains(err.Error(), "2024"):
		return badinput.Errorf(`%s: edition 2024 isn't supported; change a copy of the file to edition = "2023"`, place)
	default:
		return badinput.Errorf("%s: %v; mend the .proto there", place, err)
	}
}

// Descriptors returns the root file and all that it imports, each after its own imports.
func (s *Source) Descriptors() *descriptorpb.FileDescriptorSet {
	set := descriptorSet(s.File)
	for _, file := range set.File {
		file.SourceCodeInfo = nil
	}
	return set
}

// Files yields the root file and all that it imports, each after its own imports.
func (s *Source) Files() iter.Seq[protoreflect.FileDescriptor] {
	return slices.Values(withImports(s.File))
}

func withImports(root protoreflect.FileDescriptor) (files []protoreflect.FileDescriptor) {
	seen := map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if seen[file.Path()] {
			return
		}
		seen[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i).FileDescriptor)
		}
		files = append(files, file)
	}
	add(root)
	return files
}

func descriptorSet(root protoreflect.FileDescriptor) *descriptorpb.FileDescriptorSet {
	set := &descriptorpb.FileDescriptorSet{}
	for _, file := range withImports(root) {
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	return set
}

// RootFile is the root file's name in a folder that whichwire writes.
const RootFile = "schema.proto"

// Folder returns the text of the root file as RootFile, and of its imports by their paths.
func (s *Source) Folder() (map[string]string, error) {
	if _, taken := s.Imports[RootFile]; taken {
		return nil, badinput.Errorf("%s imports a file named %s, which the root file would replace; rename that import", s.Name, RootFile)
	}
	files := map[string]string{RootFile: s.Text}
	maps.Copy(files, s.Imports)
	return files, nil
}

// Recompile compiles new texts for the files of Folder.
func (s *Source) Recompile(folder map[string]string) (*Source, error) {
	return compile(s.Name, RootFile, folder[RootFile], func(path string) (string, bool) {
		text, found := folder[path]
		return text, found
	})
}
