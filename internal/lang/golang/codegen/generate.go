// Package codegen generates the Go packages that runners/go/codec describes, for one workload.
package codegen

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/runner"
)

// Generate returns the generated packages, each in a folder of its name.
func (m *Model) Generate() (runner.Files, error) {
	files, types, err := m.runProtocPlugins()
	if err != nil {
		return nil, err
	}
	trees, err := m.treeFile()
	if err != nil {
		return nil, err
	}
	for _, file := range []*File{m.plainFile(), m.protoFile(types), trees, m.flatFile(), m.modelFile()} {
		if files[file.pkg+"/"+file.pkg+".go"], err = file.Bytes(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Relocate returns the files with their imports of Root changed to root. It leaves alone whatever
// doesn't parse, for the compiler to explain.
func Relocate(files runner.Files, root string) runner.Files {
	moved := runner.Files{}
	for name, source := range files {
		moved[name] = source
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			continue
		}
		for _, spec := range slices.Backward(parsed.Imports) {
			if rest, ok := strings.CutPrefix(spec.Path.Value, `"`+Root+"/"); ok {
				start, end := spec.Path.Pos()-parsed.FileStart, spec.Path.End()-parsed.FileStart
				literal := strconv.Quote(root + "/" + strings.TrimSuffix(rest, `"`))
				moved[name] = slices.Concat(moved[name][:start], []byte(literal), moved[name][end:])
			}
		}
	}
	return moved
}
