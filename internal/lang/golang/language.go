// Package golang builds the generated Go programs: the runner, and any other main on the same models.
package golang

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
)

const name = "go"

var codings = []string{"gzip", "zstd", "br"}

// Language is Go's toolchain entry.
var Language = runner.Language{
	TakesAdapters: true,
	Name:          name,
	Standard:      "encoding/json",
	Needs:         "Go",
	Formats:       format.Names(),
	Notes: []string{
		"The FlatBuffers rows are whichwire's own generated code on the official runtime, not flatc's.",
	},
	WarmUp: runner.WarmUp{Time: 20 * time.Millisecond, Calls: 3},
	Probe:  probe,
	Build:  build,
	Client: runner.Client{Library: "net/http", Undoes: codings, Uploads: true, Applies: codings, TLS: true, Dials: true, GRPC: true},
	Server: &runner.Server{
		Framework: "net/http", Build: buildServer, TLS: true, GRPC: true, Undoes: codings,
		Codings: []results.Coding{
			{Compression: "gzip", Level: 6}, {Compression: "zstd", Level: 3}, {Compression: "br", Level: 4},
			{Compression: "gzip", Level: 6, Compressor: compress.Klauspost},
		},
	},
	Protoc: protoc,
}

// environment keeps settings meant for the user's own project, or for cross-compiling, out of our builds.
// Everything else stays, so that Go's normal build cache serves us.
var environment = []string{
	"GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
}

func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", &runner.Unavailable{Reason: "go isn't on PATH", Remedy: "install Go from https://go.dev/dl"}
	}
	out, err := child.Output(ctx, dir, environment, append([]string{"go"}, args...)...)
	return strings.TrimSpace(out), err
}

func probe(ctx context.Context) (string, error) {
	version, err := goCommand(ctx, "", "env", "GOVERSION")
	return "Go " + strings.TrimPrefix(version, "go"), err
}

func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	return BuildProgram(ctx, req, Main{Name: "runner", Generate: runnerMain, Runner: true, Check: listsItsLibraries})
}

func runnerMain(*codegen.Model) (runner.Files, error) {
	return mainCalling("whichwire/runners/go/harness")
}

// mainCalling returns a package main that hands over to another package's Main.
func mainCalling(importPath string) (runner.Files, error) {
	out := codegen.NewFile("main")
	out.P("func main() { %s.Main(libraries, model.Messages) }", out.Import(importPath))
	source, err := out.Bytes()
	return runner.Files{"main.go": source}, err
}

func listsItsLibraries(ctx context.Context, program *runner.Program) error {
	_, err := program.List(ctx)
	return err
}
