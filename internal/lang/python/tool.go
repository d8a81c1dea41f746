package python

import (
	"context"
	"strings"

	"whichwire/internal/runner"
	"whichwire/internal/sys/progress"
)

// Tool is a Python program, with all that it depends on, in a folder of the cache.
type Tool struct {
	Interpreter, Folder string
}

// InstallTool installs the requirements, of which the first names the tool, unless the cache has them.
func InstallTool(ctx context.Context, requirements []string, report progress.Func) (Tool, error) {
	py, err := findInterpreter(ctx)
	if err != nil {
		return Tool{}, err
	}
	name, _, _ := strings.Cut(requirements[0], "==")
	key := runner.Files{}.Key(append([]string{py.ABI}, requirements...)...)
	folder, err := runner.Cached(ctx, "python/tools/"+name+"-"+key, nil, func(dir string) error {
		return py.pipInstall(ctx, dir, "--no-compile", requirements, report)
	})
	return Tool{py.Path, folder}, err
}

const runModule = `import runpy, site, sys
site.addsitedir(sys.argv.pop(1))
sys.path.append("")
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)`

// Module returns the argv that runs a module of the tool, or of the working folder. It sees none of
// the user's own packages.
func (t Tool) Module(name string, args ...string) []string {
	return append([]string{t.Interpreter, "-I", "-S", "-c", runModule, t.Folder, name}, args...)
}
