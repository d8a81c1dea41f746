package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/plan"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
)

// measureFlags are the flags of every command that produces results.
type measureFlags struct {
	inputFlags
	outputFlags
	formats, compressions, libraries []string
	quick, thorough                  bool
}

func (f *measureFlags) register(cmd *cobra.Command) {
	f.inputFlags.register(cmd)
	f.registerAdapters(cmd)
	f.outputFlags.register(cmd)
	choiceList(cmd, &f.formats, "format", "only these formats", format.Names())
	choiceList(cmd, &f.compressions, "compression", "only these compressions, each with a level if you like (gzip:1)", compress.Names())
	cmd.Flags().StringSliceVar(&f.libraries, "library", nil, "only these libraries, by `NAME`")
	cmd.Flags().BoolVar(&f.quick, "quick", false, "measure briefly; the figures are rough")
	cmd.Flags().BoolVar(&f.thorough, "thorough", false, "measure for longer")
	cmd.MarkFlagsMutuallyExclusive("quick", "thorough")
}

// choiceList adds a comma-separated flag, with help and completion for its choices.
func choiceList(cmd *cobra.Command, target *[]string, name, help string, choices []string) {
	cmd.Flags().StringSliceVar(target, name, nil, help+", as a `LIST` of: "+strings.Join(choices, ", "))
	complete(cmd, name, choices)
}

// complete offers a flag's choices to the shell.
func complete(cmd *cobra.Command, flag string, choices []string) {
	// This fails only for a flag that doesn't exist, which the completion test would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// checkChoices refuses a flag's value that isn't among its choices.
func checkChoices(flag string, choices []string, given ...string) error {
	for _, name := range given {
		if !slices.Contains(choices, name) {
			return badinput.Errorf("--%s: %q is unknown; choose from %s", flag, name, strings.Join(choices, ", "))
		}
	}
	return nil
}

func (f *measureFlags) effort() stage.Effort {
	switch {
	case f.quick:
		return stage.Quick
	case f.thorough:
		return stage.Thorough
	default:
		return stage.Default
	}
}

func (f *measureFlags) filters() (filters plan.Filters, err error) {
	filters = plan.Filters{Formats: f.formats, Libraries: f.libraries}
	if filters.Codings, err = parseCodings(f.compressions); err != nil {
		return filters, err
	}
	return filters, checkChoices("format", format.Names(), f.formats...)
}

func parseCodings(texts []string) (codings []results.Coding, err error) {
	for _, text := range texts {
		coding, err := plan.ParseCoding(text)
		if err != nil {
			return nil, badinput.Errorf("--compression: %v", err)
		}
		codings = append(codings, coding)
	}
	return codings, nil
}
