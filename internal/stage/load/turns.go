package load

import (
	"math/rand/v2"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/stage/exchange"
	"whichwire/internal/sys/crash"
	"whichwire/runners/go/server/contract"
)

const (
	// maxResidentBytes bounds the memory of the services that run at once.
	maxResidentBytes = 4 << 30
	shortestTurn     = 10 * time.Millisecond
	// fewestTurns are taken whatever the budget, so that a row shows something of its noise.
	fewestTurns = 2
)

// contender is a trial that takes turns with others.
type contender struct {
	*trial
	generator *loadgen.Generator
	parts     []*slice
}

// canTakeTurns is false where the user asked for a load that a break would change, or where the
// services can't run side by side.
func (s *tester) canTakeTurns(trials []*trial) bool {
	setting := trials[0].setting
	return setting.unshaped && s.Engine == nil && s.CapacityP99 == 0 && s.Service.Listen == "" &&
		setting.Operation != contract.Save && contract.StoreKind(s.Service.Store) == contract.MemoryStore &&
		int64(len(byService(trials)))*s.ServiceBytes < maxResidentBytes
}

// takeTurns runs the trials in short slices, one at a time and in shuffled order, so that a slow spell
// of the machine falls on all of them alike. Each library has a service of its own.
func (s *tester) takeTurns(trials []*trial) error {
	groups := byService(trials)
	services := make([]*service, len(groups))
	var starts errgroup.Group
	starts.SetLimit(runtime.NumCPU())
	for i, group := range groups {
		starts.Go(func() (err error) {
			defer crash.Catch(&err)
			services[i], err = s.serve(group)
			return err
		})
	}
	err := starts.Wait()
	for i, service := range services {
		if err == nil && service != nil {
			err = s.settle(service, groups[i])
		}
	}
	if err == nil {
		err = s.alternate(trials)
	}
	for i, service := range services {
		if service != nil {
			s.stop(service, groups[i]...)
		}
	}
	for _, t := range trials {
		s.report(t)
	}
	s.advance(len(trials))
	return err
}

func byService(trials []*trial) [][]*trial {
	return exchange.Group(trials, func(a, b *trial) bool {
		x, y := a.variant, b.variant
		return x.ServerLibrary == y.ServerLibrary && x.Objects == y.Objects && exchange.Compatible(x.Setup, y.Setup)
	})
}

// alternate sets the figures of the trials that have a service.
func (s *tester) alternate(trials []*trial) error {
	var contenders []*contender
	var weights float64
	for _, t := range trials {
		if t.service == nil {
			continue
		}
		generator, err := loadgen.New(s.ctx, t.Case)
		if err != nil {
			return err
		}
		defer generator.Close()
		contenders, weights = append(contenders, &contender{trial: t, generator: generator}), weights+t.weight()
	}
	if len(contenders) == 0 {
		return nil
	}
	end := time.Now().Add(time.Duration(weights * float64(s.Length)))
	err := s.runRounds(contenders, weights, end)
	for _, c := range contenders {
		c.service.charge(nil)
	}
	for _, c := range contenders {
		if len(c.parts) > 0 {
			c.figures = new(c.generator.Figures())
			addServerCost(c.figures, c.parts, s.common.Effort.LoadSamples, c.service.reading.PeakBytes)
		}
	}
	return err
}

// runRounds gives every contender one turn in each round. Round 0 is the warm-up.
func (s *tester) runRounds(contenders []*contender, weights float64, end time.Time) error {
	random := rand.New(rand.NewPCG(s.common.Seed, 0))
	// overrun is how far the last round outlasted its turns, by waiting for requests in flight.
	var overrun time.Duration
	for round := 0; round <= s.common.Effort.LoadSamples; round++ {
		began := time.Now()
		if round > fewestTurns && began.Add(overrun).After(end) {
			break
		}
		planned := end.Sub(began)/time.Duration(s.common.Effort.LoadSamples+1-round) - overrun
		turn := max(float64(planned)/weights, float64(shortestTurn))
		for _, i := range random.Perm(len(contenders)) {
			c := contenders[i]
			if err := c.takeTurn(time.Duration(turn*c.weight()), round == 0); err != nil {
				return err
			}
		}
		overrun = max(0, time.Since(began)-time.Duration(turn*weights))
		s.common.Progress.Step(progressTask, s.total-s.left+len(contenders)*round/s.common.Effort.LoadSamples, s.total)
	}
	return nil
}

func (c *contender) takeTurn(length time.Duration, warmUp bool) error {
	if warmUp {
		return c.generator.WarmUp(length)
	}
	part, before := new(slice), c.generator.Answered()
	c.parts = append(c.parts, part)
	c.service.charge(part)
	err := c.generator.Run(length)
	part.answered = c.generator.Answered() - before
	return err
}

func (t *trial) weight() float64 {
	if t.isFloor() {
		return floorShare
	}
	return 1
}
