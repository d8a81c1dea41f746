package main

import (
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/report"
	"whichwire/internal/results"
)

// reportWriters are the choices of report's --format.
var reportWriters = map[string]func(io.Writer, *results.Results) error{
	"html": report.HTML, "markdown": report.Markdown, "csv": report.CSV, "bench": report.Bench, "json": results.Write,
}

func reportCommand() *cobra.Command {
	var output outputFlags
	var kind string
	kinds := slices.Sorted(maps.Keys(reportWriters))
	cmd := &cobra.Command{
		Use:   "report RESULTS",
		Short: "Render a saved results file again",
		Long:  "Prints the tables again and writes report.html. With --format, writes only that report, to stdout.",
		Example: `  whichwire report whichwire-out/results.json
  whichwire report whichwire-out/results.json --format markdown > comment.md
  whichwire report whichwire-out/results.json --format bench > run.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output.json {
				kind = "json"
			}
			if kind != "" {
				if err := checkChoices("format", kinds, kind); err != nil {
					return err
				}
			}
			r, err := results.Read(paths[0])
			if err != nil {
				return err
			}
			report.Warnings(cmd.ErrOrStderr(), r.Warnings)
			// Whoever names a folder expects the page in it, whatever else goes to stdout.
			if kind == "" || cmd.Flags().Changed("out") {
				if err := output.checkOut(); err != nil {
					return err
				}
				if err := saveAs(output.out, "report.html", r, report.HTML); err != nil {
					return err
				}
				defer cmd.PrintErrf("Wrote %s\n", filepath.Join(output.out, "report.html"))
			}
			if kind == "" {
				return report.Terminal(cmd.OutOrStdout(), r)
			}
			return reportWriters[kind](cmd.OutOrStdout(), r)
		},
	}
	output.register(cmd)
	cmd.Flags().Lookup("out").Usage = "`DIR` for report.html"
	cmd.Flags().StringVar(&kind, "format", "", "write this `KIND` of report to stdout: "+strings.Join(kinds, ", "))
	complete(cmd, "format", kinds)
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return cmd
}
