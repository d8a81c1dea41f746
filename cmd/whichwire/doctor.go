package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/report"
	"whichwire/internal/runner"
	"whichwire/internal/stack"
	"whichwire/internal/stage/server"
)

func doctorCommand() *cobra.Command {
	var flags inputFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Which toolchains were found, and what each stack needs and lacks",
		Long: "Lists what each language, client and server needs and lacks, and then the toolchains and proxies on PATH.\n" +
			"Only Go is needed; each of the others adds rows.",
		Example: `  whichwire doctor
  whichwire doctor --adapter ./my-library`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			adapters, err := flags.adapters(nil)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			row := func(name, state, detail string) {
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", name, state, report.Visible(detail))
			}
			for _, language := range lang.All {
				describe(table, language)
			}
			for _, tool := range append(lang.Tools(), proxyTools()...) {
				display.Report("Looking for toolchains", 0, 0)
				var missing *runner.Unavailable
				switch version, err := tool.Probe(cmd.Context()); {
				case err == nil:
					row(tool.Name, "found", version)
				case errors.As(err, &missing):
					row(tool.Name, "missing", missing.Error())
				default:
					row(tool.Name, "broken", err.Error())
				}
			}
			for _, adapter := range adapters {
				row(adapter.Name, "adapter", adapter.Language+", in "+adapter.Dir)
			}
			if cache, err := runner.CacheDir(); err != nil {
				row("cache", "missing", err.Error())
			} else {
				row("cache", "found", cache+" holds generated source, builds and libraries; it is safe to delete")
			}
			display.Clear()
			return errors.Join(table.Flush(), cmd.Context().Err())
		},
	}
	flags.registerAdapters(cmd)
	return cmd
}

func proxyTools() (tools []lang.Tool) {
	for _, hop := range stack.Hops {
		if hop.Role == stack.Proxy {
			probe := func(ctx context.Context) (string, error) { return server.ProxyVersion(ctx, hop.Name) }
			tools = append(tools, lang.Tool{Name: hop.Name, Probe: probe})
		}
	}
	return tools
}

// describe writes what a language declares, as a block of two columns.
func describe(table io.Writer, language runner.Language) {
	const textWidth = 78
	row := func(label, text string) {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", label, strings.ReplaceAll(wordwrap.WrapString(text, textWidth), "\n", "\n\t"))
	}
	row("--lang "+language.Name, "Needs "+language.Needs+"."+sentence("Lacks", lang.MissingFormats(language)...))
	for _, note := range language.Notes {
		row("", note)
	}
	for _, end := range lang.Stacks(language) {
		row(end.Flag, end.RunsOn+"."+sentence("Needs", end.Needs)+sentence("Lacks", end.Lacks...))
	}
	_, _ = fmt.Fprintln(table)
}

// sentence is empty where the verb has no object.
func sentence(verb string, objects ...string) string {
	if list := strings.Join(objects, ", "); list != "" {
		return " " + verb + " " + list + "."
	}
	return ""
}
