// Package fetch is the stage that measures from sending a request to holding decoded values.
//
// Waiting is slow but cheap, and work is quick but easily disturbed. So the work (encode, compress,
// decompress, decode) is timed one fetch at a time with no link, the waiting is timed on many links at
// once, and a sample adds one of each.
package fetch

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"whichwire/internal/network/link"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/scratch"
	"whichwire/internal/workload"
)

// The shares of a budget that each step may take before the waiting gets the rest.
const (
	workShare = 0.15
	growShare = 0.1
	// leastWaiting is kept for the links even where a busy machine made the other steps overrun.
	leastWaiting = 0.4
)

// Options say where to fetch from, and over what.
type Options struct {
	Networks []link.Network
	// Server answers, started with Service. Where a library of its is a runner's, the default language's
	// server answers in its place, and the library's time comes from Codecs.
	Server  stage.End
	Service server.Options
	Codecs  []results.Codec
	// Target replaces the built-in service.
	Target *target.Target
	NoTLS  bool
	// CPUSlowdown slows the client's work. 0 means 1.
	CPUSlowdown float64
}

// Session keeps servers and clients warm from one call to the next, so that a caller can measure more
// once it has seen the first figures.
type Session struct {
	ctx      context.Context
	close    context.CancelFunc
	workload *workload.Workload
	common   stage.Options
	options  Options
	random   *rand.Rand

	services []*service
	pools    map[poolKey]*pool
	routes   []*route
	passed   sync.Map
	// uploads holds the files that clients send, and files the path of each that is written.
	uploads *scratch.Dir
	files   map[fileKey]string
	// notes has the skipped and failed rows, and the warnings.
	notes results.Rows
}

// Open starts nothing yet. The workload may be nil where there is a Target, whose URL is then fetched as
// it is. The caller must Close the session.
func Open(ctx context.Context, w *workload.Workload, common stage.Options, options Options) *Session {
	common.Effort, options.CPUSlowdown = common.Effort.OrDefault(), cmp.Or(options.CPUSlowdown, 1)
	s := &Session{
		workload: w, common: common, options: options, random: rand.New(rand.NewPCG(common.Seed, 0)),
		pools: map[poolKey]*pool{}, files: map[fileKey]string{},
	}
	s.ctx, s.close = context.WithCancel(ctx)
	return s
}

// Close ends every server and client. Rows still works.
func (s *Session) Close() {
	s.Release()
	for _, service := range s.services {
		_ = service.Stop()
	}
	if s.close(); s.uploads != nil {
		s.uploads.Remove()
	}
}

// Release ends the clients, once their payload is done with.
func (s *Session) Release() {
	eachAtOnce(slices.Collect(maps.Values(s.pools)), (*pool).close)
	clear(s.pools)
}

// Batch is the set-ups to measure on one payload, with one client.
type Batch struct {
	Payload workload.Payload
	Client  stage.End
	Setups  []results.Setup
}

// Measure times the set-ups' work, and their waiting on every network. Those that don't fit the budget
// get the slow-start model's waiting.
func (s *Session) Measure(batches []Batch, budget time.Duration) error {
	step := "Fetching " + batches[0].Payload.InWords()
	s.common.Progress.Start(step)
	routes, err := s.prepare(batches)
	if err != nil {
		return err
	}
	end, samples := time.Now().Add(budget), s.common.Effort.Fetches
	coreShare := s.timeWork(routes, 2*samples, share(budget, workShare))

	var trials []*trial
	for _, network := range s.options.Networks {
		for _, r := range working(routes) {
			// We can't see how busy the user's server is, so it gets one request at a time.
			r.trials[network] = newTrial(r, network, s.options.Target != nil)
			trials = append(trials, r.trials[network])
		}
	}
	left := func() time.Duration { return max(time.Until(end), share(budget, leastWaiting)) }
	growPools(trials, samples, left(), share(budget, growShare))
	schedule := scheduler{
		end: time.Now().Add(left()), seed: s.common.Seed, pending: queue(trials, samples, left()),
		progress: func(done, total int) { s.common.Progress.Step(step, done, total) },
	}
	schedule.run(s.ctx)
	if s.options.Target == nil {
		allowForABusyMachine(routes, trials, coreShare)
	}
	return s.ctx.Err()
}

// allowForABusyMachine corrects all the rows or none, since they are compared with each other.
func allowForABusyMachine(routes []*route, trials []*trial, coreShare float64) {
	starved := coreShare < starvedShare
	if starved || slices.ContainsFunc(trials, (*trial).ranLate) {
		for _, t := range trials {
			t.swamped = t.network.Emulated() && !t.network.TooFast() && t.network.LossPercent == 0
		}
	}
	if starved {
		for _, r := range routes {
			r.onAWholeCore(coreShare)
		}
	}
}

// prepare gives each set-up a route, with a checked server and a warm client.
func (s *Session) prepare(batches []Batch) ([]*route, error) {
	var added []*route
	for _, b := range batches {
		for _, setup := range b.Setups {
			added = append(added, s.newRoute(b.Payload, b.Client, setup))
		}
	}
	connect := s.connectToServices
	if s.options.Target != nil {
		connect = s.connectToTarget
	}
	added, err := connect(added)
	if err != nil {
		return nil, err
	}
	s.warmClients(working(added))
	s.routes = append(s.routes, added...)
	return added, s.ctx.Err()
}

func share(budget time.Duration, fraction float64) time.Duration {
	return time.Duration(float64(budget) * fraction)
}
