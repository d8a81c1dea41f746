package codec

import (
	"errors"
	"math"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
)

// batch is a runner's answer to one line of input.
type batch struct {
	NS         float64  `json:"ns"`
	Allocs     *float64 `json:"allocs"`
	AllocBytes *float64 `json:"alloc_bytes"`
	// cores is how many the runner kept busy meanwhile, and newBytes is how far its peak memory rose.
	// Both are 0 where it wasn't watched.
	cores, newBytes float64
}

func (l *launch) run(operations int) (batch, error) {
	reply := batch{NS: -1}
	// Batches are sized to a fraction of a second, so patience for one operation covers them too.
	if err := l.Ask(operations, &reply, l.patience); err != nil {
		return reply, err
	}
	if reply.NS < 0 {
		return reply, errors.New(`its answer has no "ns"`)
	}
	return reply, nil
}

// sample warms an operation up and times it, switching to it first where the launch has another.
func (l *launch) sample(operation string, p pace) (sample, error) {
	if operation != l.operation {
		if err := l.Ask(operation, new(batch), l.patience); err != nil {
			return sample{}, err
		}
		l.operation = operation
	}
	if p.warmUp.Time >= runner.SlowWarmUp {
		return takeSample(l.runWatched, p)
	}
	return takeSample(l.run, p)
}

// runWatched is run, with a look at the runner's CPU time and memory on either side.
func (l *launch) runWatched(operations int) (batch, error) {
	before, errBefore := server.UsageOf(l.PID())
	reply, err := l.run(operations)
	if after, errAfter := server.UsageOf(l.PID()); errBefore == nil && errAfter == nil && reply.NS > 0 {
		reply.cores, reply.newBytes = float64(after.CPU-before.CPU)/reply.NS, float64(after.PeakBytes)-float64(before.PeakBytes)
	}
	return reply, err
}

// onItsOwn reports whether the loop had a core, and no JIT was compiling on another.
func (b batch) onItsOwn() bool { return b.cores > 0.9 && b.cores < 1.25 }

// grewHeap reports whether the runner took over 20 MB of new memory a second. A JVM does that for a while
// after its JIT is done, and the first touch of each page makes those batches up to four times slower.
func (b batch) grewHeap() bool { return b.newBytes > 20e6*b.NS/1e9 }

// pace is how long one launch warms up and is measured.
type pace struct {
	warmUp  runner.WarmUp
	measure time.Duration
	// rotation is the number of messages. A batch covers them evenly when it has time to.
	rotation int
	// stopsEarly ends the warm-up before its time, once the JIT and the heap have been at rest for jitIdle.
	stopsEarly bool
}

// jitIdle outlasts the pauses that a JIT leaves between its tiers.
const jitIdle = 350 * time.Millisecond

// sample is what one launch yields.
type sample struct {
	ns                 float64
	allocs, allocBytes *float64
	unsettled          bool
}

const (
	// A batch that beats the best before it by less than this shows that times have levelled off.
	levelled = 0.95
	// A sample that beats all of its warm-up by this much was still speeding up.
	stillFalling = 0.8
	// Warm-up gives up at this multiple of its least time.
	warmUpLimit = 10
	// A batch that grew the heap is taken again, until this multiple of the least warm-up.
	retakeLimit = 2
	mostGrowth  = 100
	mostCalls   = 1 << 30
)

// takeSample warms a runner up, and then times one batch. The batch is long, and its mean is used, so
// that garbage collections count. All clocks here are the runner's own.
func takeSample(run func(int) (batch, error), p pace) (sample, error) {
	least := float64(p.warmUp.Time)
	// fit sizes a batch from a known time per operation, trusting that only so far.
	fit := func(ns, each float64, last int) int {
		return int(max(1, min(math.Ceil(ns/max(each, 0.1)), float64(last)*mostGrowth, mostCalls)))
	}
	best, spent, calls, size := math.Inf(1), 0.0, 0, 1
	var s sample
	var each, idle float64
	step := least / 4
	if p.stopsEarly {
		step = float64(jitIdle) / 3
	}
	for {
		b, err := run(size)
		if err != nil {
			return s, err
		}
		each, spent, calls = b.NS/float64(size), spent+max(b.NS, 1e3), calls+size
		level := each >= levelled*best
		best = min(best, each)
		if idle += b.NS; !p.stopsEarly || !level || !b.onItsOwn() || b.grewHeap() {
			idle = 0
		}
		if (spent >= least || idle >= float64(jitIdle)) && calls >= p.warmUp.Calls && level {
			break
		}
		if spent >= warmUpLimit*least {
			s.unsettled = !level && calls > 2 // a slow call or two can't show a trend either way
			break
		}
		size = fit(step, each, size)
	}
	size = fit(float64(p.measure), each, size)
	if size > p.rotation {
		size -= size % p.rotation
	}
	b, err := run(size)
	for err == nil && b.grewHeap() && spent < retakeLimit*least {
		spent += max(b.NS, float64(p.measure))
		b, err = run(size)
	}
	if err != nil {
		return s, err
	}
	if b.NS == 0 {
		return s, errors.New("it reported no time for its work")
	}
	perOperation := func(total *float64) *float64 {
		if total == nil {
			return nil
		}
		return new(*total / float64(size))
	}
	s.ns, s.allocs, s.allocBytes = b.NS/float64(size), perOperation(b.Allocs), perOperation(b.AllocBytes)
	s.unsettled = s.unsettled || s.ns < stillFalling*best
	return s, nil
}
