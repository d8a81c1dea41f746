package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"whichwire/internal/network/link"
	"whichwire/internal/plan"
	"whichwire/internal/sys/badinput"
)

func fetchCommand() *cobra.Command {
	var flags measureFlags
	var network fetchFlags
	var ends endFlags
	var budget time.Duration
	cmd := &cobra.Command{
		Use:   "fetch INPUT...",
		Short: "Request-to-decoded time over emulated networks",
		Long: "Times a request from sending it to holding decoded values, over real TCP on an emulated link, on cold\n" +
			"and on warm connections. With --target and no INPUT, it fetches that URL as it is.\n\n" + inputHelp,
		Example: `  whichwire fetch beers --records 10,100 --network 4g,3g
  whichwire fetch reply.json --network 1600/750/150 --client js --cpu-slowdown 4
  whichwire fetch reply.json --target http://localhost:8080/orders`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			options, err := network.options()
			if err != nil {
				return err
			}
			if budget < 0 {
				return badinput.Errorf("--budget %v: negative; give a time such as 2m", budget)
			}
			j, err := flags.prepare(cmd, inputs, &ends)
			if err != nil {
				return err
			}
			p := j.plan(cmd)
			err = p.Fetch(options, budget)
			return flags.finish(cmd, flags.collect(j.workload, p.Rows), err)
		},
	}
	flags.register(cmd)
	network.register(cmd)
	ends.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("server", "target")
	cmd.Flags().DurationVar(&budget, "budget", 0, "the `TIME` to fit in; slower cases are estimated (default 1m for each payload)")
	return cmd
}

// fetchFlags are the fetch stage's own flags, which `run` has too.
type fetchFlags struct {
	networks    []string
	noTLS       bool
	cpuSlowdown float64
}

func (f *fetchFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.networks, "network", []string{link.Default},
		"a `LIST` of DOWN/UP/RTT[/LOSS] in kbit/s, ms and percent, or of: "+link.Names())
	complete(cmd, "network", strings.Split(link.Names(), ", "))
	flags.BoolVar(&f.noTLS, "no-tls", false, "use plain HTTP between the client and the built-in service")
	flags.Float64Var(&f.cpuSlowdown, "cpu-slowdown", 1, "make the client's CPU `N` times slower: for real in a browser, and as an estimate elsewhere")
}

// options checks the flags, and returns their part of the stage's options.
func (f *fetchFlags) options() (plan.Network, error) {
	if inRange := f.cpuSlowdown >= 1 && f.cpuSlowdown <= 1000; !inRange {
		return plan.Network{}, badinput.Errorf("--cpu-slowdown %v: out of range; give a factor from 1 to 1000, such as 4", f.cpuSlowdown)
	}
	networks, err := link.ParseAll(f.networks)
	if err == nil && len(networks) == 0 {
		err = badinput.Errorf("--network: it is empty; choose from %s", link.Names())
	}
	return plan.Network{Networks: networks, NoTLS: f.noTLS, CPUSlowdown: f.cpuSlowdown}, err
}
