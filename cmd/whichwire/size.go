package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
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
			// That would collect a small heap all the time. Memory that is never touched counts as data, and takes none.
			defer runtime.KeepAlive(make([]byte, 128<<20))
			j, err := flags.prepare(cmd, inputs, nil)
			if err != nil {
				return err
			}
			p := j.plan(cmd)
			err = p.Size()
			return flags.finish(cmd, flags.collect(j.workload, p.Rows), err)
		},
	}
	flags.register(cmd)
	return cmd
}
