package main

import (
	"slices"

	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/runner"
)

func codecCommand() *cobra.Command {
	var flags measureFlags
	var languages languageFlag
	cmd := &cobra.Command{
		Use:   "codec INPUT...",
		Short: "Encode, decode and peek times per library",
		Long:  "Generates code for the schema, checks that each library keeps every value, and times it.\n\n" + inputHelp,
		Example: `  whichwire codec reply.json --quick
  whichwire codec tasks --lang swift,dotnet,go
  whichwire codec api.proto --message Order --format json,protobuf`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			j, err := flags.prepare(cmd, inputs, nil)
			if err != nil {
				return err
			}
			names, err := languages.resolve(j.options.Adapters)
			if err != nil {
				return err
			}
			if len(languages.given) == 0 {
				names = append([]string{lang.Default}, names...)
			}
			p := j.plan(cmd)
			err = p.Codec(names)
			return flags.finish(cmd, flags.collect(j.workload, p.Rows), err)
		},
	}
	flags.register(cmd)
	languages.register(cmd)
	return cmd
}

// languageFlag is --lang.
type languageFlag struct{ given []string }

const allLanguages = "all"

func (f *languageFlag) register(cmd *cobra.Command) {
	choiceList(cmd, &f.given, "lang", "languages to time (default "+lang.Default+")", append(lang.Names(nil), allLanguages))
}

// resolve returns the languages asked for. With no --lang, each adapter brings its own.
func (f *languageFlag) resolve(adapters []runner.Adapter) (names []string, err error) {
	known := lang.Names(adapters)
	if err := checkChoices("lang", append(slices.Clone(known), allLanguages), f.given...); err != nil {
		return nil, err
	}
	if slices.Contains(f.given, allLanguages) {
		return known, nil
	}
	if len(f.given) > 0 {
		return f.given, nil
	}
	for _, adapter := range adapters {
		names = append(names, adapter.Language)
	}
	return names, nil
}
