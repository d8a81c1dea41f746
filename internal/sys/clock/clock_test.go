package clock

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"
)

func TestSleepersNeverWakeEarly(t *testing.T) {
	var sleepers sync.WaitGroup
	for _, d := range []time.Duration{-time.Hour, 0, time.Nanosecond, 200 * time.Microsecond, 20 * time.Millisecond} {
		sleepers.Go(func() {
			due := time.Now().Add(d)
			if err := Wait(t.Context(), due); err != nil || time.Now().Before(due) {
				t.Errorf("a wait of %v ended %v early, with error %v", d, time.Until(due), err)
			}
		})
	}
	sleepers.Wait()
}

func TestWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if err := Wait(ctx, time.Now().Add(time.Hour)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestCPUTimeCountsWorkButNotSleep(t *testing.T) {
	before := CPUTime()
	SleepUntil(time.Now().Add(300 * time.Millisecond))
	if used := CPUTime() - before; used > 150*time.Millisecond {
		t.Errorf("sleeping used %v", used)
	}
	before = CPUTime()
	for giveUp := time.Now().Add(30 * time.Second); CPUTime()-before < 10*time.Millisecond; {
		if time.Now().After(giveUp) {
			t.Fatal("spinning used no CPU time")
		}
	}
}
