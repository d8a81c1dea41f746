// Package codec is the stage that times libraries and compressors.
package codec

import (
	"context"
	"fmt"
	"math/rand/v2"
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
	return takeRounds(ctx, payload, common, o, entries, func(t *trial, p pace) error { return t.launch(ctx, b, p) })
}

// takeRounds launches every trial once a round, in a new order, so that the machine's drift falls on all alike.
func takeRounds(ctx context.Context, payload workload.Payload, common stage.Options, o Options, entries []Entry, launch func(*trial, pace) error) (rows results.Rows, err error) {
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
		order.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
		total := launched + (effort.Launches-round)*len(open)
		if o.Settled != nil && round == 0 {
			total = 2 * len(open) // most rows settle at once
		}
		for _, t := range open {
			if launched++; t.failed || ctx.Err() != nil {
				continue
			}
			common.Progress.Step(step, launched-1, total)
			p := paceOf(t.runner, effort, len(payload.Values))
			planned += p.warmUp.Time + p.measure
			if err := launch(t, p); err != nil && ctx.Err() == nil {
				t.failed = true
				rows.Failed = append(rows.Failed, results.Failed{What: t.runner.What(t.library, payload), Reason: t.operation + ": " + err.Error()})
			}
		}
		if o.Settled != nil && ctx.Err() == nil {
			soFar := codecRows(payload, entrants).Codecs
			open = slices.DeleteFunc(open, func(t *trial) bool { return t.failed || o.Settled(t.row(payload), soFar) })
		}
	}
	return rows, ctx.Err()
}

func paceOf(r *stage.Runner, effort stage.Effort, rotation int) pace {
	warmUp := r.Language.WarmUp
	warmUp.Time = max(warmUp.Time, effort.WarmUp)
	// A runtime that needs a long warm-up also collects garbage less often, so it gets a longer batch.
	return pace{warmUp, max(effort.Batch, warmUp.Time/4), rotation}
}

func (t *trial) launch(ctx context.Context, b *bench, p pace) error {
	l, err := b.launch(ctx, t.runner, t.library, t.operation, len(t.samples) == 0)
	if err != nil {
		return err
	}
	defer l.Close()
	t.verified = t.verified || !stage.ReadsOneField(t.operation)
	s, err := takeSample(l.run, p)
	if err != nil {
		return err
	}
	t.samples, t.firstCalls = append(t.samples, s), append(t.firstCalls, l.firstCall)
	return nil
}
