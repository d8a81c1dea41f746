package swift

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/lang/swift/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

var builtIn = []string{"Codable", "JSONSerialization", "whichwire-protobuf"}

// entrySource spares the user's adapter from having to be public.
const entrySource = `import Harness

public func whichwireAdapter() -> any Harness.Adapter { Harness.NamedAdapter(%s, adapter) }
`

// ownLibrary is a user's adapter, as a module of the package.
type ownLibrary struct {
	runner.Adapter
	module      string
	files       runner.Files
	fingerprint string
}

func loadLibrary(ctx context.Context, adapter runner.Adapter, w *workload.Workload, loaded []ownLibrary) (ownLibrary, error) {
	library := ownLibrary{Adapter: adapter, module: fmt.Sprintf("OwnLibrary%d", len(loaded)+1), files: runner.Files{}}
	if slices.Contains(builtIn, adapter.Name) || slices.ContainsFunc(loaded, func(l ownLibrary) bool { return l.Name == adapter.Name }) {
		return library, fmt.Errorf("%s: another library has this name; choose a new one in %s", adapter.Dir, runner.AdapterManifest)
	}
	entries, err := os.ReadDir(adapter.Dir)
	if err != nil {
		return library, err
	}
	for _, entry := range entries {
		if name := entry.Name(); path.Ext(name) == ".swift" && name != "Package.swift" && !entry.IsDir() {
			if library.files[name], err = os.ReadFile(filepath.Join(adapter.Dir, name)); err != nil {
				return library, err
			}
		}
	}
	generated, err := adapter.RunGenerate(ctx, w)
	if err != nil {
		return library, err
	}
	for name, content := range generated {
		if path.Ext(name) == ".swift" {
			library.files["Generated/"+name] = content
		}
	}
	if len(library.files) == 0 {
		return library, fmt.Errorf("%s: no .swift file; add one that declares `let adapter`", adapter.Dir)
	}
	library.files["WhichwireEntry.swift"] = fmt.Appendf(nil, entrySource, codegen.Literal(adapter.Name))
	library.fingerprint, err = adapter.Fingerprint()
	return library, err
}

var semanticVersion = regexp.MustCompile(`^v?(\d+\.\d+\.\d+([-+].*)?)$`)

// packages returns its entries in the manifest's dependencies.
func (l ownLibrary) packages() []string {
	var entries []string
	for _, d := range l.Dependencies {
		url := codegen.Literal(d.Package)
		switch match := semanticVersion.FindStringSubmatch(d.Version); {
		case d.Path != "":
			entries = append(entries, fmt.Sprintf(".package(path: %s)", codegen.Literal(d.Path)))
		case match != nil:
			entries = append(entries, fmt.Sprintf(".package(url: %s, exact: %s)", url, codegen.Literal(match[1])))
		default:
			entries = append(entries, fmt.Sprintf(".package(url: %s, revision: %s)", url, codegen.Literal(d.Version)))
		}
	}
	return entries
}

// target returns its entry in the manifest's targets.
func (l ownLibrary) target() string {
	needs := []string{`"Harness"`, `"Models"`}
	for _, d := range l.Dependencies {
		// SwiftPM knows a package by the last part of its address.
		identity := strings.TrimSuffix(path.Base(d.Package), ".git")
		if d.Path != "" {
			identity = filepath.Base(d.Path)
		}
		products := d.Products
		if len(products) == 0 {
			products = []string{identity}
		}
		for _, name := range products {
			needs = append(needs, fmt.Sprintf(".product(name: %s, package: %s)", codegen.Literal(name), codegen.Literal(identity)))
		}
	}
	return fmt.Sprintf(".target(name: %s, dependencies: [%s])", codegen.Literal(l.module), strings.Join(needs, ", "))
}

// explain points the compiler's errors at the user's own files.
func (l ownLibrary) explain(err error) error {
	return errors.New(strings.ReplaceAll(err.Error(), "Sources/"+l.module+"/", l.Dir+string(filepath.Separator)))
}
