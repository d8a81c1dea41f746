package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"whichwire/internal/plan"
)

func loadCommand() *cobra.Command {
	var flags measureFlags
	var shape loadFlags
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
			pressure, err := shape.options(cmd)
			if err != nil {
				return err
			}
			j, err := flags.prepare(cmd, inputs, &ends)
			if err != nil {
				return err
			}
			shape.applyTo(&j, &pressure, len(flags.Records) > 0)
			stopEngine, err := engine.apply(cmd, &pressure.Options, &j.stack)
			if err != nil {
				return err
			}
			defer stopEngine()
			p := j.plan(cmd)
			err = p.Load(pressure)
			return cmp.Or(flags.finish(cmd, flags.collect(j.workload, p.Rows), err), p.BrokenThreshold(pressure))
		},
	}
	flags.register(cmd)
	shape.register(cmd)
	ends.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("server", "target")
	engine.register(cmd)
	cmd.Flags().Lookup("library").Usage = "libraries by `NAME`, or all (default: each format's usual one)"
	// The generator decodes nothing, so the client's language changes no figure here.
	cmd.Flags().Lookup("client").Hidden = true
	return cmd
}

// loadFlags are the load stage's own flags, which `run` has too.
type loadFlags struct {
	scenario      scenarioFlags
	pressure      plan.Pressure
	store, router string
}

func (f *loadFlags) register(cmd *cobra.Command) {
	f.scenario.register(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.pressure.Options.CapacityP99, "capacity", 0, "search for the highest rate that keeps this `P99`, such as 50ms")
	flags.BoolVar(&f.pressure.NoFloor, "no-floor", false, "leave out the rows of a handler with no codec")
	flags.StringVar(&f.store, "store", "", "the service's `STORE`: memory (default), file:PATH or mongodb://HOST/DATABASE")
	flags.StringVar(&f.router, "router", "", "the Go service's `ROUTER`: net/http (default) or gin")
}

// options checks the flags that need no input.
func (f *loadFlags) options(cmd *cobra.Command) (pressure plan.Pressure, err error) {
	pressure = f.pressure
	pressure.Demand, err = f.scenario.demand(cmd)
	return pressure, err
}

// applyTo adds what the flags say of the server, and the payloads if the user chose them.
func (f *loadFlags) applyTo(j *job, pressure *plan.Pressure, chosen bool) {
	j.stack.Service.Store, j.stack.Service.Router = f.store, f.router
	if chosen {
		pressure.Demand.Payloads = j.options.Payloads
	}
}
