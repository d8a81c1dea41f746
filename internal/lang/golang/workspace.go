package golang

import (
	"context"
	"maps"
	"path"
	"strings"

	"whichwire"
	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
)

// workspace is a copy of this module in the cache, with one schema's generated packages in it. Go keys
// its build cache on a package's folder, so all schemas share one copy, and only their own code is new.
type workspace struct {
	// name is the module's folder as runner.Cached knows it, and dir the same on disk.
	name, dir string
	// schema is the generated packages' folder within the module, and schemaDir the same on disk.
	schema, schemaDir string
	// toolchain is what else decides a binary.
	toolchain string
	flags     []string
}

func openWorkspace(ctx context.Context, model *codegen.Model) (*workspace, error) {
	sources := runner.Files{}
	if err := sources.AddFS("", whichwire.Sources); err != nil {
		return nil, err
	}
	maps.DeleteFunc(sources, func(name string, _ []byte) bool { return strings.HasSuffix(name, "_test.go") })
	w := &workspace{name: path.Join(name, sources.Key())}
	var err error
	if w.dir, err = runner.Cached(ctx, w.name, sources, nil); err != nil {
		return nil, err
	}
	if w.toolchain, err = goCommand(ctx, w.dir, "env", "GOVERSION", "GOEXPERIMENT", "GOAMD64", "GOARM64", "CGO_ENABLED"); err != nil {
		return nil, err
	}
	generated, err := model.Generate()
	if err != nil {
		return nil, err
	}
	w.schema = path.Join("schemas", generated.Key())
	w.flags = w.buildFlags(model.Workload.Schema)
	w.schemaDir, err = runner.Cached(ctx, path.Join(w.name, w.schema), w.relocate(generated), nil)
	return w, err
}

// mostInlinedFields is the size of schema past which the FlatBuffers accessors are called, not inlined.
// Inlining them into thousands of fields takes longer than all of protoc-gen-go's code does.
const mostInlinedFields = 2000

// buildFlags leaves out debug information, which is a good part of the time to compile and link, and
// which stack traces don't need. No flag reaches a library, so none is compiled again.
func (w *workspace) buildFlags(s *schema.Schema) []string {
	flags := []string{"-ldflags=-s -w", "-gcflags=" + w.importPath("...") + "=-dwarf=false"}
	fields := 0
	for _, m := range s.Messages {
		fields += len(m.Fields)
	}
	if fields > mostInlinedFields {
		flags = append(flags, "-gcflags="+w.importPath("flatmodel")+"=-dwarf=false -l")
	}
	return flags
}

func (w *workspace) importPath(folder string) string { return path.Join("whichwire", w.schema, folder) }

func (w *workspace) relocate(files runner.Files) runner.Files {
	return codegen.Relocate(files, w.importPath(""))
}

// add writes files into a folder beside the generated packages, once, and returns its path on disk.
func (w *workspace) add(ctx context.Context, folder string, files runner.Files, build func(dir string) error) (string, error) {
	return runner.Cached(ctx, path.Join(w.name, w.schema, folder), w.relocate(files), build)
}
