package locust

import (
	"context"
	"path/filepath"
	"strings"

	"whichwire/engines"
	"whichwire/internal/lang/python"
	"whichwire/internal/runner"
	"whichwire/internal/sys/progress"
)

// requirements starts with Locust itself.
func requirements() []string {
	text, _ := engines.LocustRun.ReadFile("locust/requirements.txt") // embedded
	return strings.Fields(string(text))
}

// Version is the version of Locust that the master runs.
func Version() string { return strings.TrimPrefix(requirements()[0], "locust==") }

// Installation is Locust and our scripts for it, in the cache.
type Installation struct {
	python.Tool
	scripts string
}

// Install finds the installation, or makes it. A *runner.Unavailable says what is missing.
func Install(ctx context.Context, report progress.Func) (Installation, error) {
	tool, err := python.InstallTool(ctx, requirements(), report)
	if err != nil {
		return Installation{}, err
	}
	files := runner.Files{}
	if err := files.AddFS("", engines.LocustRun); err != nil {
		return Installation{}, err
	}
	dir, err := runner.Cached(ctx, "locust/"+files.Key(), files, nil)
	return Installation{tool, filepath.Join(dir, "locust")}, err
}

// Locust returns the argv that stands for the `locust` command.
func (i Installation) Locust(args ...string) []string { return i.Module("locust", args...) }
