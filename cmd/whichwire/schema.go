package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/report"
	"whichwire/internal/sys/badinput"
)

func schemaCommand() *cobra.Command {
	var flags inputFlags
	var output outputFlags
	var language string
	var exporters []string
	for _, l := range lang.All {
		if l.Export != nil {
			exporters = append(exporters, l.Name)
		}
	}
	cmd := &cobra.Command{
		Use:   "schema INPUT... --out DIR",
		Short: "Write schema.proto and schema.fbs",
		Long:  "Writes the schema that the figures are for: schema.proto with its imports, and schema.fbs.\n\n" + inputHelp,
		Example: `  whichwire schema reply.json --out schemas
  whichwire schema tasks --lang swift --out TasksClient`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if language != "" {
				if err := checkChoices("lang", exporters, language); err != nil {
					return err
				}
			}
			w, err := flags.load(cmd, inputs)
			if err != nil {
				return err
			}
			display.Clear()
			report.Warnings(cmd.ErrOrStderr(), w.Warnings)
			if err := output.checkOut(); err != nil {
				return err
			}
			if sameFile(w.Schema.Source.Name, filepath.Join(output.out, "schema.proto")) {
				return badinput.Errorf("--out: writing there would replace your own %s; name another folder", w.Schema.Source.Name)
			}
			if err := w.Schema.Source.Write(output.out); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(output.out, "schema.fbs"), []byte(w.Schema.FBS(w.Payloads[0].Message)), 0o644); err != nil {
				return err
			}
			written := "schema.proto and schema.fbs"
			if language != "" {
				exporter, _ := lang.Find(language, nil) // checked above
				if err := exporter.Export(w, output.out); err != nil {
					return err
				}
				written = "schema.proto, schema.fbs and a " + language + " package"
			}
			cmd.PrintErrf("Wrote %s in %s. The root message is %s.\n", written, output.out, w.Payloads[0].Message.Desc.FullName())
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&output.out, "out", defaultOut, "`DIR` to write into")
	cmd.Flags().StringVar(&language, "lang", "", "also write models, codecs and a client in this `LANG`: "+strings.Join(exporters, ", "))
	complete(cmd, "lang", exporters)
	return cmd
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
