package dotnet

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"whichwire/internal/runner"
)

// Each adapter is a project of its own, so its packages and its errors touch no other library.
const ownProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <AssemblyName>Whichwire.Adapter</AssemblyName>
    <EnableDynamicLoading>true</EnableDynamicLoading>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <NuGetAudit>false</NuGetAudit>
    <EnableNETAnalyzers>false</EnableNETAnalyzers>
    <RestoreConfigFile>%s</RestoreConfigFile>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="%s" Private="false" />
%s  </ItemGroup>
</Project>
`

// addOwnLibrary builds a user's adapter, and has the program load it once it is known to load.
func addOwnLibrary(ctx context.Context, req runner.Request, program *runner.Program, runnerAssembly string, adapter runner.Adapter) error {
	files, err := ownFiles(ctx, req, runnerAssembly, adapter)
	if err != nil {
		return err
	}
	fingerprint, err := adapter.Fingerprint()
	if err != nil {
		return err
	}
	dir, err := runner.Cached(ctx, "dotnet/own-"+files.Key(fingerprint), files, func(dir string) error {
		req.Progress.Start("Compiling " + adapter.Name)
		return Compile(ctx, dir)
	})
	if err != nil {
		return err
	}
	extended := *program
	extended.Command = append(slices.Clone(program.Command), "--with", adapter.Name, filepath.Join(dir, "out", "Whichwire.Adapter.dll"))
	if _, err := extended.List(ctx); err != nil {
		return err
	}
	program.Command = extended.Command
	return nil
}

func ownFiles(ctx context.Context, req runner.Request, runnerAssembly string, adapter runner.Adapter) (runner.Files, error) {
	files, err := ownSources(adapter)
	if err != nil {
		return nil, err
	}
	generated, err := adapter.RunGenerate(ctx, req.Workload)
	if err != nil {
		return nil, err
	}
	for name, content := range generated {
		files[path.Join("Generated", name)] = content
	}
	var references strings.Builder
	for _, dependency := range adapter.Dependencies {
		item, err := reference(dependency)
		if err != nil {
			return nil, err
		}
		references.WriteString("    " + item + "\n")
	}
	files["Adapter.csproj"] = fmt.Appendf(nil, ownProject, escape(findFile(adapter.Dir, "nuget.config")), escape(runnerAssembly), references.String())
	return files, nil
}

// ownSources reads the folder's C# files, without those of build output and of projects inside it.
func ownSources(adapter runner.Adapter) (runner.Files, error) {
	files := runner.Files{}
	folder := os.DirFS(adapter.Dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir():
			isOutput := entry.Name() == "bin" || entry.Name() == "obj" || strings.HasPrefix(entry.Name(), ".")
			if isOutput || findFile(filepath.Join(adapter.Dir, name), "*.csproj") != "" {
				return fs.SkipDir
			}
		case path.Ext(name) == ".cs":
			files[path.Join("Adapter", name)], err = fs.ReadFile(folder, name)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no .cs file; write the adapter as docs/own-library.md describes", adapter.Dir)
	}
	return files, err
}

func reference(dependency runner.Dependency) (string, error) {
	switch {
	case dependency.Path == "":
		return fmt.Sprintf(`<PackageReference Include="%s" Version="%s" />`, escape(dependency.Package), escape(dependency.Version)), nil
	case filepath.Ext(dependency.Path) == ".dll":
		return fmt.Sprintf(`<Reference Include="%s" />`, escape(dependency.Path)), nil
	}
	project := findFile(dependency.Path, "*.??proj")
	if project == "" {
		return "", fmt.Errorf("%s holds no project file; a dependency's path is a project's folder or a .dll", dependency.Path)
	}
	return fmt.Sprintf(`<ProjectReference Include="%s" />`, escape(project)), nil
}

// findFile returns the first file in dir whose name matches the pattern in any case, or "".
func findFile(dir, pattern string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if matches, _ := path.Match(pattern, strings.ToLower(entry.Name())); matches {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

// escape makes text literal to both XML and MSBuild.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < ' ' || strings.ContainsRune(`%$@';?*<>&"`, r) {
			_, _ = fmt.Fprintf(&out, "%%%02X", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
