package swift

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"whichwire/internal/runner"
)

// product is one of the two programs.
type product struct {
	name   string // of the executable
	module string // the library that holds all of it but main
}

var (
	runnerProduct = product{"whichwire-runner", "Runner"}
	serverProduct = product{"whichwire-server", "Server"}
)

// build compiles the program with as many of the user's libraries as will build.
func build(ctx context.Context, req runner.Request, p product) (*runner.Program, error) {
	version, err := probe(ctx)
	if err != nil {
		return nil, err
	}
	var without runner.Program
	fail := func(name string, err error) { without.LeaveOut("swift "+name, err) }
	var libraries []ownLibrary
	for _, adapter := range req.Adapters {
		library, err := loadLibrary(ctx, adapter, req.Workload, libraries)
		if err != nil {
			fail(adapter.Name, err)
			continue
		}
		libraries = append(libraries, library)
	}

	b := builder{req, p, version}
	program, err := b.build(ctx, libraries)
	if len(libraries) > 0 && errors.As(err, new(compileError)) {
		program, err = b.buildSome(ctx, libraries, err, fail)
	}
	if err != nil {
		return nil, err
	}
	program.Skipped, program.Failed = without.Skipped, without.Failed
	return program, nil
}

type builder struct {
	runner.Request
	product product
	version string
}

// buildSome finds out which libraries caused a failure, by adding them one at a time.
func (b builder) buildSome(ctx context.Context, libraries []ownLibrary, withAll error, fail func(string, error)) (*runner.Program, error) {
	var sound []ownLibrary
	for _, library := range libraries {
		trial, err := append(slices.Clip(sound), library), withAll
		if len(trial) < len(libraries) {
			_, err = b.build(ctx, trial)
		}
		switch {
		case err == nil:
			sound = trial
		case errors.As(err, new(compileError)):
			fail(library.Name, library.explain(err))
		default:
			return nil, err
		}
	}
	return b.build(ctx, sound)
}

func (b builder) build(ctx context.Context, libraries []ownLibrary) (*runner.Program, error) {
	files, err := programFiles(b.Workload, libraries)
	if err != nil {
		return nil, err
	}
	inputs := []string{b.version, b.product.name}
	for _, library := range libraries {
		inputs = append(inputs, library.fingerprint)
	}
	dir, err := runner.Cached(ctx, "swift/"+files.Key(inputs...), files, func(dir string) error {
		b.Progress.Start("Compiling the Swift " + strings.ToLower(b.product.module))
		return compile(ctx, b.version, files, b.product, filepath.Join(dir, "bin"))
	})
	if err != nil {
		return nil, err
	}
	return &runner.Program{
		Command: []string{filepath.Join(dir, "bin", b.product.name)},
		Env:     []string{"WHICHWIRE_SWIFT_VERSION=" + b.version},
		Source:  dir,
	}, nil
}
