// Package dotnet builds the .NET runner with the SDK on PATH.
package dotnet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/lang/dotnet/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	sources "whichwire/runners/dotnet"
)

// Language is the toolchain entry for .NET.
var Language = runner.Language{
	TakesAdapters: true,
	Name:          "dotnet",
	Standard:      "System.Text.Json",
	Needs:         "the .NET 10 SDK; NuGet for Protobuf; ASP.NET Core for CBOR",
	Formats:       []string{format.JSON, format.Protobuf, format.CBOR},
	Notes: []string{
		"The CBOR rows are whichwire's own generated code on System.Formats.Cbor, which has no serializer.",
	},
	// The runtime starts to count calls 100 ms after it last met new code. A method is then compiled
	// again with probes after 30 calls, and at the top tier after 30 more, each time on a background
	// thread. The probed code is slow and level, so times alone would pass for settled too early.
	WarmUp: runner.WarmUp{Time: 1500 * time.Millisecond, Calls: 200},
	Probe:  probe,
	Build:  build,
	Client: runner.Client{
		Library: "HttpClient", Undoes: codings, Uploads: true, Applies: codings, TLS: true, Dials: true,
		Caveats: map[string]runner.Caveat{cborLibrary: {
			Text:         cborLibrary + " is code that whichwire generates for System.Formats.Cbor, which has no serializer; your team would keep such code, or use another CBOR library.",
			EncodeFactor: 1, DecodeFactor: 1,
		}},
	},
	Server: &server,
	Protoc: runner.Protoc{Name: "csharp", Builtin: true, Needs: "protoc on PATH, and the Google.Protobuf package"},
}

var codings = []string{"gzip", "br"}

const (
	oldestSDK   = 10
	remedy      = "install the .NET 10 SDK: dotnet.microsoft.com/download, or conda install -c conda-forge dotnet=10"
	cborLibrary = "whichwire-cbor"
)

// quietCLI keeps the SDK from reporting home, looking for updates and installing a certificate.
var quietCLI = []string{
	"DOTNET_CLI_TELEMETRY_OPTOUT=1",
	"DOTNET_NOLOGO=1",
	"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true",
	"DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true",
	"DOTNET_GENERATE_ASPNET_CERTIFICATE=false",
}

// sdk is the newest .NET SDK that is installed.
type sdk struct {
	version string
	// web is true where ASP.NET Core is installed beside it. Some distributions package that apart.
	web bool
}

var errNoWeb = &runner.Unavailable{Reason: "the .NET SDK on PATH came without ASP.NET Core", Remedy: remedy}

func probe(ctx context.Context) (string, error) {
	found, err := findSDK(ctx)
	return found.version, err
}

func findSDK(ctx context.Context) (sdk, error) {
	if _, err := exec.LookPath("dotnet"); err != nil {
		return sdk{}, &runner.Unavailable{Reason: "dotnet is not on PATH", Remedy: remedy}
	}
	// Unlike --version, this ignores a global.json in the current folder, as our builds do.
	printed, err := child.Output(ctx, "", quietCLI, "dotnet", "--list-sdks")
	if ctx.Err() != nil {
		return sdk{}, ctx.Err()
	}
	if err != nil {
		return sdk{}, &runner.Unavailable{Reason: err.Error(), Remedy: remedy}
	}
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	newest, folder, _ := strings.Cut(lines[len(lines)-1], " ")
	major, _, _ := strings.Cut(newest, ".")
	if number, _ := strconv.Atoi(major); number < oldestSDK {
		return sdk{}, &runner.Unavailable{Reason: fmt.Sprintf("dotnet has no SDK of version %d or later", oldestSDK), Remedy: remedy}
	}
	root := os.DirFS(filepath.Dir(strings.Trim(folder, "[]")))
	references, _ := fs.Glob(root, "packs/Microsoft.AspNetCore.App.Ref/"+major+".*")
	runtimes, _ := fs.Glob(root, "shared/Microsoft.AspNetCore.App/"+major+".*")
	return sdk{".NET SDK " + newest, len(references) > 0 && len(runtimes) > 0}, nil
}

// build makes one assembly, which is both the runner and the server.
func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	sdk, err := findSDK(ctx)
	if err != nil {
		return nil, err
	}
	files, web := codegen.Generate(req.Workload)
	if err := errors.Join(files.AddFS("", sources.Sources), web.AddFS("", sources.WebSources)); err != nil {
		return nil, err
	}
	if sdk.web {
		maps.Copy(files, web)
	}
	// A runner that is killed would leave its diagnostic sockets in the temporary folder.
	program := &runner.Program{Env: []string{"DOTNET_EnableDiagnostics=0"}}
	if program.Source, err = compileWithProtobuf(ctx, req, sdk, files); err != nil && ctx.Err() == nil {
		program.LeaveOut("dotnet Google.Protobuf", err)
		program.Source, err = compileRunner(ctx, req, sdk, files)
	}
	if err != nil {
		return nil, err
	}
	assembly := filepath.Join(program.Source, "out", "Whichwire.Runner.dll")
	program.Command = []string{"dotnet", assembly}
	if !sdk.web {
		program.LeaveOut("dotnet "+cborLibrary, errNoWeb)
	}
	for _, adapter := range req.Adapters {
		if err := addOwnLibrary(ctx, req, program, assembly, adapter); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			program.Failed = append(program.Failed, results.Failed{What: "dotnet " + adapter.Name, Reason: err.Error()})
		}
	}
	return program, nil
}

func compileRunner(ctx context.Context, req runner.Request, sdk sdk, files runner.Files) (dir string, err error) {
	return runner.Cached(ctx, "dotnet/"+files.Key(sdk.version), files, func(dir string) error {
		req.Progress.Start("Compiling the .NET runner")
		return Compile(ctx, dir)
	})
}

// restoreError matches the errors of NuGet itself, such as a feed that can't be reached.
var restoreError = regexp.MustCompile(`error NU\d+: [^\[]*`)

func compileWithProtobuf(ctx context.Context, req runner.Request, sdk sdk, others runner.Files) (dir string, err error) {
	files, err := codegen.Protobuf(req.Workload)
	if err != nil {
		return "", err
	}
	maps.Copy(files, others)
	if err := files.AddFS("", sources.ProtobufSources); err != nil {
		return "", err
	}
	dir, err = compileRunner(ctx, req, sdk, files)
	if err != nil && restoreError.MatchString(err.Error()) {
		return "", &runner.Unavailable{
			Reason: "NuGet couldn't install Google.Protobuf: " + strings.TrimSpace(restoreError.FindString(err.Error())),
			Remedy: "check the network, and the feeds that `dotnet nuget list source` shows, then run again",
		}
	}
	return dir, err
}

// Compile builds the one project in dir for release, into dir/out. It leaves no server running, and
// writes nothing into the folders of the projects that this one refers to.
func Compile(ctx context.Context, dir string) error {
	// These stop MSBuild's search for settings in the folders above.
	stops := runner.Files{"global.json": []byte("{}")}
	for _, name := range []string{"Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"} {
		stops[name] = []byte("<Project />")
	}
	if err := stops.Write(dir); err != nil {
		return err
	}
	cache, err := runner.CacheDir()
	if err != nil {
		return err
	}
	scratch := filepath.Join(dir, "obj")
	defer func() { _ = os.RemoveAll(scratch) }()
	// The compiler doesn't run for long enough to gain from being profiled.
	env := append(slices.Clone(quietCLI), "NUGET_PACKAGES="+filepath.Join(cache, "dotnet", "packages"), "DOTNET_TieredPGO=0")
	printed, err := child.Output(ctx, dir, env, "dotnet", "build", "--configuration", "Release", "--output", "out",
		"--artifacts-path", scratch, "--disable-build-servers", "-maxCpuCount:1", "-verbosity:quiet", "-clp:ErrorsOnly;NoSummary")
	if first, _, _ := strings.Cut(strings.TrimSpace(printed), "\n"); err != nil && strings.Contains(first, "error") {
		return errors.New("didn't build: " + strings.TrimSpace(first))
	}
	return err
}
