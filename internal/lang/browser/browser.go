// Package browser builds the runner that runs the JavaScript libraries in Chromium.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/js"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	sources "whichwire/runners/browser"
)

const name = "browser"

// Language is the toolchain entry.
var Language = runner.Language{
	Name:     name,
	Protoc:   js.Language.Protoc,
	Standard: js.Language.Standard,
	Needs:    "Chromium or Chrome, on PATH or in " + setting + "; " + js.Language.Needs,
	Formats:  js.Language.Formats,
	Notes: []string{
		"It runs the JavaScript libraries, and reports what each adds to a page. An upload can only be gzipped.",
	},
	// As for Node.js, with time for the rest of Chromium to finish starting.
	WarmUp: runner.WarmUp{Time: 400 * time.Millisecond, Calls: 30},
	Probe: func(ctx context.Context) (string, error) {
		chromium, err := findChromium()
		if err != nil {
			return "", err
		}
		n, err := js.FindNode(ctx)
		return chromium + ", driven by " + n.Version, err
	},
	Build:  build,
	Client: runner.Client{Library: "fetch", Undoes: []string{"gzip", "br", "zstd"}, Uploads: true, Applies: []string{"gzip"}, TLS: true, Throttles: true},
}

func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	chromium, err := findChromium()
	if err != nil {
		return nil, err
	}
	n, err := js.FindNode(ctx)
	if err != nil {
		return nil, err
	}
	bundler, err := n.Install(ctx, sources.Bundler, "bundler/bundle.js", req.Progress)
	if err != nil {
		return nil, err
	}
	program := &runner.Program{Env: []string{setting + "=" + chromium}}
	shared, err := n.Sources(ctx, req, name, program)
	if err != nil {
		return nil, err
	}
	files := runner.Files{}
	for path, content := range shared {
		files["js/"+path] = content
	}
	if err := files.AddFS(name, sources.Harness); err != nil {
		return nil, err
	}
	program.Source, err = runner.Cached(ctx, name+"/"+files.Key(bundler), files, func(dir string) error {
		req.Progress.Start("Bundling the libraries for the browser")
		_, err := child.Output(ctx, dir, nil, n.Path, filepath.Join(bundler, "bundle.js"), dir)
		return err
	})
	if err != nil {
		return nil, err
	}
	program.Command = []string{n.Path, filepath.Join(program.Source, name, "runner.js")}
	return program, weigh(program)
}

// weigh fills in what each library adds to a page, or why it couldn't be bundled.
func weigh(program *runner.Program) error {
	dist := filepath.Join(program.Source, "dist")
	text, err := os.ReadFile(filepath.Join(dist, "bundles.json"))
	if err != nil {
		return err
	}
	var bundles map[string]struct{ Format, Failure string }
	if err := json.Unmarshal(text, &bundles); err != nil {
		return err
	}
	gzip, _ := compress.Named("gzip")
	for _, library := range slices.Sorted(maps.Keys(bundles)) {
		row := results.Bundle{Language: name, Library: library, Format: bundles[library].Format}
		switch {
		case bundles[library].Failure != "":
			program.LeaveOut(name+" "+library, errors.New(bundles[library].Failure))
			continue
		case row.Format != format.JSON: // which every browser has already
			script, err := os.ReadFile(filepath.Join(dist, library+".js"))
			if err != nil {
				return err
			}
			compressed, err := gzip.Compress(nil, script)
			if err != nil {
				return err
			}
			row.Bytes, row.GzipBytes = len(script), len(compressed)
		}
		program.Bundles = append(program.Bundles, row)
	}
	return nil
}
