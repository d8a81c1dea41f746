// Package lang lists the languages that whichwire can measure.
package lang

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"whichwire/internal/lang/browser"
	"whichwire/internal/lang/dotnet"
	"whichwire/internal/lang/golang"
	"whichwire/internal/lang/js"
	"whichwire/internal/lang/jvm"
	"whichwire/internal/lang/python"
	"whichwire/internal/lang/swift"
	"whichwire/internal/runner"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

// All holds the built-in languages. The first is the default.
var All = []runner.Language{
	golang.Language,
	swift.Language,
	dotnet.Language,
	js.Language,
	jvm.Language,
	python.Language,
	browser.Language,
}

// Default is the language of a flag that was left out.
var Default = All[0].Name

// Names lists the built-in languages, and those that the user's whole runners add.
func Names(adapters []runner.Adapter) []string {
	names := lists.Map(withOwn(adapters), func(l runner.Language) string { return l.Name })
	return lists.Unique(names)
}

// Runners returns every runner of a language: ours first, then the user's own.
func Runners(name string, adapters []runner.Adapter) ([]runner.Language, error) {
	found := slices.DeleteFunc(withOwn(adapters), func(l runner.Language) bool { return l.Name != cmp.Or(name, Default) })
	if len(found) == 0 {
		return nil, badinput.Errorf("%q isn't a language; choose from %s, or add a runner with --adapter", name, strings.Join(Names(adapters), ", "))
	}
	return found, nil
}

// Find returns a language's first runner. An empty name means Default.
func Find(name string, adapters []runner.Adapter) (runner.Language, error) {
	found, err := Runners(name, adapters)
	if err != nil {
		return runner.Language{}, err
	}
	return found[0], nil
}

// Request is what to ask a language's Build for: the workload, with that language's adapters.
func Request(language runner.Language, req runner.Request) runner.Request {
	req.Adapters = slices.DeleteFunc(slices.Clone(req.Adapters), func(a runner.Adapter) bool {
		return a.Language != language.Name || len(a.Run) > 0
	})
	return req
}

// CheckAdapter refuses an adapter that no runner would pick up.
func CheckAdapter(adapter runner.Adapter) error {
	var takers []string
	for _, language := range All {
		if language.TakesAdapters {
			takers = append(takers, language.Name)
		}
	}
	if len(adapter.Run) == 0 && !slices.Contains(takers, adapter.Language) {
		return badinput.Errorf("%s: adapters are for %s; for %s, make it a whole runner by adding run: to the manifest",
			adapter.Dir, strings.Join(takers, ", "), adapter.Language)
	}
	return nil
}

func withOwn(adapters []runner.Adapter) []runner.Language {
	languages := slices.Clone(All)
	for _, adapter := range adapters {
		if len(adapter.Run) > 0 {
			languages = append(languages, wholeRunner(adapter))
		}
	}
	return languages
}

// wholeRunner wraps a folder of the user's that speaks the protocol itself.
func wholeRunner(adapter runner.Adapter) runner.Language {
	return runner.Language{
		Name: adapter.Language, WarmUp: runner.WarmUp{Time: adapter.WarmUp},
		Probe: func(context.Context) (string, error) { return adapter.Name, nil },
		Build: func(ctx context.Context, req runner.Request) (*runner.Program, error) {
			req.Progress.Start("Preparing " + adapter.Name)
			env, err := runner.SchemaFiles(ctx, req.Workload)
			if err != nil {
				return nil, err
			}
			files, err := adapter.RunGenerate(ctx, req.Workload)
			if err != nil {
				return nil, err
			}
			out, err := runner.Cached(ctx, "own/"+files.Key(), files, nil)
			if err != nil {
				return nil, err
			}
			env = append(env, "WHICHWIRE_OUT="+out)
			command := adapter.Command(adapter.Run, env)
			if _, err := exec.LookPath(command[0]); err != nil {
				return nil, &runner.Unavailable{Reason: err.Error(), Remedy: "install it, or mend run: in " + adapter.Name + "'s manifest"}
			}
			return &runner.Program{Command: command, Dir: adapter.Dir, Env: env, Source: adapter.Dir}, nil
		},
	}
}
