package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/examples"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

var inputHelp = `INPUT is an API: a capture (.har), an OpenAPI document, a folder, or several files. Or it is the URL
of one endpoint, or one data file (.json, .ndjson, .jsonl, .csv, .tsv, or - for stdin). Add a .proto to
use your own schema, or give it alone. INPUT may also be a workload file (.yaml), or an example:
` + strings.Join(examples.Names(), ", ") + "."

var directions = []string{results.Reply, results.Request}

// inputFlags are the flags of every command that takes INPUT.
type inputFlags struct {
	workload.Options
	access      accessFlags
	headerLine  int
	adapterDirs []string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.Imports, "import-path", "I", nil, "`DIR` to look for .proto imports in; repeat for more")
	flags.StringVar(&f.Message, "message", "", "root message, by full or unambiguous short `NAME`")
	flags.StringVar(&f.List, "list", "", "`PATH` of the list of records (default: the largest)")
	flags.StringVar(&f.Peek, "peek", "", "`PATH` of the field that peek reads (default: the first)")
	flags.StringSliceVar(&f.Records, "records", nil, "payloads: all, single, the first `N` records, or names from the workload file")
	flags.StringVar(&f.Unwrap, "unwrap", "", "measure only what is under this `KEY` of the data")
	flags.StringArrayVar(&f.Endpoints, "endpoint", nil, "only the endpoints of an API that match this `PATTERN`, as 'GET /orders/*'; repeat for more")
	flags.StringArrayVar(&f.Routes, "route", nil, "a route of a capture, as a `PATH` in which {name} is an id and * is any word that isn't; repeat for more")
	flags.StringSliceVar(&f.Hosts, "host", nil, "only the calls of an API to the host of this `NAME`")
	flags.StringVar(&f.Direction, "direction", "", "the `WAY` that the payload travels: reply or request (default: reply, or both for an API)")
	flags.StringVar(&f.As, "as", "", "with the `KIND` data, measure a capture or an OpenAPI document as a payload itself")
	complete(cmd, "direction", directions)
	complete(cmd, "as", []string{workload.AsData})
	flags.Uint64Var(&f.Seed, "seed", workload.DefaultSeed, "seed for fake data and for the order of launches")
	flags.StringVar(&f.Reading.Encoding, "encoding", "", "the data file's text encoding, by `NAME` (default: detected)")
	flags.StringVar(&f.Reading.Separator, "separator", "", "a CSV file's separator: one `CHAR`, or tab (default: detected)")
	flags.StringVar(&f.Reading.Decimal, "decimal", "", "a CSV file's decimal `MARK`: point or comma (default: detected)")
	flags.IntVar(&f.headerLine, "header-line", -1, "the `LINE` of a CSV file's column names, or 0 for none (default: detected)")
	flags.Lookup("header-line").DefValue = "0" // keeps -1 out of the help
	f.access.register(cmd)
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return examples.Names(), cobra.ShellCompDirectiveDefault
	}
}

// registerAdapters adds --adapter, for the commands that build programs.
func (f *inputFlags) registerAdapters(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.adapterDirs, "adapter", nil, "`DIR` that holds a library or a runner of your own; repeat for more")
}

func (f *inputFlags) check() error {
	if err := checkChoices("direction", directions, cmp.Or(f.Direction, results.Reply)); err != nil {
		return err
	}
	return checkChoices("as", []string{workload.AsData}, cmp.Or(f.As, workload.AsData))
}

// load reads the inputs. The workload's warnings are the caller's to show or store.
func (f *inputFlags) load(cmd *cobra.Command, inputs []string) (*workload.Workload, error) {
	if err := cmp.Or(f.check(), refuseUnusedAccess(cmd, inputs)); err != nil {
		return nil, err
	}
	ctx, options := cmd.Context(), f.Options
	calls, inputs, err := f.access.sample(ctx, inputs)
	if err != nil {
		return nil, err
	}
	options.Calls = calls
	if options.Stdin = os.Stdin; f.headerLine >= 0 {
		options.Reading.HeaderLine = &f.headerLine
	}
	display.Report("Reading "+cmp.Or(strings.Join(inputs, " and "), "the reply"), 0, 0)
	return interruptible(ctx, func() (*workload.Workload, error) { return workload.Load(inputs, options) })
}

// interruptible lets Ctrl-C cut short work that starts no process and takes no context.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	finished := make(chan error, 1)
	go func() {
		var err error
		defer func() { finished <- err }()
		defer crash.Catch(&err)
		result, err = work()
	}()
	select {
	case err := <-finished:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// adapters loads the folders that the flags and the workload file name. w may be nil.
func (f *inputFlags) adapters(w *workload.Workload) (adapters []runner.Adapter, err error) {
	dirs := f.adapterDirs
	if w != nil {
		dirs = slices.Concat(w.Adapters, dirs)
	}
	for _, dir := range dirs {
		adapter, err := runner.LoadAdapter(dir)
		if err == nil {
			err = lang.CheckAdapter(adapter)
		}
		if err != nil {
			return nil, err
		}
		twin := slices.IndexFunc(adapters, func(a runner.Adapter) bool { return a.Name == adapter.Name && a.Language == adapter.Language })
		if twin < 0 {
			adapters = append(adapters, adapter)
		} else if adapters[twin].Dir != adapter.Dir {
			return nil, badinput.Errorf("%s: %s is already named %q; rename one of them", dir, adapters[twin].Dir, adapter.Name)
		}
	}
	return adapters, nil
}
