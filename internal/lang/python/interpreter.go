package python

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/progress"
)

const getPython = "install Python 3.10 or later from python.org, or with your system's package manager"

// interpreter is the program itself, and not a version manager's shim that would slow each launch.
type interpreter struct {
	Path, Version string
	// ABI says which compiled packages it can load.
	ABI            string
	Recent, HasPip bool
}

const describeInterpreter = `import importlib.machinery, importlib.util, json, sys
print(json.dumps({
    "path": sys.executable, "version": "Python " + sys.version.split()[0], "recent": sys.version_info >= (3, 10),
    "abi": importlib.machinery.EXTENSION_SUFFIXES[0], "haspip": bool(importlib.util.find_spec("pip"))}))`

func findInterpreter(ctx context.Context) (interpreter, error) {
	var py interpreter
	name := "python3"
	if runtime.GOOS == "windows" {
		name = "python" // there, python3 only opens the Microsoft Store
	}
	if _, err := exec.LookPath(name); err != nil {
		return py, &runner.Unavailable{Reason: name + " is not on PATH", Remedy: getPython}
	}
	printed, err := child.Output(ctx, "", nil, name, "-I", "-c", describeInterpreter)
	if err == nil {
		err = json.Unmarshal([]byte(printed), &py)
	}
	switch {
	case ctx.Err() != nil:
		return py, ctx.Err()
	case err != nil:
		return py, &runner.Unavailable{Reason: fmt.Sprintf("%s doesn't run: %v", name, err), Remedy: getPython}
	case !py.Recent:
		return py, &runner.Unavailable{Reason: py.Version + " is too old", Remedy: getPython}
	}
	return py, nil
}

// install puts one package, such as "orjson==3.13.0", into a folder of its own that serves every schema.
func (py interpreter) install(ctx context.Context, requirement string, report progress.Func) (installed, error) {
	name, version, _ := strings.Cut(requirement, "==")
	folder, err := runner.Cached(ctx, "python/libraries/"+name+"-"+runner.Files{}.Key(version, py.ABI), nil, func(dir string) error {
		return py.pipInstall(ctx, dir, "--no-deps", []string{requirement}, report)
	})
	return installed{Folder: folder, Version: version}, err
}

// pipInstall takes wheels only, so that no package's build script runs. The first requirement names the whole.
func (py interpreter) pipInstall(ctx context.Context, dir, flag string, requirements []string, report progress.Func) error {
	name, _, _ := strings.Cut(requirements[0], "==")
	report.Start("Installing " + name + " with pip")
	pip, err := py.withPip(ctx)
	if err != nil {
		return err
	}
	argv := []string{pip, "-I", "-m", "pip", "install", "--target", dir, "--only-binary", ":all:",
		"--retries", "1", "--quiet", "--no-input", "--disable-pip-version-check", flag}
	_, err = child.Output(ctx, dir, []string{"PIP_REQUIRE_VIRTUALENV=0", "PIP_USER=0", "PIP_ROOT_USER_ACTION=ignore"}, append(argv, requirements...)...)
	if err != nil && ctx.Err() == nil {
		return &runner.Unavailable{
			Reason: fmt.Sprintf("%s didn't install on %s: %v", name, py.Version, err),
			Remedy: fmt.Sprintf("check that `pip download %s` works, which may take a newer Python, and run this again", requirements[0]),
		}
	}
	return err
}

// withPip returns an interpreter that has pip: this one, or else a virtual environment's.
func (py interpreter) withPip(ctx context.Context) (string, error) {
	if py.HasPip {
		return py.Path, nil
	}
	dir, err := runner.Cached(ctx, "python/pip-"+runner.Files{}.Key(py.Path, py.Version), nil, func(dir string) error {
		if _, err := child.Output(ctx, dir, nil, py.Path, "-I", "-m", "venv", dir); err != nil {
			return &runner.Unavailable{
				Reason: py.Version + " has no pip, and can't make a virtual environment",
				Remedy: "install pip; on Debian and Ubuntu, apt install python3-pip",
			}
		}
		return nil
	})
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "Scripts", "python.exe"), err
	}
	return filepath.Join(dir, "bin", "python"), err
}
