package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// scenarioFlags say what a load test calls, and how hard.
type scenarioFlags struct {
	names     []string
	overrides workload.Scenario
	rate      string
	maxFailed float64
}

func (f *scenarioFlags) register(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &f.overrides
	flags.StringSliceVar(&f.names, "scenario", nil, "run the workload's scenarios of these `NAMES`; other flags replace their values")
	choiceList(cmd, &s.Operations, "operation", "what to call (default: the read that returns the payload)", workload.Operations)
	choiceList(cmd, &s.Transports, "transport", "how to call it (default http1)", workload.Transports)
	flags.IntSliceVar(&s.Users, "users", nil, fmt.Sprintf("closed model: one case for each count in this `LIST` (default %d)", load.DefaultUsers))
	flags.DurationVar(&s.Pause, "pause", 0, "`TIME` that a user waits after each reply")
	flags.IntVar(&s.Rounds, "rounds", 0, "end once each user has gone through the payloads `N` times")
	flags.StringVar(&f.rate, "rate", "", "open model: `N` requests per second, or a ramp as FROM:TO")
	flags.DurationVar(&s.Duration, "duration", 0, "`TIME` that each case lasts (default 3s)")
	flags.DurationVar(&s.Timeout, "timeout", 0, "`TIME` after which a request fails (default 30s)")
	flags.IntVar(&s.Connections, "connections", 0, "open at most `N` connections")
	flags.DurationVar(&s.MaxP99, "max-p99", 0, "stop, and exit 1, if the p99 passes this `TIME`")
	flags.Float64Var(&f.maxFailed, "max-failed", 0, "stop, and exit 1, if more than this `PERCENT` of requests fail")
}

// demand checks the flags, and returns the load that they ask for.
func (f *scenarioFlags) demand(cmd *cobra.Command) (demand load.Demand, err error) {
	s, flags := f.overrides, cmd.Flags()
	// A scenario reads 0 as "not given", so it would quietly turn into the default.
	for _, name := range []string{"duration", "timeout", "connections", "rounds", "max-p99", "capacity"} {
		if flag := flags.Lookup(name); flag != nil && flag.Changed && flag.Value.String() == flag.DefValue {
			return demand, badinput.Errorf("--%s: 0 is too small; give more, or leave the flag out", name)
		}
	}
	if flags.Changed("max-failed") {
		s.MaxFailedPercent = &f.maxFailed
	}
	if flags.Changed("rate") {
		if s.Rate, s.RampTo, err = parseRate(f.rate); err != nil {
			return demand, err
		}
	}
	return load.Demand{Scenarios: f.names, Overrides: s}, s.Check()
}

func parseRate(text string) (from, to float64, err error) {
	first, last, ramp := strings.Cut(text, ":")
	if from, err = strconv.ParseFloat(first, 64); err == nil && ramp {
		to, err = strconv.ParseFloat(last, 64)
	}
	if err != nil || (ramp && to <= 0) || (!ramp && from <= 0) {
		return 0, 0, badinput.Errorf("--rate %s: not a rate above 0; write requests per second as 1000, or a ramp as 100:1000", text)
	}
	return from, to, nil
}
