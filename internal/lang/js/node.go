package js

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"path"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/progress"
)

const (
	oldestNode = 18
	getNode    = "install Node.js 18 or later, with npm, from nodejs.org"
)

// Node is the program itself, and not a version manager's shim that would slow each launch.
type Node struct {
	Path, Version, Platform string
	Major                   int
}

const describeNode = `JSON.stringify({path: process.execPath, version: "Node.js " + process.versions.node,
	platform: process.platform + "-" + process.arch, major: parseInt(process.versions.node)})`

// FindNode returns the node on PATH, or a *runner.Unavailable.
func FindNode(ctx context.Context) (Node, error) {
	var n Node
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

// Install copies the folder of a module into the cache with the packages of its lock file, for every
// schema. It returns the copy.
func (n Node) Install(ctx context.Context, sources fs.FS, module string, report progress.Func) (string, error) {
	name := path.Base(path.Dir(module))
	source, err := fs.Sub(sources, path.Dir(module))
	if err != nil {
		return "", err
	}
	files := runner.Files{}
	if err := files.AddFS("", source); err != nil {
		return "", err
	}
	return runner.Cached(ctx, "js/libraries/"+name+"-"+files.Key(n.Platform), files, func(dir string) error {
		if files["package-lock.json"] == nil {
			return nil
		}
		if _, err := exec.LookPath("npm"); err != nil {
			return &runner.Unavailable{Reason: "npm is not on PATH", Remedy: getNode}
		}
		report.Start("Installing " + name + " with npm")
		// The native parts come ready-built as optional packages, so no install script has to run.
		_, err := child.Output(ctx, dir, nil, "npm", "ci", "--ignore-scripts", "--include=optional", "--prefer-offline",
			"--fetch-retries=0", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error")
		if err == nil {
			// A library that can't load here would otherwise take the whole listing down with it.
			_, err = child.Output(ctx, dir, nil, n.Path, path.Base(module))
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
