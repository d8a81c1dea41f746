package loadgen

import (
	"context"
	"sync"
	"time"
)

// redialPause keeps users from spinning against a server that has gone.
const redialPause = 10 * time.Millisecond

// runUsers is the closed model: each user has one request in flight at most.
func (r *run) runUsers() {
	active := r.sending
	if r.shape.Duration > 0 {
		var cancel context.CancelFunc
		active, cancel = context.WithDeadline(active, r.start.Add(r.shape.Duration))
		defer cancel()
	}
	r.users.Store(int64(r.shape.Users))
	var users sync.WaitGroup
	for range r.shape.Users {
		users.Go(func() {
			defer r.users.Add(-1)
			r.actAsUser(active)
		})
	}
	users.Wait()
}

func (r *run) actAsUser(active context.Context) {
	var own sender // nil where users outnumber senders, and so queue for them
	if r.shape.Users <= r.senders.limit() {
		own, _ = r.senders.take(r.ctx)
		defer r.senders.put(own)
	}
	requests := r.shape.Rounds * len(r.steps)
	due := time.Now()
	for n := 0; ; n++ {
		s, now := own, due
		if own == nil {
			if s, _ = r.senders.take(r.sending); s == nil {
				return
			}
			now = time.Now()
		}
		finished, o := r.send(s, r.call(n), due, now, int(r.users.Load()))
		if own == nil {
			r.senders.put(s)
		}
		if n+1 == requests {
			return
		}
		pause := r.shape.Pause
		if o.err != nil {
			pause = max(pause, redialPause)
		}
		if due = finished; pause > 0 {
			select {
			case <-time.After(pause):
			case <-active.Done():
			}
			due = time.Now()
		}
		if active.Err() != nil {
			return
		}
	}
}
