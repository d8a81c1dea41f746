package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/network/target"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/results/machine"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/earlier"
	"whichwire/internal/workload"
)

const defaultOut = "whichwire-out"

// outputFlags say where results go.
type outputFlags struct {
	json bool
	out  string
	// details adds the tables to an answer.
	details bool
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the results as JSON, not as tables")
	cmd.Flags().StringVar(&f.out, "out", defaultOut, "`DIR` for results.json and report.html")
}

// checkOut finds an unusable folder before the measuring, not after.
func (f *outputFlags) checkOut() error {
	err := os.MkdirAll(f.out, 0o755)
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(f.out, ".probe-")
	}
	if err != nil {
		return badinput.Errorf("--out: %v; name a folder that you can write to", err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// collect puts a stage's rows together with what was measured, and where. w may be nil.
func (f *measureFlags) collect(w *workload.Workload, rows results.Rows) *results.Results {
	r := &results.Results{Version: results.Version, Environment: machine.Describe(rows)}
	r.Environment.Command, r.Environment.Effort, r.Environment.Seed = commandLine(os.Args[1:]), f.effort().Name, f.Seed
	if w != nil {
		r.Workload, r.Endpoints, r.LeftOut = w.Describe(), slices.Concat(w.Endpoints, w.Unjudged), w.LeftOut
		r.Add(results.Rows{Warnings: w.Warnings})
	}
	r.Add(rows)
	return r
}

// finish shows and saves the results, even those of a stage that ended in stageErr. It returns the
// command's error.
func (f *outputFlags) finish(cmd *cobra.Command, r *results.Results, stageErr error) error {
	display.Clear()
	if stageErr != nil && !r.Measured() {
		return stageErr
	}
	if errors.Is(stageErr, context.Canceled) {
		r.Warnings = append(r.Warnings, results.Warning{Code: "interrupted", Message: "the run was interrupted, so these are only the rows measured until then"})
	}
	// Files come first: a closed pipe on stdout must not lose the run.
	resultsPath, reportPath := filepath.Join(f.out, "results.json"), filepath.Join(f.out, "report.html")
	var saveErr error
	outcome := "Kept the earlier"
	if r.Measured() || !exists(resultsPath) && !exists(reportPath) {
		outcome, saveErr = "Wrote", f.save(cmd, r)
	}
	if err := errors.Join(f.show(cmd, r), saveErr); err != nil {
		return err
	}
	cmd.PrintErrf("%s %s and %s\n", outcome, resultsPath, reportPath)
	if stageErr == nil && !r.Measured() {
		return fmt.Errorf("nothing could be measured: %s", whyNothing(r))
	}
	return stageErr
}

// show prints an answer alone, where there is one: the warnings that bear on it are among its caveats.
func (f *outputFlags) show(cmd *cobra.Command, r *results.Results) error {
	if r.Recommendation != nil && !f.json && !f.details {
		return report.Answer(cmd.OutOrStdout(), r)
	}
	report.Warnings(cmd.ErrOrStderr(), r.Warnings)
	if f.json {
		return results.Write(cmd.OutOrStdout(), r)
	}
	return report.Terminal(cmd.OutOrStdout(), r)
}

func (f *outputFlags) save(cmd *cobra.Command, r *results.Results) error {
	if err := keepEarlier(cmd, f.out); err != nil {
		return err
	}
	return errors.Join(saveAs(f.out, "results.json", r, results.Write), saveAs(f.out, "report.html", r, report.HTML))
}

// keepEarlier moves a folder's results and report into a folder of their own.
func keepEarlier(cmd *cobra.Command, dir string) error {
	kept := earlier.Name(dir + string(filepath.Separator))
	for _, name := range []string{"results.json", "report.html"} {
		if path := filepath.Join(dir, name); exists(path) {
			if err := errors.Join(os.MkdirAll(kept, 0o755), os.Rename(path, filepath.Join(kept, name))); err != nil {
				return err
			}
		}
	}
	if exists(kept) {
		cmd.PrintErrf("The earlier results are kept in %s\n", filepath.Clean(kept))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func whyNothing(r *results.Results) string {
	switch {
	case len(r.Failed) > 0:
		return r.Failed[0].What + ": " + r.Failed[0].Reason
	case len(r.Skipped) > 0:
		return r.Skipped[0].What + ": " + r.Skipped[0].Reason + "; " + r.Skipped[0].Remedy
	default:
		return "no library passes the filters; widen --format or --library"
	}
}

// saveAs replaces a file whole or not at all.
func saveAs(dir, name string, r *results.Results, write func(io.Writer, *results.Results) error) error {
	var content bytes.Buffer
	if err := errors.Join(write(&content, r), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	partial := filepath.Join(dir, fmt.Sprintf(".%s.%d", name, os.Getpid()))
	if err := os.WriteFile(partial, content.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(partial, filepath.Join(dir, name))
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// commandLine writes the arguments, less their secrets, so that a POSIX shell reads them back as they were.
func commandLine(arguments []string) string {
	words := []string{"whichwire"}
	for _, argument := range target.RedactArguments(arguments) {
		if !shellSafe.MatchString(argument) {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		words = append(words, argument)
	}
	return strings.Join(words, " ")
}
