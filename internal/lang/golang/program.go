package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

// Main describes a program on a workload's generated packages.
type Main struct {
	// Name is that of the binary.
	Name string
	// Generate returns the files of package main. BuildProgram adds one that declares
	// `var libraries []codec.Library`. Imports of codegen.Root lead to the generated packages, and other
	// packages of this module must be in whichwire.Sources.
	Generate func(model *codegen.Model) (runner.Files, error)
	// Flags are further arguments of go build.
	Flags []string
	// Runner also links a binary without the libraries that may fill the heap as they start, for the
	// others to be timed in. It gives the program a Fetcher too.
	Runner bool
	// Check, where set, tries a new binary that has a user's adapter in it.
	Check func(ctx context.Context, program *runner.Program) error
}

// BuildProgram compiles a program with every library that builds, and names the others in its Failed.
func BuildProgram(ctx context.Context, req runner.Request, main Main) (*runner.Program, error) {
	req.Progress.Start("Compiling the Go " + main.Name)
	model := codegen.NewModel(req.Workload)
	b := builder{main: main}
	var err error
	if b.workspace, err = openWorkspace(ctx, model); err != nil {
		return nil, err
	}
	if b.files, err = main.Generate(model); err != nil {
		return nil, err
	}
	var own []library
	for _, adapter := range req.Adapters {
		added, err := b.addAdapter(ctx, req, adapter)
		if slices.ContainsFunc(slices.Concat(builtIn, own), func(l library) bool { return l.name == adapter.Name }) {
			err = errors.New("another Go library has that name; change it in " + runner.AdapterManifest)
		}
		if err != nil {
			b.fail(added, err)
		} else {
			own = append(own, added)
		}
	}

	ours := slices.DeleteFunc(slices.Clone(builtIn), func(l library) bool { return l.heavy && req.Light && !slices.Contains(req.Wanted, l.name) })
	if b.try(ctx, slices.Concat(ours, own)) != nil {
		if len(own) == 0 || b.try(ctx, ours) != nil {
			// With no library at all, the fault is in the generated code or the toolchain.
			if err := b.try(ctx, nil); err != nil {
				return nil, fmt.Errorf("the generated Go code in %s doesn't build: %w", b.schemaDir, err)
			}
			b.include(ctx, ours)
		}
		b.include(ctx, own)
	}
	if b.program.Failed = b.failed; main.Runner {
		b.program.Fetcher = b.buildFetcher
		err = b.addLightBinary(ctx)
	}
	return b.program, cmp.Or(ctx.Err(), err)
}

// addLightBinary spares the other libraries what sonic, or a user's library, keeps alive from its start-up.
// Beside sonic, the collector runs often enough to slow every decoder that allocates by about 7%.
func (b *builder) addLightBinary(ctx context.Context) error {
	light := builder{workspace: b.workspace, main: b.main, files: b.files}
	if err := light.try(ctx, b.light()); err != nil {
		return err
	}
	b.program.ByLibrary = map[string][]string{}
	for _, l := range light.kept {
		b.program.ByLibrary[l.name] = light.program.Command
	}
	return nil
}

func (b *builder) light() []library {
	return slices.DeleteFunc(slices.Clone(b.kept), func(l library) bool { return l.heavy || l.own })
}

// buildFetcher links the fetch command at its first use, so that timing codecs never waits for gRPC.
func (b *builder) buildFetcher(ctx context.Context, name string) ([]string, error) {
	files, err := mainCalling("whichwire/runners/go/fetch")
	if err != nil {
		return nil, err
	}
	libraries := b.light()
	if !slices.ContainsFunc(libraries, func(l library) bool { return l.name == name }) {
		libraries = b.kept
	}
	client := builder{workspace: b.workspace, main: Main{Name: "client"}, files: files}
	if err := client.try(ctx, libraries); err != nil {
		return nil, fmt.Errorf("the Go client doesn't build: %w", err)
	}
	return client.program.Command, nil
}

type builder struct {
	*workspace
	main  Main
	files runner.Files

	// program is the last that built, and kept its libraries.
	program *runner.Program
	kept    []library
	failed  []results.Failed
}

func (b *builder) fail(l library, err error) {
	b.failed = append(b.failed, results.Failed{What: name + " " + l.name, Reason: "it didn't build: " + err.Error()})
}

// include adds as many of the candidates as build, and finds the culprits by halving.
func (b *builder) include(ctx context.Context, candidates []library) {
	if len(candidates) == 0 || ctx.Err() != nil {
		return
	}
	switch err := b.try(ctx, candidates); {
	case err == nil:
	case len(candidates) == 1:
		b.fail(candidates[0], err)
	default:
		b.include(ctx, candidates[:len(candidates)/2])
		b.include(ctx, candidates[len(candidates)/2:])
	}
}

// try builds the program with further libraries. Only a success is cached, so a passing fault heals.
func (b *builder) try(ctx context.Context, further []library) error {
	libraries := slices.Concat(b.kept, further)
	files := maps.Clone(b.files)
	files["libraries.go"] = librariesFile(libraries)
	key := append([]string{b.toolchain}, b.main.Flags...)
	for _, l := range libraries {
		key = append(key, l.fingerprint)
	}
	binary := b.main.Name
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	programIn := func(dir string) *runner.Program {
		return &runner.Program{Command: []string{filepath.Join(dir, binary)}, Source: b.schemaDir}
	}
	dir, err := b.add(ctx, b.main.Name+"-"+files.Key(key...), files, func(dir string) error {
		if err := b.compile(ctx, dir, binary, libraries); err != nil {
			return err
		}
		if b.main.Check == nil || !slices.ContainsFunc(libraries, func(l library) bool { return l.own }) {
			return nil
		}
		return b.check(ctx, programIn(dir))
	})
	if err == nil {
		b.program, b.kept = programIn(dir), libraries
	}
	return err
}

const startUpLimit = 15 * time.Second

// check finds an adapter that fails as the program starts, which would cost every row.
func (b *builder) check(ctx context.Context, program *runner.Program) error {
	limited, cancel := context.WithTimeout(ctx, startUpLimit)
	defer cancel()
	err := b.main.Check(limited, program)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return errors.New("the program hangs as it starts")
	}
	return err
}

func (b *builder) compile(ctx context.Context, dir, binary string, libraries []library) error {
	// Gin would otherwise bring a MessagePack library that we don't use, and that takes half a minute to compile.
	tags := []string{"nomsgpack"}
	var dependencies []runner.Dependency
	for _, l := range libraries {
		if l.tag != "" {
			tags = append(tags, l.tag)
		}
		dependencies = append(dependencies, l.dependencies...)
	}
	args := append([]string{"build", "-o", binary, "-tags=" + strings.Join(tags, ",")}, b.flags...)
	args = append(args, b.main.Flags...)
	if len(dependencies) > 0 {
		modfile, err := b.require(ctx, dir, dependencies)
		if err != nil {
			return err
		}
		args = append(args, modfile, "-mod=mod")
	}
	_, err := goCommand(ctx, dir, args...)
	return err
}

// require writes a go.mod for this one program, with the users' modules added, and returns its flag.
func (b *builder) require(ctx context.Context, dir string, dependencies []runner.Dependency) (string, error) {
	for _, extension := range []string{".mod", ".sum"} {
		content, err := os.ReadFile(filepath.Join(b.dir, "go"+extension))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "adapters"+extension), content, 0o644)
		}
		if err != nil {
			return "", err
		}
	}
	modfile := "-modfile=" + filepath.Join(dir, "adapters.mod")
	for _, d := range dependencies {
		args := []string{"get", modfile, "--", d.Package + "@" + d.Version}
		if d.Path != "" {
			args = []string{"mod", "edit", modfile, "-require=" + d.Package + "@" + anyVersion(d.Package), "-replace=" + d.Package + "=" + d.Path}
		}
		if _, err := goCommand(ctx, dir, args...); err != nil {
			return "", err
		}
	}
	return modfile, nil
}

var majorSuffix = regexp.MustCompile(`[/.](v[0-9]+)$`)

// anyVersion returns a version that Go accepts for a module that a local folder replaces.
func anyVersion(module string) string {
	if match := majorSuffix.FindStringSubmatch(module); match != nil {
		return match[1] + ".0.0"
	}
	return "v0.0.0"
}
