// Package flatc runs the FlatBuffers compiler, for the languages that use its own output.
package flatc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
)

// Pinned is the release whose runtime libraries the runners install.
const Pinned = "25.2.10"

// Remedy says how to get the pinned compiler.
const Remedy = "put flatc " + Pinned + " on PATH: conda install -c conda-forge flatbuffers=" + Pinned +
	", or download it from github.com/google/flatbuffers/releases"

// SchemaFile is the name under which Generate leaves the schema. flatc names some output after it.
const SchemaFile = "model.fbs"

// Compiler is a flatc that runs.
type Compiler struct {
	Path string
	// Version is such as "25.2.10". It belongs in the key of any build that holds flatc's output.
	Version string
}

// Find looks for flatc on PATH. Where there is none that runs, the error is a *runner.Unavailable.
func Find(ctx context.Context) (*Compiler, error) {
	path, err := exec.LookPath("flatc")
	if err != nil {
		return nil, &runner.Unavailable{Reason: "flatc is not on PATH", Remedy: Remedy}
	}
	printed, err := child.Output(ctx, "", nil, path, "--version")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, &runner.Unavailable{Reason: fmt.Sprintf("%s doesn't run: %v", path, err), Remedy: Remedy}
	}
	version := strings.TrimSpace(strings.TrimPrefix(printed, "flatc version"))
	return &Compiler{Path: path, Version: version}, nil
}

// RequirePinned returns a *runner.Unavailable unless this is the pinned release, for generated code
// that works only with the runtime of its own version.
func (c *Compiler) RequirePinned() error {
	if c.Version == Pinned {
		return nil
	}
	return &runner.Unavailable{
		Reason: fmt.Sprintf("flatc is version %s, and the runtime library is %s", c.Version, Pinned),
		Remedy: Remedy,
	}
}

// Generate writes the schema text fbs into dir, which it creates, and compiles it there with flags
// such as "--java". The output lands in dir too.
func (c *Compiler) Generate(ctx context.Context, dir, fbs string, flags ...string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, SchemaFile), []byte(fbs), 0o644); err != nil {
		return err
	}
	argv := append([]string{c.Path, "--no-warnings"}, flags...)
	_, err := child.Output(ctx, dir, nil, append(argv, SchemaFile)...)
	return err
}
