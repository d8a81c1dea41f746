package jvm

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	sources "whichwire/runners/jvm"
)

// Each family's folder holds these beside its source, for and from the harness's Compile class.
const (
	argumentsFile = "javac.txt"
	errorsFile    = "errors.txt"
)

// tableFile lists a build's libraries, for the runner or the server.
const tableFile = "libraries.tsv"

// java starts a measured program. The collector and the compilers keep their defaults. The JVM's own
// warnings would go to stdout.
var java = []string{"java", "-Xss8m", "-XX:-UsePerfData", "-Xlog:disable", "-Xlog:all=warning:stderr"}

// part is a family whose packages and tools are all there.
type part struct {
	family
	jarPaths []string
	source   model
}

func build(ctx context.Context, req runner.Request) (*runner.Program, error) {
	jdk, err := probe(ctx)
	if err != nil {
		return nil, err
	}
	program := &runner.Program{}
	for _, adapter := range req.Adapters {
		program.Skipped = append(program.Skipped, results.Skipped{
			What:   "jvm " + adapter.Name,
			Reason: "the JVM runner takes no adapters",
			Remedy: "give the folder a run command that speaks the runner protocol",
		})
	}
	parts, err := gather(ctx, req, program)
	if err != nil {
		return nil, err
	}
	harness, err := compileHarness(ctx, jdk)
	if err != nil {
		return nil, err
	}
	if program.Source, err = compileParts(ctx, req, harness, parts); err != nil {
		return nil, err
	}
	for _, p := range parts {
		if printed, err := os.ReadFile(filepath.Join(program.Source, p.name, errorsFile)); err == nil {
			first, _, _ := strings.Cut(string(printed), "\n")
			for _, l := range p.libraries {
				program.Failed = append(program.Failed, results.Failed{What: "jvm " + l.name, Reason: "didn't build: " + first})
			}
		}
	}
	program.Command = slices.Concat(java, []string{"-cp", harness, "whichwire.Main", filepath.Join(program.Source, tableFile)})
	return program, nil
}

// gather installs and generates each family, and notes in program those that have to be skipped.
func gather(ctx context.Context, req runner.Request, program *runner.Program) ([]part, error) {
	var parts []part
	var firstMissing error
	for _, f := range families {
		p := part{family: f}
		var err error
		if p.jarPaths, err = installSets(ctx, req, append([]string{f.name}, f.needs...)...); err == nil {
			p.source, err = f.model(ctx, req)
		}
		var missing *runner.Unavailable
		switch {
		case err == nil:
			parts = append(parts, p)
		case !errors.As(err, &missing):
			return nil, err
		default:
			if firstMissing == nil {
				firstMissing = missing
			}
			for _, l := range f.libraries {
				program.Skipped = append(program.Skipped, results.Skipped{What: "jvm " + l.name, Reason: missing.Reason, Remedy: missing.Remedy})
			}
		}
	}
	if len(parts) == 0 {
		return nil, firstMissing
	}
	return parts, nil
}

func addSources(files runner.Files, prefix, folder string) error {
	sub, err := fs.Sub(sources.Sources, folder)
	if err != nil {
		return err
	}
	return files.AddFS(prefix, sub)
}

// compileHarness returns the class path of the harness, which serves every schema.
func compileHarness(ctx context.Context, jdk string) (string, error) {
	files := runner.Files{}
	if err := addSources(files, "", "harness"); err != nil {
		return "", err
	}
	dir, err := runner.Cached(ctx, "jvm/harness-"+files.Key(jdk), files, func(dir string) error {
		return javac(ctx, dir, []string{"."})
	})
	return filepath.Join(dir, "classes"), err
}

// compileParts returns the folder that holds each part's classes or its errors.
func compileParts(ctx context.Context, req runner.Request, harness string, parts []part) (string, error) {
	files := runner.Files{}
	inputs := []string{harness}
	for _, p := range parts {
		for name, content := range p.source.files {
			files[path.Join(p.name, name)] = content
		}
		for _, folder := range p.adapters {
			if err := addSources(files, p.name+"/adapters", folder); err != nil {
				return "", err
			}
		}
		inputs = append(inputs, p.jarPaths...)
	}
	return runner.Cached(ctx, "jvm/"+files.Key(inputs...), files, func(dir string) error {
		req.Progress.Start("Compiling the JVM runner")
		compile := slices.Concat([]string{"java", "-Xss8m"}, shortLived, []string{"-cp", harness, "whichwire.Compile"})
		for _, p := range parts {
			folder := filepath.Join(dir, p.name)
			if err := p.prepare(folder, harness); ctx.Err() != nil {
				return ctx.Err()
			} else if err == nil {
				compile = append(compile, folder)
			} else if err := (runner.Files{errorsFile: []byte(strings.ReplaceAll(err.Error(), "\n", " "))}).Write(folder); err != nil {
				return err
			}
		}
		if _, err := child.Output(ctx, dir, nil, compile...); err != nil {
			return err
		}
		return listLibraries(dir, parts)
	})
}

// prepare finishes the part's source, and writes javac's arguments.
func (p part) prepare(folder, harness string) error {
	if p.source.finish != nil {
		if err := p.source.finish(folder); err != nil {
			return err
		}
	}
	arguments, err := javacArguments(folder, append([]string{harness}, p.jarPaths...))
	if err != nil {
		return err
	}
	return runner.Files{argumentsFile: []byte(strings.Join(arguments, "\n"))}.Write(folder)
}

// listLibraries tells the harness about the parts that compiled.
func listLibraries(dir string, parts []part) error {
	var table strings.Builder
	for _, p := range parts {
		if _, err := os.Stat(filepath.Join(dir, p.name, errorsFile)); err == nil {
			continue
		}
		for _, l := range p.libraries {
			cells := append([]string{l.name, l.version, l.adapter, filepath.Join(dir, p.name, "classes")}, p.jarPaths...)
			table.WriteString(strings.Join(cells, "\t") + "\n")
		}
	}
	return runner.Files{tableFile: []byte(table.String())}.Write(dir)
}
