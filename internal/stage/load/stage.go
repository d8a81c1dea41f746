package load

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

const progressTask = "Load tests"

// tester is the state of one Run.
type tester struct {
	Options
	common   stage.Options
	ctx      context.Context
	workload *workload.Workload
	// left counts the trials that haven't finished, of total.
	left, total int

	mu   sync.Mutex
	rows results.Rows
}

// Run measures every variant of every test. w may be nil where there is a Target.
func Run(ctx context.Context, w *workload.Workload, common stage.Options, o Options, tests []Test) (rows results.Rows, err error) {
	common.Effort = common.Effort.OrDefault()
	o.Length = cmp.Or(o.Length, common.Effort.LoadTime)
	s := &tester{Options: o, common: common, ctx: ctx, workload: w}
	drive := s.driveService
	if o.Target != nil {
		drive = s.driveTarget
	}
	defer func() { rows = s.rows }()
	defer crash.Catch(&err)
	err = drive(tests)
	s.warnOfLimits()
	return s.rows, cmp.Or(ctx.Err(), err)
}

// Check refuses flags that don't go together.
func (o Options) Check(flags workload.Scenario) error {
	switch {
	case o.CapacityP99 < 0:
		return badinput.Errorf("--capacity: the p99 limit is negative; write it as 50ms")
	case o.CapacityP99 > 0 && (len(flags.Users) > 0 || flags.RampTo > 0 || flags.Rounds > 0 || flags.Pause > 0 || flags.MaxP99 > 0):
		return badinput.Errorf("--capacity tries constant rates against its own limit; leave out --users, --rounds, --pause, --max-p99 and any ramp")
	case o.CapacityP99 > 0 && o.Engine != nil:
		return badinput.Errorf("--capacity needs the built-in engine; leave out --engine")
	}
	return nil
}

func (s *tester) plan(trials int) {
	s.left, s.total = trials, trials
	s.common.Progress.Step(progressTask, 0, s.total)
}

func (s *tester) advance(trials int) {
	s.left -= trials
	s.common.Progress.Step(progressTask, s.total-s.left, s.total)
}

// shapesOf returns the loads to try. A capacity search finds its own, so it needs only one to start from.
func (s *tester) shapesOf(setting Setting) []loadgen.Shape {
	if s.CapacityP99 > 0 {
		return setting.Shapes[:1]
	}
	return setting.Shapes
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
