package stage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

// Runner is a language's runner, built for one workload.
type Runner struct {
	Language runner.Language
	Program  *runner.Program
	Listing  runner.Listing
	Workload *workload.Workload
}

// Prepare builds a runner and lists its libraries. Where it can't, the Runner is nil and the rows say
// why. They also name the runtime, and the libraries that the build left out.
func Prepare(ctx context.Context, w *workload.Workload, language runner.Language, o Options) (*Runner, results.Rows) {
	var rows results.Rows
	r := &Runner{Language: language, Workload: w}
	var err error
	r.Program, err = language.Build(ctx, lang.Request(language, runner.Request{Workload: w, Adapters: o.Adapters, Light: o.Light, Progress: o.Progress}))
	if err == nil {
		r.Listing, err = r.Program.List(ctx)
	}
	var unavailable *runner.Unavailable
	switch {
	case ctx.Err() != nil:
		return nil, rows
	case errors.As(err, &unavailable):
		rows.Skipped = []results.Skipped{{What: language.Name, Reason: unavailable.Reason, Remedy: unavailable.Remedy}}
		return nil, rows
	case err != nil:
		rows.Failed = []results.Failed{{What: language.Name, Reason: err.Error()}}
		return nil, rows
	}
	rows.Skipped, rows.Failed, rows.Bundles = slices.Clone(r.Program.Skipped), slices.Clone(r.Program.Failed), r.Program.Bundles
	r.Listing.Libraries = slices.DeleteFunc(r.Listing.Libraries, func(l runner.Library) bool {
		_, known := format.Named(l.Format)
		if !known {
			rows.Failed = append(rows.Failed, results.Failed{
				What:   language.Name + " " + l.Name,
				Reason: fmt.Sprintf("its format %q can't be verified; it must be one of %s", l.Format, strings.Join(format.Names(), ", ")),
			})
		}
		return !known
	})
	if i := slices.IndexFunc(r.Listing.Libraries, func(l runner.Library) bool { return l.Format == format.JSON }); language.Standard == "" && i >= 0 {
		r.Language.Standard = r.Listing.Libraries[i].Name
	}
	source := r.Program.Source
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(source, home+string(os.PathSeparator)) {
		source = "~" + source[len(home):]
	}
	rows.Runtimes = []results.Runtime{{Language: language.Name, Version: r.Listing.Runtime, Standard: r.Language.Standard, Source: source}}
	return r, rows
}

// What names a library's work on a payload, for a skipped or failed row.
func (r *Runner) What(library runner.Library, payload workload.Payload) string {
	return fmt.Sprintf("%s %s, payload %s", r.Language.Name, library.Name, payload.Name)
}

// Operations returns those of the library's operations that apply to the payload.
func (r *Runner) Operations(library runner.Library, payload workload.Payload) []string {
	return slices.DeleteFunc([]string{results.Encode, results.Decode, results.Peek, results.Roundtrip}, func(operation string) bool {
		return !slices.Contains(library.Operations, operation) || ReadsOneField(operation) && r.Workload.Peeks[payload.Message] == nil
	})
}

// ReadsOneField reports whether an operation ends with the peek path's value.
func ReadsOneField(operation string) bool {
	return operation == results.Peek || operation == results.Roundtrip
}
