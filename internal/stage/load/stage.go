package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

const progressTask = "Load tests"

// tester is the state of one Run.
type tester struct {
	Options
	ctx      context.Context
	workload *workload.Workload
	// deadline is when the budget runs out. It is zero where there is none.
	deadline time.Time
	// grpc is true where any setting needs it. Every transport then meets the same build of the service.
	grpc bool
	// left counts the trials that haven't finished, of total.
	left, total int

	mu   sync.Mutex
	rows results.Rows
}

// Run measures every case that the options ask for. w may be nil where there is a Target.
func Run(ctx context.Context, w *workload.Workload, o Options) (results.Rows, error) {
	settings, err := Settings(w, o)
	if err != nil {
		return results.Rows{}, err
	}
	if err := o.check(w); err != nil {
		return results.Rows{}, err
	}
	o.Effort = o.Effort.OrDefault()
	s := &tester{Options: o, ctx: ctx, workload: w}
	if o.Target != nil {
		err = s.driveTarget(settings)
	} else {
		s.Server = cmp.Or(s.Server, "go")
		err = s.driveService(settings)
	}
	s.warnOfLimits()
	return s.rows, cmp.Or(ctx.Err(), err)
}

func (o Options) check(w *workload.Workload) error {
	flags := o.Overrides
	switch {
	case w == nil && o.Target == nil:
		return badinput.Errorf("load: nothing to measure; name an INPUT, or a server with --target")
	case o.Target != nil && (o.Store != "" || o.Router != ""):
		return badinput.Errorf("--store and --router shape the built-in service, which --target replaces; leave them out")
	case o.CapacityP99 < 0:
		return badinput.Errorf("--capacity: the p99 limit is negative; write it as 50ms")
	case o.CapacityP99 > 0 && (len(flags.Users) > 0 || flags.RampTo > 0 || flags.Rounds > 0 || flags.Pause > 0 || flags.MaxP99 > 0):
		return badinput.Errorf("--capacity tries constant rates against its own limit; leave out --users, --rounds, --pause, --max-p99 and any ramp")
	case o.CapacityP99 > 0 && o.Engine != nil:
		return badinput.Errorf("--capacity needs the built-in engine; leave out --engine")
	}
	return nil
}

// startBudget starts the clock. Builds come before it.
func (s *tester) startBudget() {
	if s.Budget > 0 {
		s.deadline = time.Now().Add(s.Budget)
	}
}

func (s *tester) plan(trials int) {
	s.left, s.total = trials, trials
	s.Progress.Step(progressTask, 0, s.total)
}

func (s *tester) advance(trials int) {
	s.left -= trials
	s.Progress.Step(progressTask, s.total-s.left, s.total)
}

// shareOf returns the time that some of the remaining trials may take together.
func (s *tester) shareOf(trials int) time.Duration {
	return time.Until(s.deadline) * time.Duration(trials) / time.Duration(max(s.left, trials))
}

// shapesOf returns the loads to try. A capacity search finds its own, so it needs only one to start from.
func (s *tester) shapesOf(setting Setting) []loadgen.Shape {
	if s.CapacityP99 > 0 {
		return setting.Shapes[:1]
	}
	return setting.Shapes
}

func (s *tester) compressionsFor(setting Setting) []string {
	names := unique(orElse(s.Compressions, []string{compress.None}))
	if len(s.Choices) > 0 {
		names = unique(append([]string{compress.None}, names...))
	}
	if setting.Transport != loadgen.GRPC {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		if name != compress.None {
			s.skip("load with "+name+" over grpc", "the generator doesn't compress gRPC messages", "use --transport http2 to measure compression")
		}
		return name != compress.None
	})
}

func (s *tester) add(rows results.Rows) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows.Add(rows)
}

func (s *tester) skip(what, reason, remedy string) {
	s.add(results.Rows{Skipped: []results.Skipped{{What: what, Reason: reason, Remedy: remedy}}})
}

func (s *tester) fail(t *trial, err error) {
	if s.ctx.Err() == nil {
		s.add(results.Rows{Failed: []results.Failed{{What: t.String(), Reason: err.Error()}}})
	}
}

func (s *tester) warn(code, format string, args ...any) {
	s.add(results.Rows{Warnings: []results.Warning{{Code: code, Message: fmt.Sprintf(format, args...)}}})
}
