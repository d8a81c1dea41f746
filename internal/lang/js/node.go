package js

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/progress"
	sources "whichwire/runners/js"
)

const (
	oldestNode = 18
	getNode    = "install Node.js 18 or later, with npm, from nodejs.org"
)

// node is the program itself, and not a version manager's shim that would slow each launch.
type node struct {
	Path, Version, Platform string
	Major                   int
}

const describeNode = `JSON.stringify({path: process.execPath, version: "Node.js " + process.versions.node,
	platform: process.platform + "-" + process.arch, major: parseInt(process.versions.node)})`

func findNode(ctx context.Context) (node, error) {
	var n node
	if _, err := exec.LookPath("node"); err != nil {
		return n, &runner.Unavailable{Reason: "node is not on PATH", Remedy: getNode}
	}
	printed, err := child.Output(ctx, "", nil, "node", "-p", describeNode)
	if err == nil {
		err = json.Unmarshal([]byte(printed), &n)
	}
	switch {
	case ctx.Err() != nil:
		return n, ctx.Err()
	case err != nil:
		return n, &runner.Unavailable{Reason: fmt.Sprintf("node doesn't run: %v", err), Remedy: getNode}
	case n.Major < oldestNode:
		return n, &runner.Unavailable{Reason: n.Version + " is too old", Remedy: getNode}
	}
	return n, nil
}

// install returns the folder that holds a library's adapter and packages, for every schema.
func (n node) install(ctx context.Context, library string, report progress.Func) (string, error) {
	source, err := fs.Sub(sources.Libraries, "libraries/"+library)
	if err != nil {
		return "", err
	}
	files := runner.Files{}
	if err := files.AddFS("", source); err != nil {
		return "", err
	}
	return runner.Cached(ctx, "js/libraries/"+library+"-"+files.Key(n.Platform), files, func(dir string) error {
		if files["package-lock.json"] == nil {
			return nil
		}
		if _, err := exec.LookPath("npm"); err != nil {
			return &runner.Unavailable{Reason: "npm is not on PATH", Remedy: getNode}
		}
		report.Start("Installing " + library + " with npm")
		// The native parts come ready-built as optional packages, so no install script has to run.
		_, err := child.Output(ctx, dir, nil, "npm", "ci", "--ignore-scripts", "--include=optional", "--prefer-offline",
			"--fetch-retries=0", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error")
		if err == nil {
			// A library that can't load here would otherwise take the whole listing down with it.
			_, err = child.Output(ctx, dir, nil, n.Path, "adapter.js")
		}
		if err != nil {
			return &runner.Unavailable{
				Reason: fmt.Sprintf("it didn't install: %v", err),
				Remedy: "check that npm can reach its registry (npm ping), and run this again",
			}
		}
		return nil
	})
}
