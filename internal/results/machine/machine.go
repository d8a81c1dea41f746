// Package machine describes where a run took place.
package machine

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
)

// Version is whichwire's own: the module version that Go stamped in, or "devel".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Describe returns the machine, and the versions of the toolchains and libraries that made the rows.
func Describe(rows results.Rows) results.Environment {
	e := results.Environment{
		Whichwire: Version(), Time: time.Now().UTC().Format(time.RFC3339),
		OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: processor(), Cores: runtime.NumCPU(),
		Toolchains: map[string]string{}, Libraries: map[string]string{},
	}
	for _, r := range rows.Runtimes {
		if e.Toolchains[r.Language] == "" {
			e.Toolchains[r.Language] = r.Version
		}
	}
	for _, row := range rows.Codecs {
		e.Libraries[row.Language+"/"+row.Library] = row.Version
	}
	// GOEXPERIMENT=jsonv2 changes encoding/json, and `go env -w` can set it out of the environment's sight.
	if len(rows.Runtimes) > 0 {
		e.GoExperiment = ask("go", "env", "GOEXPERIMENT")
	}
	return e
}

func processor() string {
	switch runtime.GOOS {
	case "darwin":
		return ask("sysctl", "-n", "machdep.cpu.brand_string")
	case "windows":
		return os.Getenv("PROCESSOR_IDENTIFIER")
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// ask returns a command's output, or "" if it fails.
func ask(argv ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	printed, _ := child.Output(ctx, "", nil, argv...)
	return strings.TrimSpace(printed)
}
