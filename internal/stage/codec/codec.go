// Package codec is the stage that times libraries and compressors.
package codec

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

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

// Run times every library of the given languages, on each payload.
func Run(ctx context.Context, w *workload.Workload, languages []string, o stage.Options) (results.Rows, error) {
	var rows results.Rows
	var runners []*stage.Runner
	for _, name := range languages {
		found, err := lang.Runners(name, o.Adapters)
		if err != nil {
			return rows, err
		}
		for _, language := range found {
			r, notes := stage.Prepare(ctx, w, language, o)
			if rows.Add(notes); r != nil {
				runners = append(runners, r)
			}
		}
	}
	if len(rows.Skipped)+len(rows.Failed) == 0 && ctx.Err() == nil {
		if err := checkLibraries(runners, o); err != nil {
			return rows, err
		}
	}
	for _, payload := range o.Payloads {
		if ctx.Err() != nil {
			break
		}
		if err := timePayload(ctx, w, payload, runners, o, &rows); err != nil {
			return rows, err
		}
	}
	return rows, ctx.Err()
}

func checkLibraries(runners []*stage.Runner, o stage.Options) error {
	var known []string
	for _, r := range runners {
		for _, library := range r.Listing.Libraries {
			known = append(known, library.Name)
		}
	}
	for _, name := range o.Libraries {
		if !slices.Contains(known, name) {
			return badinput.Errorf("--library: %q isn't in the chosen languages; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func timePayload(ctx context.Context, w *workload.Workload, payload workload.Payload, runners []*stage.Runner, o stage.Options, rows *results.Rows) error {
	var entrants []*entrant
	var trials []*trial
	for _, r := range runners {
		usable, skipped := r.Usable(payload, o)
		rows.Skipped = append(rows.Skipped, skipped...)
		for _, library := range usable {
			e := &entrant{runner: r, library: library}
			for _, operation := range r.Operations(library, payload) {
				if o.Operations.Allows(operation) {
					e.trials = append(e.trials, &trial{entrant: e, operation: operation})
				}
			}
			entrants, trials = append(entrants, e), append(trials, e.trials...)
		}
	}
	b, err := newBench(w, payload)
	if err != nil {
		return err
	}
	defer b.close()

	// Each round launches every trial once, in a new order, so that the machine's drift falls on all alike.
	effort, order, started := o.Effort.OrDefault(), rand.New(rand.NewPCG(o.Seed, 2)), time.Now()
	var planned time.Duration
	for round := 0; round < effort.Launches && ctx.Err() == nil; round++ {
		if spent := time.Since(started); o.Budget > 0 && round >= fewestLaunches && spent+spent/time.Duration(round) > o.Budget && spent > 2*planned {
			rows.Warnings = append(rows.Warnings, results.Warning{Code: "fewer-launches", Message: fmt.Sprintf(
				"payload %s is large, so its libraries got %d launches, not %d; `whichwire codec` gives them all", payload.Name, round, effort.Launches)})
			break
		}
		order.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
		for i, t := range trials {
			if t.failed || ctx.Err() != nil {
				continue
			}
			o.Progress.Step("Timing codecs on "+payload.Name, round*len(trials)+i, effort.Launches*len(trials))
			p := paceOf(t.runner, effort, len(payload.Values))
			planned += p.warmUp.Time + p.measure
			if err := t.launch(ctx, b, p); err != nil && ctx.Err() == nil {
				t.failed = true
				rows.Failed = append(rows.Failed, results.Failed{What: t.runner.What(t.library, payload), Reason: t.operation + ": " + err.Error()})
			}
		}
	}
	rows.Add(codecRows(payload, entrants))
	return nil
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
