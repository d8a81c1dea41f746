// Package fetch is the stage that measures from sending a request to holding decoded values.
//
// Waiting is slow but cheap, and work is quick but easily disturbed. So the work (encode, compress,
// decompress, decode) is timed one fetch at a time with no link, the waiting is timed on many links at
// once, and a sample adds one of each.
package fetch

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/link"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/workload"
)

// The shares of a payload's time that each step may take before the waiting gets the rest.
const (
	warmShare      = 0.2
	workShare      = 0.15
	reinforceShare = 0.1
	// leastWaiting is kept for the links even where a busy machine made the other steps overrun.
	leastWaiting = 0.4
)

type fetcher struct {
	Options
	workload *workload.Workload
	rows     results.Rows
	random   *rand.Rand
	lags     map[link.Network]link.Lag

	clientEnd, serverEnd end
	services             services
	// standIn means that the Go service answers for a language that has no server.
	standIn bool
}

// Run measures each payload. The workload may be nil where there is a Target, whose URL is then
// fetched as it is.
func Run(ctx context.Context, w *workload.Workload, options Options) (results.Rows, error) {
	if err := options.complete(); err != nil {
		return results.Rows{}, err
	}
	s := &fetcher{Options: options, workload: w, random: rand.New(rand.NewPCG(options.Seed, 0)), lags: map[link.Network]link.Lag{}}
	if s.Target != nil {
		s.Server = target.Name
	}
	err := s.run(ctx)
	s.reportNetworks(s.Networks)
	return s.rows, cmp.Or(ctx.Err(), err)
}

func (s *fetcher) run(ctx context.Context) error {
	if ready, err := s.build(ctx); !ready || err != nil {
		return err
	}
	end := time.Now().Add(s.Budget)
	defer s.services.stop()
	if !s.startServer(ctx) {
		return nil
	}
	if err := s.checkLibraries(); err != nil {
		return err
	}
	for i, payload := range s.Payloads {
		allowance := s.Effort.FetchTime
		if s.Budget > 0 {
			allowance = max(0, time.Until(end)) / time.Duration(len(s.Payloads)-i)
		}
		if err := s.measure(ctx, payload, span{time.Now(), time.Now().Add(allowance)}); err != nil {
			return err
		}
	}
	return nil
}

func (s *fetcher) measure(ctx context.Context, payload workload.Payload, within span) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task := "Fetching " + payload.Name
	s.Progress.Start(task)
	routes, err := s.routes(ctx, payload)
	if err != nil || len(routes) == 0 {
		return err
	}
	defer eachAtOnce(byTeam(routes), func(group []*route) { group[0].team.close() })

	samples := s.Effort.Fetches
	warm(routes, min(within.share(warmShare), time.Minute))
	timeWork(ctx, routes, 2*samples+1, within.share(workShare), s.random)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.reportRoutes(routes)

	var trials []*trial
	for _, network := range s.Networks {
		for _, r := range working(routes) {
			// We can't see how busy the user's server is, so it gets one request at a time.
			trials = append(trials, newTrial(r, network, s.Target != nil))
		}
	}
	reinforce(trials, samples, max(time.Until(within.end), within.share(leastWaiting)), within.share(reinforceShare))
	left := max(time.Until(within.end), within.share(leastWaiting))
	schedule := scheduler{
		end: time.Now().Add(left), seed: s.Seed, pending: queue(trials, samples, left),
		progress: func(done, total int) { s.Progress.Step(task, done, total) },
	}
	// Only loss or a stalled server makes a visit outlast its plan by this much.
	waiting, stop := context.WithTimeout(ctx, left+left/10+time.Second)
	defer stop()
	schedule.run(waiting)
	s.reportTrials(trials, ctx.Err() != nil)
	return ctx.Err()
}

func (s *fetcher) compressions() []string {
	var names []string
	for _, name := range compress.Names() {
		if s.Compressions.Allows(name) {
			names = append(names, name)
		}
	}
	return names
}
