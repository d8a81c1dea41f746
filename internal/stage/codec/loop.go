package codec

import (
	"context"
	"math"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// Loop is one launch, verified and warmed up as Run's are, and left running. With it a benchmark can
// take turns with an outside timer.
type Loop struct {
	launch *launch
	// Each is the nanoseconds of one operation, as Run would have reported it.
	Each float64
}

// StartLoop launches a runner, samples the operations in turn, and stays on the last. The caller must Close the loop.
func StartLoop(ctx context.Context, r *stage.Runner, library runner.Library, payload workload.Payload, o stage.Options, operations ...string) (*Loop, error) {
	b, err := newBench(r.Workload, payload)
	if err != nil {
		return nil, err
	}
	defer b.close()
	l, err := b.launch(ctx, r, library, operations[0], true)
	if err != nil {
		return nil, err
	}
	var s sample
	for _, operation := range operations {
		if s, err = l.sample(operation, paceOf(r, o.Effort.OrDefault(), len(payload.Values))); err != nil {
			l.Close()
			return nil, err
		}
	}
	return &Loop{l, s.ns}, nil
}

// Batch runs for about the given time, and returns the nanoseconds of one operation.
func (l *Loop) Batch(length time.Duration) (float64, error) {
	size := math.Ceil(float64(length) / l.Each)
	b, err := l.launch.run(int(size))
	return b.NS / size, err
}

// Close ends the launch.
func (l *Loop) Close() { l.launch.Close() }
