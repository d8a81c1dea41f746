// Package codec is the stage that times libraries and compressors.
package codec

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

// Entry is a library, and the operations to time in it.
type Entry struct {
	stage.Library
	Operations []string
}

// Options say when a row may do with fewer launches than the effort gives.
type Options struct {
	// Budget is the time to fit in. 0 leaves it to the effort.
	Budget time.Duration
	// Settled, where set, reports that more launches of a row can change nothing, given the rows so far.
	Settled func(row results.Codec, rows []results.Codec) bool
}

// fewestLaunches is the least that a payload too large for the budget still gets.
const fewestLaunches = 3

// entrant is one library on one payload. It stands or falls whole.
type entrant struct {
	runner  *stage.Runner
	library runner.Library
	trials  []*trial
	// verified is set once an encode or a decode has kept every value.
	verified, failed bool
}

// trial is one of an entrant's operations.
type trial struct {
	*entrant
	operation  string
	samples    []sample
	firstCalls []float64
}

// Run times the entries on one payload.
func Run(ctx context.Context, w *workload.Workload, payload workload.Payload, common stage.Options, o Options, entries []Entry) (results.Rows, error) {
	b, err := newBench(w, payload)
	if err != nil {
		return results.Rows{}, err
	}
	defer b.close()
	return takeRounds(ctx, payload, common, o, entries, func(trials []*trial, p pace) error { return b.sample(ctx, trials, p) })
}

// takeRounds launches every trial once a round, in a new order, so that the machine's drift falls on all alike.
func takeRounds(ctx context.Context, payload workload.Payload, common stage.Options, o Options, entries []Entry, launch func([]*trial, pace) error) (rows results.Rows, err error) {
	var entrants []*entrant
	var open []*trial
	for _, entry := range entries {
		e := &entrant{runner: entry.Runner, library: entry.Library.Library}
		for _, operation := range entry.Operations {
			e.trials = append(e.trials, &trial{entrant: e, operation: operation})
		}
		entrants, open = append(entrants, e), append(open, e.trials...)
	}
	defer func() { rows.Add(codecRows(payload, entrants)) }()
	defer crash.Catch(&err)

	effort, order, started := common.Effort.OrDefault(), rand.New(rand.NewPCG(common.Seed, 2)), time.Now()
	var planned time.Duration
	launched := 0
	step := "Timing codecs on " + payload.InWords()
	for round := 0; round < effort.Launches && len(open) > 0 && ctx.Err() == nil; round++ {
		if spent := time.Since(started); o.Budget > 0 && round >= fewestLaunches && spent > o.Budget && spent > 2*planned {
			rows.Warnings = append(rows.Warnings, results.Warning{Code: "fewer-launches", Message: fmt.Sprintf(
				"%s is large, so its libraries got %d launches, not %d; `whichwire codec` gives them all", payload.InWords(), round, effort.Launches)})
			break
		}
		launches := launchesOf(open, round, effort)
		order.Shuffle(len(launches), func(i, j int) { launches[i], launches[j] = launches[j], launches[i] })
		total := launched + (effort.Launches-round)*len(open)
		if o.Settled != nil && round == 0 {
			total = 3 * len(open) / 2 // most rows settle at once
		}
		for _, trials := range launches {
			e := trials[0].entrant
			if !e.failed && ctx.Err() == nil {
				common.Progress.Step(step, launched, total)
				p := paceOf(e.runner, effort, len(payload.Values))
				// An early sample can be too high. A median absorbs that, but a row may settle on one launch.
				p.stopsEarly = p.stopsEarly && o.Settled == nil
				planned += time.Duration(len(trials)) * (p.warmUp.Time + p.measure)
				if err := launch(trials, p); err != nil && ctx.Err() == nil {
					e.failed = true
					rows.Failed = append(rows.Failed, results.Failed{What: e.runner.What(e.library, payload), Reason: err.Error()})
				}
			}
			launched += len(trials)
		}
		if o.Settled != nil && ctx.Err() == nil {
			soFar := codecRows(payload, entrants).Codecs
			open = slices.DeleteFunc(open, func(t *trial) bool { return t.failed || o.Settled(t.row(payload), soFar) })
		}
	}
	return rows, ctx.Err()
}

// launchesOf gives each trial a launch of its own, except where a runner can switch operations. Those of
// one library then share a launch, and take turns to come first.
func launchesOf(open []*trial, round int, effort stage.Effort) (launches [][]*trial) {
	for _, t := range open {
		if last := len(launches) - 1; last >= 0 && launches[last][0].entrant == t.entrant && t.runner.Listing.Switches && !effort.Everything {
			launches[last] = append(launches[last], t)
		} else {
			launches = append(launches, []*trial{t})
		}
	}
	for i, trials := range launches {
		first := round % len(trials)
		launches[i] = slices.Concat(trials[first:], trials[:first])
	}
	return launches
}

func paceOf(r *stage.Runner, effort stage.Effort, rotation int) pace {
	p := pace{warmUp: r.Language.WarmUp, rotation: rotation}
	p.warmUp.Time = max(p.warmUp.Time, effort.WarmUp)
	// On one core, a JIT at work can't be told from the loop.
	p.stopsEarly = p.warmUp.EndsAtRest && !effort.Everything && runtime.NumCPU() > 1
	// A runtime that needs a long warm-up also collects garbage less often, so it gets a longer batch.
	p.measure = max(effort.Batch, min(p.warmUp.Time/4, jitIdle))
	return p
}

// sample starts a runner, and takes one sample of each trial.
func (b *bench) sample(ctx context.Context, trials []*trial, p pace) error {
	// Only a launch's first operation shows its output, so the others are checked in launches of their own.
	for _, t := range trials[1:] {
		if len(t.firstCalls) == 0 {
			l, err := b.start(ctx, t)
			if err != nil {
				return err
			}
			l.Close()
		}
	}
	l, err := b.start(ctx, trials[0])
	if err != nil {
		return err
	}
	defer l.Close()
	for _, t := range trials {
		s, err := l.sample(t.operation, p)
		if err != nil {
			return fmt.Errorf("%s: %w", t.operation, err)
		}
		t.samples = append(t.samples, s)
	}
	return nil
}

// start launches a trial's operation, and checks its output the first time.
func (b *bench) start(ctx context.Context, t *trial) (*launch, error) {
	l, err := b.launch(ctx, t.runner, t.library, t.operation, len(t.firstCalls) == 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.operation, err)
	}
	t.verified, t.firstCalls = t.verified || !stage.ReadsOneField(t.operation), append(t.firstCalls, l.firstCall)
	return l, nil
}
