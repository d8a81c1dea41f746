// Package swift builds the Swift runner and server with the swift on PATH, and exports the generated
// models as a package.
package swift

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
)

// Language is Swift's toolchain entry.
var Language = runner.Language{
	TakesAdapters: true,
	Name:          "swift",
	Standard:      "Codable",
	Needs:         "Swift 6 or later",
	Formats:       []string{format.JSON, format.Protobuf},
	Notes: []string{
		"The Protobuf rows are whichwire's own generated code, not SwiftProtobuf, which is slower.",
		"The client undoes whichever compressions this system's URLSession has.",
	},
	WarmUp: runner.WarmUp{Time: 20 * time.Millisecond, Calls: 3},
	Probe:  probe,
	Build: func(ctx context.Context, req runner.Request) (*runner.Program, error) {
		return build(ctx, req, runnerProduct)
	},
	Client: runner.Client{
		Library: "URLSession",
		// Apple's URLSession has only lately learnt zstd, and Foundation has nothing that writes gzip.
		Undoes: []string{"gzip", "br"}, Uploads: true, TLS: true,
		// The factors were measured against SwiftProtobuf 1.31.0, on 100 tasks.
		Caveats: map[string]runner.Caveat{"whichwire-protobuf": {
			Text:         "whichwire-protobuf is our own Swift code. SwiftProtobuf, which apps ship, took 2.7 times as long to decode and 1.4 times as long to encode.",
			EncodeFactor: 1.4, DecodeFactor: 2.7,
		}},
	},
	Server: &runner.Server{
		Framework: "libmicrohttpd",
		Needs:     "libmicrohttpd, zlib and pkg-config",
		Codings:   []results.Coding{{Compression: "gzip", Level: 6}},
		Undoes:    []string{"gzip"},
		TLS:       true,
		Build:     buildServer,
	},
	Export: export,
	Protoc: runner.Protoc{Name: "swift", Needs: "brew install swift-protobuf"},
}

const installRemedy = "install Swift 6 from swift.org/install, or Xcode on a Mac"

var (
	versionPattern = regexp.MustCompile(`Swift version ((\d+)\.\S+)`)
	// versions remembers the answer of each swift, which takes most of a second to give it.
	versions sync.Map
)

func probe(ctx context.Context) (string, error) {
	path, err := exec.LookPath("swift")
	if err != nil {
		return "", &runner.Unavailable{Reason: "swift isn't on PATH", Remedy: installRemedy}
	}
	if version, known := versions.Load(path); known {
		return version.(string), nil
	}
	printed, err := child.Output(ctx, "", nil, path, "--version")
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	match := versionPattern.FindStringSubmatch(printed)
	switch {
	case err != nil:
		return "", &runner.Unavailable{Reason: fmt.Sprintf("swift doesn't run (%v)", err), Remedy: installRemedy}
	case match == nil:
		return "", &runner.Unavailable{Reason: path + " isn't the Swift compiler", Remedy: installRemedy}
	}
	if major, _ := strconv.Atoi(match[2]); major < 6 {
		return "", &runner.Unavailable{Reason: "Swift " + match[1] + " is older than 6.0", Remedy: installRemedy}
	}
	versions.Store(path, match[1])
	return match[1], nil
}

func buildServer(ctx context.Context, req runner.Request, options runner.ServerOptions) (*runner.Program, error) {
	if options.Router != "" {
		return nil, &runner.Unavailable{Reason: "the swift server has no router " + options.Router, Remedy: "leave --router out, or use --server go"}
	}
	return build(ctx, req, serverProduct)
}
