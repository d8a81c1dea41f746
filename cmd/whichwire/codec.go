package main

import (
	"slices"

	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/runner"
	"whichwire/internal/stage/codec"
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
			w, options, err := flags.prepare(cmd, inputs)
			if err != nil {
				return err
			}
			names, err := languages.resolve(options.Adapters)
			if err != nil {
				return err
			}
			rows, err := codec.Run(cmd.Context(), w, names, options)
			if err == nil && len(rows.Codecs) > 0 {
				more, compressErr := codec.Compressors(cmd.Context(), options)
				rows.Add(more)
				err = compressErr
			}
			return flags.finish(cmd, flags.collect(w, rows), err)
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

// resolve returns the languages asked for, after those that are needed anyway. With no --lang, each
// adapter brings its own language.
func (f *languageFlag) resolve(adapters []runner.Adapter, needed ...string) ([]string, error) {
	known := lang.Names(adapters)
	if err := checkChoices("lang", append(slices.Clone(known), allLanguages), f.given...); err != nil {
		return nil, err
	}
	asked := f.given
	if slices.Contains(asked, allLanguages) {
		asked = known
	}
	if len(asked) == 0 {
		if len(needed) == 0 {
			asked = []string{lang.Default}
		}
		for _, adapter := range adapters {
			asked = append(asked, adapter.Language)
		}
	}
	var names []string
	for _, name := range slices.Concat(needed, asked) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}
