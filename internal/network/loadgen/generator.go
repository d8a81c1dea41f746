package loadgen

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/clock"
)

// watchEvery is how often a run checks its thresholds.
const watchEvery = 100 * time.Millisecond

// Generator runs a Case. It keeps its connections and adds to its figures from one Run to the next,
// so that a caller can warm up first, or take turns between cases.
type Generator struct {
	shape Shape
	// sharesCores is set for users of a server on this machine. A schedule keeps every core, so as never to be late.
	sharesCores bool
	// ctx ends with Close or the caller's context, and takes the requests in flight with it.
	ctx   context.Context
	close context.CancelFunc

	steps    []*rotation
	mix      *mix // nil where steps take turns
	senders  *senderPool
	recorder *recorder
	// users counts the closed model's users that haven't finished.
	users atomic.Int64
}

// New prepares a case's requests. It sends nothing.
func New(ctx context.Context, c Case) (*Generator, error) {
	if c.Open() == (c.Users > 0) || len(c.Steps) == 0 {
		return nil, errors.New("a case needs requests, and either users or a rate")
	}
	if c.Timeout <= 0 {
		c.Timeout = DefaultTimeout
	}
	g := &Generator{shape: c.Shape, sharesCores: !c.Open() && c.onThisMachine(), recorder: newRecorder(c.Shape)}
	g.ctx, g.close = context.WithCancel(ctx)
	if err := g.prepare(c); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *Generator) prepare(c Case) error {
	cl, err := newClient(g.ctx, c.Endpoint)
	if err != nil {
		return err
	}
	g.senders = newSenderPool(cl, c.Shape)
	g.mix = newMix(c.Steps)
	for _, step := range c.Steps {
		if len(step.Requests) == 0 {
			return errors.New("the step " + step.Name + " has no requests")
		}
		calls := make([]*call, len(step.Requests))
		for i, request := range step.Requests {
			if calls[i], err = newCall(cl, request); err != nil {
				return err
			}
		}
		g.steps = append(g.steps, &rotation{calls: calls})
	}
	return nil
}

// call returns what to send as a user's, or the schedule's, nth request.
func (g *Generator) call(n int) *call {
	if g.mix != nil {
		return g.steps[g.mix.next()].next()
	}
	return g.steps[n%len(g.steps)].next()
}

// Close ends the connections, and any Run.
func (g *Generator) Close() { g.close() }

// Run starts requests for the given time, or until the case's rounds are done or a threshold is lost,
// and then waits for those in flight. A length of 0 leaves the end to the rounds.
func (g *Generator) Run(length time.Duration) error {
	shape := g.shape
	shape.Duration = length
	return g.run(shape, g.recorder)
}

// WarmUp is Run at the case's starting load, with no figures kept and no thresholds.
func (g *Generator) WarmUp(length time.Duration) error {
	shape := g.shape
	shape.Duration, shape.RampTo, shape.MaxP99, shape.MaxFailedPercent = length, 0, 0, nil
	if g.shape.Open() && shape.Rate == 0 {
		shape.Rate = g.shape.RampTo / 10
	}
	return g.run(shape, newRecorder(shape))
}

// Answered counts the requests that have succeeded so far. It may be called during a Run.
func (g *Generator) Answered() int { return g.recorder.answered() }

// Figures returns what the runs so far have measured. The fields that name the case, and the server's, are empty.
func (g *Generator) Figures() results.Load { return g.recorder.figures() }

// run is the state of one Run.
type run struct {
	*Generator
	shape    Shape
	recorder *recorder
	start    time.Time
	// sending ends when no further request may start.
	sending context.Context
}

func (g *Generator) run(shape Shape, rec *recorder) error {
	if shape.Duration <= 0 && (shape.Open() || shape.Rounds <= 0) {
		return errors.New("a run needs a duration or rounds")
	}
	if g.sharesCores {
		defer keepToHalf()()
	}
	sending, stop := context.WithCancel(g.ctx)
	defer stop()
	cpuBefore := clock.CPUTime()
	r := &run{Generator: g, shape: shape, recorder: rec, start: time.Now(), sending: sending}
	rec.begin(r.start)

	done := make(chan struct{})
	go func() {
		defer close(done)
		if shape.Open() {
			r.followSchedule()
		} else {
			r.runUsers()
		}
	}()
	r.watch(done, stop)
	rec.end(time.Now(), clock.CPUTime()-cpuBefore)
	return g.ctx.Err()
}

func (r *run) watch(done <-chan struct{}, stop func()) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			if r.recorder.lost(r.plannedRequests()) {
				stop()
			}
		}
	}
}

// plannedRequests is the number that the whole run will make: known, or projected from its pace so far.
func (r *run) plannedRequests() int {
	switch {
	case r.shape.Open():
		return newPacer(r.shape).total()
	case r.shape.Rounds > 0:
		return r.shape.Users * r.shape.Rounds * len(r.steps)
	}
	share := time.Since(r.start).Seconds() / r.shape.Duration.Seconds()
	return int(float64(r.recorder.finished()) / min(1, share))
}

// send makes a call that was due at the given time, records it, and returns when it finished.
func (r *run) send(s sender, c *call, due, now time.Time, users int) (time.Time, outcome) {
	o := outcome{failure: causeNeverSent}
	finished := now
	if now.Sub(due) < r.shape.Timeout {
		o = s.send(c, now, now.Add(r.shape.Timeout), nil)
		finished = time.Now()
	}
	// A request that we cut off ourselves says nothing about the server.
	if o.err == nil || r.ctx.Err() == nil {
		r.recorder.add(sample{due: due, sent: now, finished: finished, outcome: o, bodyBytes: len(c.Body), users: users})
	}
	return finished, o
}
