package exchange

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
)

// Compatible reports whether one server can have both set-ups. It has one library and one text for each
// format, one level for each compression, and ETags for all or for none.
func Compatible(a, b results.Setup) bool {
	sameCodec := a.Format != b.Format || a.ServerLibrary == b.ServerLibrary && a.AsSent == b.AsSent
	sameCoding := a.Compression != b.Compression || a.Coding == b.Coding
	return sameCodec && sameCoding && (a.Validation == "") == (b.Validation == "")
}

// Group puts each item in the first group with all of which it goes together.
func Group[T any](items []T, together func(a, b T) bool) (groups [][]T) {
	for _, item := range items {
		at := slices.IndexFunc(groups, func(group []T) bool {
			return !slices.ContainsFunc(group, func(other T) bool { return !together(item, other) })
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// Configure returns the options of a server that has these compatible set-ups.
func Configure(options server.Options, setups []results.Setup) server.Options {
	options.Libraries, options.Codings = nil, nil
	for _, setup := range setups {
		if setup.ServerLibrary == results.FloorLibrary {
			options.Floor = true
		} else if setup.ServerLibrary != "" && !slices.Contains(options.Libraries, setup.ServerLibrary) {
			options.Libraries = append(options.Libraries, setup.ServerLibrary)
		}
		options.Codings = append(options.Codings, setup.Coding)
		options.AsSent, options.ETag = options.AsSent || setup.AsSent, setup.Validation != ""
		if setup.Transport == results.GRPC {
			options.GRPCListen = ":0"
		}
	}
	return options
}

// Endpoint is where a running server takes a transport.
func Endpoint(process *server.Process, transport string) loadgen.Endpoint {
	origin := process.URL
	if transport == results.GRPC {
		scheme, _, _ := strings.Cut(origin, "://")
		origin = scheme + "://" + process.GRPCAddress
	}
	return loadgen.Endpoint{Origin: origin, Transport: transport, Roots: process.Roots}
}

const (
	// A pass that costs less than this share of the best before it shows that a JIT is still at work.
	levelled = 0.93
	// Warming gives up at this multiple of its least time.
	warmUpLimit = 4
	// passes is how many fit in the least time.
	passes = 5
)

// Warm drives a server with each case in turn, until its CPU per request has levelled off. It reports
// false where it never did. A server that declares no warm-up gets none.
func Warm(ctx context.Context, process *server.Process, cases []loadgen.Case, least runner.WarmUp) (settled bool, err error) {
	if least.Time == 0 || len(cases) == 0 {
		return true, nil
	}
	generators := make([]*loadgen.Generator, len(cases))
	for i, c := range cases {
		if generators[i], err = loadgen.New(ctx, c); err != nil {
			return false, err
		}
		defer generators[i].Close()
	}
	best, calls, wasLevel := math.Inf(1), 0, false
	for start := time.Now(); ; {
		// Each case counts alike, however many of its requests fit in a turn.
		cost := 1.0
		for _, generator := range generators {
			each, answered, err := costOfTurn(process, generator, least.Time/passes/time.Duration(len(cases)))
			if err != nil {
				return false, err
			}
			cost, calls = cost*math.Pow(each, 1/float64(len(cases))), calls+answered
		}
		level, spent := cost >= levelled*best, time.Since(start)
		// One level pass may be luck, or a pause between a JIT's tiers.
		if spent >= least.Time && calls >= least.Calls && level && wasLevel || spent >= warmUpLimit*least.Time {
			return level, nil
		}
		best, wasLevel = min(best, cost), level
	}
}

func costOfTurn(process *server.Process, generator *loadgen.Generator, length time.Duration) (each float64, answered int, err error) {
	before, err := process.Usage()
	if err != nil {
		return 0, 0, err
	}
	answered = generator.Answered()
	if err := generator.Run(length); err != nil {
		return 0, 0, err
	}
	answered = generator.Answered() - answered
	after, err := process.Usage()
	return float64(after.CPU-before.CPU) / float64(max(answered, 1)), answered, err
}
