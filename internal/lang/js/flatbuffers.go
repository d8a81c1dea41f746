package js

import (
	"context"
	"os"
	"path/filepath"

	"whichwire/internal/lang/generating/flatc"
	"whichwire/internal/lang/js/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	sources "whichwire/runners/js"
)

// addFlatBuffers installs the library, and adds flatc's output to files. That output is TypeScript, with
// a file per table, so esbuild makes one JavaScript module of it.
func (n Node) addFlatBuffers(ctx context.Context, req runner.Request, files runner.Files) (folder string, err error) {
	compiler, err := flatc.Find(ctx)
	if err != nil {
		return "", err
	}
	if folder, err = n.Install(ctx, sources.Packages, adapterOf("flatbuffers"), req.Progress); err != nil {
		return "", err
	}
	fbs := req.Workload.Schema.FBS(req.Workload.Root)
	key := runner.Files{}.Key(fbs, compiler.Version, folder)
	dir, err := runner.Cached(ctx, "js/flatc/"+key, nil, func(dir string) error {
		if err := compiler.Generate(ctx, dir, fbs, "--ts"); err != nil {
			return err
		}
		packages := filepath.Join(folder, "node_modules")
		_, err := child.Output(ctx, dir, nil, n.Path, filepath.Join(packages, "esbuild", "bin", "esbuild"),
			"model.ts", "--bundle", "--format=esm", "--target=es2022", "--tsconfig-raw={}", "--outfile=flatc.js",
			"--alias:flatbuffers="+filepath.Join(packages, "flatbuffers"), "--log-level=error")
		return err
	})
	if err != nil {
		return "", err
	}
	files[codegen.FlatcModule], err = os.ReadFile(filepath.Join(dir, "flatc.js"))
	return folder, err
}
