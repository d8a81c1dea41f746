// Package runner is the host's side of the runner protocol: what a language must provide, the build
// cache, and the conversation with a running program. docs/runner-protocol.md is the contract.
package runner

import (
	"context"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/progress"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Protocol is the version of the runner protocol that the host speaks.
const Protocol = 1

// Language is one runtime's toolchain entry.
type Language struct {
	Name string
	// Standard names its standard JSON library, the default baseline.
	Standard string
	// Needs names its toolchain, and Formats those of its built-in libraries.
	Needs   string
	Formats []string
	// Notes are what to know before reading its figures, such as which rows are our own code.
	Notes []string
	// TakesAdapters is true where Build compiles in Request.Adapters.
	TakesAdapters bool
	// WarmUp is the least that a launch runs before its times may count as settled.
	WarmUp WarmUp
	// Probe returns the toolchain's version, or an *Unavailable.
	Probe func(ctx context.Context) (string, error)
	// Build generates and compiles a runner. It returns an *Unavailable where a tool or an install
	// that the whole language needs is missing.
	Build func(ctx context.Context, req Request) (*Program, error)
	// Client is what the runner's fetch command can do.
	Client Client
	// Server is nil where the language has none.
	Server *Server
	// Protoc is the official generator of the Protobuf code that users keep.
	Protoc Protoc
	// Export writes the generated models for `schema --lang`, under names that start with the user's
	// package, if they gave one. It may be nil.
	Export func(w *workload.Workload, pkg, dir string) error
}

// Protoc is a generator that buf can run.
type Protoc struct {
	// Name follows protoc-gen- in a plugin's name, unless the generator is Builtin to protoc.
	Name    string
	Builtin bool
	// Needs says how to install it.
	Needs string
	// Options may be nil.
	Options func(source *schema.Source) []string
}

// WarmUp is met when Time has passed and either Calls were made or ten times Time has passed.
type WarmUp struct {
	Time  time.Duration
	Calls int
	// EndsAtRest lets it end before Time, once the JIT and the heap are at rest. That suits only a JIT that
	// never pauses for long: .NET's can leave code in its first tier for 400 ms.
	EndsAtRest bool
}

// SlowWarmUp marks a runtime with a JIT compiler, in which each new process is costly.
const SlowWarmUp = 250 * time.Millisecond

// Request is what to build a program for.
type Request struct {
	Workload *workload.Workload
	// Adapters are the user's own libraries for this language.
	Adapters []Adapter
	// Light lets a build leave out a library that is slow to compile, or that slows the others, unless it is Wanted.
	Light    bool
	Wanted   []string
	Progress progress.Func
}

// Program is a built runner or server.
type Program struct {
	// Command starts it. The protocol's arguments follow.
	Command []string
	// ByLibrary holds the commands that take Command's place for some libraries.
	ByLibrary map[string][]string
	// Fetcher, where set, builds and returns the command that takes their place for fetch.
	Fetcher func(ctx context.Context, library string) ([]string, error)
	// Dir is where it runs. Empty leaves it in the host's folder.
	Dir string
	// Env is added to the host's environment.
	Env []string
	// Source is the folder where the user can read the generated code.
	Source string
	// Bundles are what each library adds to a web page, for a language that runs in one.
	Bundles []results.Bundle
	// Skipped and Failed name the libraries that the build had to leave out.
	Skipped []results.Skipped
	Failed  []results.Failed
}

// Unavailable says that a toolchain or a package isn't there. It becomes a skipped row.
type Unavailable struct {
	Reason string
	Remedy string
}

func (u *Unavailable) Error() string { return u.Reason + "; " + u.Remedy }

// Listing is a runner's answer to `list`.
type Listing struct {
	Protocol int    `json:"protocol"`
	Runtime  string `json:"runtime"`
	// Fetch is true when the runner has the fetch command.
	Fetch bool `json:"fetch"`
	// Switches is true when one launch of the time command can change its operation.
	Switches  bool      `json:"switches"`
	Libraries []Library `json:"libraries"`
}

// Library is one row of a Listing, or of a server's ready line.
type Library = contract.Library
