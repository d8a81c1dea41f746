package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/results/compare"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/badinput"
)

type compareFlags struct {
	stages    []string
	threshold string
	format    string
	json      bool
}

// changeWriters are the choices of compare's --format.
var changeWriters = map[string]func(w io.Writer, c compare.Comparison, threshold float64) error{
	"text": report.Changes, "markdown": report.ChangesMarkdown, "json": changesJSON,
}

var changeFormats = slices.Sorted(maps.Keys(changeWriters))

func changesJSON(w io.Writer, c compare.Comparison, _ float64) error {
	if err := jsonv2.MarshalWrite(w, c, jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

func compareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "What changed between two results files",
		Long: `Says what the server now does otherwise (compression, white space, ETags), whether the recommendation changed,
and which fields made a reply grow. Then it lists the figures that moved by more than noise.
With --threshold it exits 1 on a regression, so that CI can guard a payload's size or a codec's time.`,
		Example: `  whichwire compare old.json new.json
  whichwire compare old.json new.json --stage size --threshold 5% --format markdown > comment.md`,
		Args: cobra.ExactArgs(2),
		RunE: flags.run,
	}
	choiceList(cmd, &flags.stages, "stage", "only these stages", compare.Stages)
	cmd.Flags().StringVar(&flags.threshold, "threshold", "", "exit 1 if a figure grew by more than this `PERCENT`, a row is gone, something newly fails, or the server got worse")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the changes as JSON, not as tables")
	cmd.Flags().StringVar(&flags.format, "format", "text", "print this `KIND` of output: "+strings.Join(changeFormats, ", "))
	complete(cmd, "format", changeFormats)
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) error {
	guarding := cmd.Flags().Changed("threshold")
	percent, err := strconv.ParseFloat(strings.TrimSuffix(f.threshold, "%"), 64)
	if guarding && (err != nil || percent < 0 || math.IsNaN(percent) || math.IsInf(percent, 0)) {
		return badinput.Errorf("--threshold: %q isn't a percentage of 0 or more; write one such as 10%%", f.threshold)
	}
	if err := checkChoices("stage", compare.Stages, f.stages...); err != nil {
		return err
	}
	if err := checkChoices("format", changeFormats, f.format); err != nil {
		return err
	}
	if f.json {
		f.format = "json"
	}
	if len(f.stages) == 0 {
		f.stages = compare.Stages
	}
	var runs [2]*results.Results
	for i, path := range paths {
		if runs[i], err = results.Read(path); err != nil {
			return err
		}
	}

	c := compare.Runs(runs[0], runs[1], f.stages)
	report.Warnings(cmd.ErrOrStderr(), c.Warnings)
	if !guarding {
		percent = math.Inf(1)
	}
	err = changeWriters[f.format](cmd.OutOrStdout(), c, percent/100)
	switch regressions := c.Regressions(percent / 100); {
	case err != nil || !guarding:
		return err
	case regressions > 0:
		return fmt.Errorf("%s with a threshold of %g%%", units.Plural(regressions, "regression"), percent)
	case c.Compared == 0:
		return fmt.Errorf("the runs have no figure in common, so the threshold guards nothing; check the files and --stage")
	}
	return nil
}
