package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"whichwire/internal/stage/size"
)

func sizeCommand() *cobra.Command {
	var flags measureFlags
	cmd := &cobra.Command{
		Use:   "size INPUT...",
		Short: "Bytes per format and compression",
		Long:  "Measures each payload's bytes in every format, raw and compressed. It compiles nothing.\n\n" + inputHelp,
		Example: `  whichwire size reply.json
  whichwire size beers --records single,10,100 --compression none,gzip`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			// By default, garbage may grow as large as the data before it is collected.
			debug.SetGCPercent(15)
			w, options, err := flags.prepare(cmd, inputs)
			if err != nil {
				return err
			}
			rows, err := size.Run(cmd.Context(), options)
			return flags.finish(cmd, flags.collect(w, rows), err)
		},
	}
	flags.register(cmd)
	return cmd
}
