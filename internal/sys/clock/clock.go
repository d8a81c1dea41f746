// Package clock sleeps more precisely than the time package, and reads this process's CPU time.
package clock

import (
	"context"
	"sync"
	"time"
)

// coarseMargin covers the lateness of a Go timer, which on Linux rounds up to whole milliseconds.
const coarseMargin = 3 * time.Millisecond

var alarms = sync.Pool{New: func() any { return newAlarm() }}

// SleepUntil returns at t, or at once if t has passed. It never returns early, and holds no thread
// while it waits.
func SleepUntil(t time.Time) {
	if time.Until(t) <= 0 {
		return
	}
	a := alarms.Get().(*alarm)
	defer alarms.Put(a)
	for wait := time.Until(t); wait > 0; wait = time.Until(t) {
		a.sleep(wait)
	}
}

// CoreShare does some work, and returns the share of that time for which it had a core.
func CoreShare(work time.Duration) float64 {
	// Two readings of the clock are this far apart only when something else ran between them.
	const pause = 100 * time.Microsecond
	started := time.Now()
	var ran, last time.Duration
	for ran < work {
		now := time.Since(started)
		ran += min(now-last, pause)
		last = now
	}
	return float64(ran) / float64(last)
}

// Wait is SleepUntil, except that it returns the context's error soon after the context ends.
func Wait(ctx context.Context, t time.Time) error {
	if wait := time.Until(t); wait > 2*coarseMargin {
		timer := time.NewTimer(wait - coarseMargin)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	SleepUntil(t)
	return ctx.Err()
}
