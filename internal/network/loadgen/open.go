package loadgen

import (
	"sync"
	"time"

	"whichwire/internal/sys/clock"
)

// lateAfter is how far behind its schedule the generator may be before that is its own fault.
const lateAfter = 2 * time.Millisecond

type job struct {
	sender sender
	call   *call
	due    time.Time
}

// followSchedule is the open model. Latency counts from the scheduled time, so a stalled server can't
// hide its own queue. That queue takes no memory: it is the part of the schedule not yet reached.
func (r *run) followSchedule() {
	schedule := newPacer(r.shape)
	jobs := make(chan job)
	var workers sync.WaitGroup
	// queued is true from a wait for a connection until the schedule is caught up with.
	queued := false
	for n := range schedule.total() {
		due := r.start.Add(schedule.due(n))
		if clock.Wait(r.sending, due) != nil {
			break
		}
		if time.Since(due) < lateAfter {
			queued = false
		} else if !queued {
			r.recorder.addLate()
		}
		s, waited := r.senders.take(r.sending)
		if s == nil {
			break
		}
		queued = queued || waited

		j := job{s, r.call(n), due}
		select {
		case jobs <- j:
		default:
			workers.Go(func() { r.work(j, jobs) })
		}
	}
	close(jobs)
	workers.Wait()
	// The last request falls due one interval before the end, and the rate is over the whole length.
	_ = clock.Wait(r.sending, r.start.Add(r.shape.Duration))
}

// work stays for further jobs, since a new goroutine for each would grow a new stack for each.
func (r *run) work(j job, more <-chan job) {
	for ok := true; ok; j, ok = <-more {
		r.send(j.sender, j.call, j.due, time.Now(), r.senders.inUse())
		r.senders.put(j.sender)
	}
}
