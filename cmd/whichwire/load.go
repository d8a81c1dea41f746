package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"whichwire/internal/measure/load"
	"whichwire/internal/results"
	"whichwire/internal/target"
	"whichwire/internal/toolchain"
	"whichwire/internal/workload"
)

func loadCommand() *cobra.Command {
	var flags loadFlags
	cmd := &cobra.Command{
		Use:   "load [INPUT...]",
		Short: "Latency, throughput and server cost under load",
		Long: "Starts the workload's service as a separate process and drives it in each format, or drives your own\n" +
			"server with --target. Latency counts from the intended send time.\n\n" + inputHelp,
		Example: `  whichwire load bank --users 20,100,300 --duration 10s
  whichwire load documents --operation save --rate 1000 --transport http1,grpc
  whichwire load beers --capacity 20ms
  whichwire load --target http://localhost:8080/orders --rate 200 --max-p99 50ms`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			w, options, err := flags.prepare(cmd, inputs)
			if err != nil {
				return err
			}
			rows, err := load.Run(cmd.Context(), w, options)
			r := flags.collect(w, rows)
			if w == nil {
				r.Workload.Name = options.Target.String()
			}
			return cmp.Or(flags.finish(cmd, r, err), brokenThreshold(rows, options))
		},
	}
	flags.register(cmd)
	return cmd
}

type loadFlags struct {
	measureFlags
	scenarioFlags
	stage   load.Options
	target  string
	headers []string
}

func (f *loadFlags) register(cmd *cobra.Command) {
	f.measureFlags.register(cmd)
	f.scenarioFlags.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("library").Usage = "libraries by `NAME`, or all (default: each format's usual one)"
	flags.DurationVar(&f.stage.CapacityP99, "capacity", 0, "search for the highest rate that keeps this `P99`, such as 50ms")
	flags.BoolVar(&f.stage.NoFloor, "no-floor", false, "leave out the rows of a handler with no codec")
	flags.StringVar(&f.stage.Server, "server", toolchain.Default, "`LANG` of the built-in service")
	flags.StringVar(&f.stage.Store, "store", "", "the service's `STORE`: memory (default), file:PATH or mongodb://HOST/DATABASE")
	flags.StringVar(&f.stage.Router, "router", "", "the Go service's `ROUTER`: net/http (default) or gin")
	flags.StringVar(&f.target, "target", "", "measure the server at this `URL`, not the built-in one")
	flags.StringArrayVar(&f.headers, "header", nil, "a `'NAME: VALUE'` to send to the target; repeat for more")
	complete(cmd, "server", toolchain.Names(nil))
	cmd.MarkFlagsMutuallyExclusive("target", "server")
}

// prepare returns a nil workload for a target with no INPUT.
func (f *loadFlags) prepare(cmd *cobra.Command, inputs []string) (w *workload.Workload, o load.Options, err error) {
	o = f.stage
	if err := f.apply(cmd, &o); err != nil {
		return nil, o, err
	}
	if o.Target, err = target.Parse(f.target, f.headers); err != nil {
		return nil, o, err
	}
	if o.Target != nil && len(inputs) == 0 {
		o.Options, err = f.options(nil)
		return nil, o, cmp.Or(err, f.checkOut())
	}
	if w, o.Options, err = f.measureFlags.prepare(cmd, inputs); err != nil {
		return nil, o, err
	}
	if len(f.Records) == 0 {
		o.Payloads = w.Payloads[:1]
	}
	return w, o, checkChoices("server", toolchain.Names(o.Adapters), o.Server)
}

// brokenThreshold is the error that sets the exit status. A case that gave no row has kept no threshold.
func brokenThreshold(rows results.Rows, o load.Options) error {
	if i := slices.IndexFunc(rows.Loads, func(row results.Load) bool { return row.Stopped != "" }); i >= 0 {
		row := rows.Loads[i]
		return fmt.Errorf("a threshold failed: %s as %s over %s: %s", row.Operation, row.Format, row.Transport, row.Stopped)
	}
	if len(rows.Failed) > 0 && (o.Overrides.MaxP99 > 0 || o.Overrides.MaxFailedPercent != nil) {
		return fmt.Errorf("a threshold failed: %s: %s", rows.Failed[0].What, rows.Failed[0].Reason)
	}
	return nil
}
