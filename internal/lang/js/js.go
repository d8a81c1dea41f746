// Package js builds the JavaScript runner and server, which run on Node.js.
package js

import (
	"context"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/format"
	"whichwire/internal/lang/js/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	sources "whichwire/runners/js"
)

// Language is the toolchain entry.
var Language = runner.Language{
	Name:     "js",
	Standard: "JSON",
	Needs:    "Node.js 18 or later and npm; flatc for FlatBuffers",
	Formats:  []string{format.JSON, format.Protobuf, format.FlatBuffers, format.CBOR, format.MessagePack},
	// V8 optimises a function, on another thread, once it has run enough bytecode. That takes about the
	// same time for many small messages as for a few large ones.
	WarmUp: runner.WarmUp{Time: 300 * time.Millisecond, Calls: 30},
	Probe: func(ctx context.Context) (string, error) {
		n, err := FindNode(ctx)
		return n.Version, err
	},
	Build: build,
	// zstd came only with Node.js 22.15.
	Client: runner.Client{Library: "node:http", Undoes: []string{"gzip", "br"}, Uploads: true, Applies: []string{"gzip", "br"}, TLS: true},
	Server: &express,
	Protoc: runner.Protoc{Name: "es", Needs: "npm install @bufbuild/protobuf @bufbuild/protoc-gen-es, and run buf through npx"},
}

// manifest is build.json, which runners/js/library.js reads.
type manifest struct {
	Folders  map[string]string `json:"folders"`
	HasBytes bool              `json:"hasBytes"`
}

func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	n, err := FindNode(ctx)
	if err != nil {
		return nil, err
	}
	program := &runner.Program{}
	files, err := n.Sources(ctx, req, "js", program)
	if err != nil {
		return nil, err
	}
	if program.Source, err = runner.Cached(ctx, "js/"+files.Key(), files, nil); err != nil {
		return nil, err
	}
	program.Command = []string{n.Path, filepath.Join(program.Source, "runner.js")}
	return program, nil
}

// Sources installs the libraries, and returns the harness with the generated model. It notes in program,
// under the language's name, each library that it leaves out.
func (n Node) Sources(ctx context.Context, req runner.Request, language string, program *runner.Program) (runner.Files, error) {
	files, err := codegen.Generate(req.Workload)
	if err != nil {
		return nil, err
	}
	if err := files.AddFS("", sources.Harness); err != nil {
		return nil, err
	}
	libraries, err := fs.ReadDir(sources.Packages, "libraries")
	if err != nil {
		return nil, err
	}
	program.LeaveOutAdapters(req.Adapters)
	built := manifest{Folders: map[string]string{}, HasBytes: hasBytes(req.Workload.Schema)}
	for _, library := range libraries {
		var folder string
		name := library.Name()
		if name == "flatbuffers" {
			folder, err = n.addFlatBuffers(ctx, req, files)
		} else {
			folder, err = n.Install(ctx, sources.Packages, adapterOf(name), req.Progress)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			program.LeaveOut(language+" "+name, err)
		default:
			built.Folders[name] = folder
		}
	}
	files["build.json"], err = json.MarshalIndent(built, "", "  ")
	return files, err
}

func adapterOf(library string) string { return "libraries/" + library + "/adapter.js" }

func hasBytes(s *schema.Schema) bool {
	return slices.ContainsFunc(s.Messages, func(m *schema.Message) bool {
		return slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return f.Kind == protoreflect.BytesKind })
	})
}
