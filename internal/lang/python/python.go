// Package python builds the Python runner and server.
package python

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/lang/generating/flatc"
	"whichwire/internal/lang/python/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	sources "whichwire/runners/python"
)

// Language is the toolchain entry.
var Language = runner.Language{
	Name:     "python",
	Standard: "json",
	Needs:    "CPython 3.10 or later with pip or venv; flatc for FlatBuffers",
	Formats:  []string{format.JSON, format.Protobuf, format.FlatBuffers, format.CBOR, format.MessagePack},
	// CPython specialises bytecode within a few calls.
	WarmUp: runner.WarmUp{Time: 30 * time.Millisecond, Calls: 10},
	Probe: func(ctx context.Context) (string, error) {
		py, err := findInterpreter(ctx)
		return py.Version, err
	},
	Build: build,
	// zstd came only with Python 3.14.
	Client: runner.Client{Library: "http.client", Undoes: []string{"gzip"}, Uploads: true, Applies: []string{"gzip"}, TLS: true},
	Server: &fastAPI,
	Protoc: runner.Protoc{Name: "python", Builtin: true, Needs: "protoc on PATH, and pip install protobuf"},
}

// requires finds the line of an adapter that pins its package. The standard library's has none.
var requires = regexp.MustCompile(`(?m)^REQUIRES = "(.+==.+)"`)

// installed is a library's entry in build.json, which runners/python/library.py reads.
type installed struct {
	Folder  string `json:"folder"`
	Version string `json:"version"`
}

func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	return buildScript(ctx, req, "runner.py", nil)
}

// buildScript makes a program of one of the sources, with further files beside it.
func buildScript(ctx context.Context, req runner.Request, script string, further runner.Files) (*runner.Program, error) {
	py, err := findInterpreter(ctx)
	if err != nil {
		return nil, err
	}
	files, err := codegen.Generate(req.Workload)
	if err != nil {
		return nil, err
	}
	if err := files.AddFS("", sources.Sources); err != nil {
		return nil, err
	}
	maps.Copy(files, further)
	adapters, err := fs.Glob(sources.Sources, "adapters/*.py")
	if err != nil {
		return nil, err
	}

	program := &runner.Program{Env: []string{"PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=upb"}}
	program.LeaveOutAdapters(req.Adapters)
	libraries := map[string]installed{}
	for _, adapter := range adapters {
		name := strings.ReplaceAll(strings.TrimSuffix(path.Base(adapter), ".py"), "_", "-")
		var library installed
		var err error
		if name == "flatbuffers" {
			err = addFlatcOutput(ctx, req.Workload.Schema.FBS(req.Workload.Root), files)
		}
		if pin := requires.FindSubmatch(files[adapter]); pin != nil && err == nil {
			library, err = py.install(ctx, string(pin[1]), req.Progress)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			program.LeaveOut("python "+name, err)
		default:
			libraries[name] = library
		}
	}
	if files["build.json"], err = json.MarshalIndent(libraries, "", "  "); err != nil {
		return nil, err
	}
	if program.Source, err = runner.Cached(ctx, "python/"+files.Key(), files, nil); err != nil {
		return nil, err
	}
	// -E and -S keep the user's own packages from standing in for the pinned ones.
	program.Command = []string{py.Path, "-E", "-S", filepath.Join(program.Source, script)}
	return program, nil
}

func addFlatcOutput(ctx context.Context, fbs string, files runner.Files) error {
	compiler, err := flatc.Find(ctx)
	if err != nil {
		return err
	}
	dir, err := runner.Cached(ctx, "python/flatc/"+runner.Files{}.Key(fbs, compiler.Version), nil, func(dir string) error {
		return compiler.Generate(ctx, dir, fbs, "--python")
	})
	if err != nil {
		return err
	}
	return files.AddFS(schema.Package, os.DirFS(filepath.Join(dir, schema.Package)))
}
