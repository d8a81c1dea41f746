package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"whichwire/internal/stage/load"
)

func loadCommand() *cobra.Command {
	var flags measureFlags
	var stage loadFlags
	var ends endFlags
	var engine engineFlags
	cmd := &cobra.Command{
		Use:   "load [INPUT...]",
		Short: "Latency, throughput and server cost under load",
		Long: "Starts the workload's service as a separate process and drives it in each format, or drives your own\n" +
			"server with --target. Latency counts from the intended send time.\n\n" + inputHelp,
		Example: `  whichwire load bank --users 20,100,300 --duration 10s
  whichwire load documents --operation save --rate 1000 --transport http1,grpc
  whichwire load beers --capacity 20ms
  whichwire load beers --engine locust --workers 4 --users 200
  whichwire load --target http://localhost:8080/orders --rate 200 --max-p99 50ms`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			options, err := stage.options(cmd)
			if err != nil {
				return err
			}
			w, common, to, err := ends.prepare(cmd, &flags, inputs)
			if err != nil {
				return err
			}
			if w != nil && len(flags.Records) == 0 {
				common.Payloads = w.Payloads[:1]
			}
			options.Options, options.Server, options.Target = common, ends.server, to
			stopEngine, err := engine.apply(cmd, &options)
			if err != nil {
				return err
			}
			defer stopEngine()
			rows, err := load.Run(cmd.Context(), w, options)
			return cmp.Or(flags.finish(cmd, flags.collect(w, rows), err), load.BrokenThreshold(w, options, rows))
		},
	}
	flags.register(cmd)
	stage.register(cmd)
	ends.register(cmd)
	ends.registerTarget(cmd)
	engine.register(cmd)
	cmd.Flags().Lookup("library").Usage = "libraries by `NAME`, or all (default: each format's usual one)"
	// The generator decodes nothing, so the client's language changes no figure here.
	cmd.Flags().Lookup("client").Hidden = true
	return cmd
}

// loadFlags are the load stage's own flags, which `run` has too.
type loadFlags struct {
	scenarioFlags
	stage load.Options
}

func (f *loadFlags) register(cmd *cobra.Command) {
	f.scenarioFlags.register(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.stage.CapacityP99, "capacity", 0, "search for the highest rate that keeps this `P99`, such as 50ms")
	flags.BoolVar(&f.stage.NoFloor, "no-floor", false, "leave out the rows of a handler with no codec")
	flags.StringVar(&f.stage.Store, "store", "", "the service's `STORE`: memory (default), file:PATH or mongodb://HOST/DATABASE")
	flags.StringVar(&f.stage.Router, "router", "", "the Go service's `ROUTER`: net/http (default) or gin")
}

// options checks the flags, and returns their part of the stage's options.
func (f *loadFlags) options(cmd *cobra.Command) (load.Options, error) {
	options := f.stage
	err := f.apply(cmd, &options)
	return options, err
}
