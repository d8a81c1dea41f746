package fetch

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/sys/crash"
)

const (
	// busyShare is how much of the machine the visits in flight may keep busy between them.
	busyShare = 0.3
	// mostClients bounds the processes, and so the links in use at once.
	mostClients = 32
	// aim is how soon the waiting should be over, where more clients can bring that about.
	aim = time.Second
)

// growPools adds clients to the pools that would otherwise not finish in time, for as long as limit allows.
func growPools(trials []*trial, samples int, left, limit time.Duration) {
	giveUp := time.Now().Add(limit)
	var routes []*route
	waiting, visits := map[*pool]time.Duration{}, map[*pool]int{}
	for _, t := range trials {
		if !t.alone && t.length < left && t.pool.warmUp.Time <= runner.SlowWarmUp {
			routes = append(routes, t.route)
			waiting[t.pool] += t.length * time.Duration(samples)
			visits[t.pool] += samples
		}
	}
	groups := byPool(routes)
	for size := 2; size <= mostClients/max(len(groups), 1); size++ {
		eachAtOnce(groups, func(group []*route) {
			t := group[0].pool
			behind := waiting[t] > time.Duration(len(t.clients))*min(aim, left*2/3)
			if behind && len(t.clients) < visits[t] && time.Now().Before(giveUp) {
				// A pool that can't grow only takes longer.
				_ = t.add(group[0].practice, runner.WarmUp{})
			}
		})
	}
}

// A job is one visit to make.
type job struct {
	*trial
	round int
}

type outcome struct {
	job
	client client
	visit  visit
	err    error
}

// A scheduler makes visits round by round until each trial has its samples or the time is up. It
// staggers their starts, so that the processors stay mostly idle however many links are waiting.
type scheduler struct {
	end      time.Time
	seed     uint64
	progress func(done, total int)

	pending  []job
	idle     map[*pool][]client
	inFlight int
	// exclusive is set while a trial runs alone.
	exclusive bool
	nextStart time.Time
}

// queue lists the visits round by round. In a round, long visits start first so that they overlap the
// short ones, but any that would hold a client for much of the time left goes last.
func queue(trials []*trial, samples int, left time.Duration) []job {
	rank := func(t *trial) (group int, within time.Duration) {
		switch {
		case t.length > left/2:
			return 2, t.length
		case t.alone: // these wait for the links to empty, so they stay together
			return 0, t.length
		default:
			return 1, -t.length
		}
	}
	order := slices.SortedStableFunc(slices.Values(trials), func(a, b *trial) int {
		groupA, withinA := rank(a)
		groupB, withinB := rank(b)
		return cmp.Or(cmp.Compare(groupA, groupB), cmp.Compare(withinA, withinB))
	})
	var jobs []job
	for round := range samples {
		for _, t := range order {
			jobs = append(jobs, job{t, round})
		}
	}
	return jobs
}

// run returns once no visit is in flight. One that has started is waited for however slow it is, since
// dropping those would flatter a lossy link.
func (s *scheduler) run(ctx context.Context) {
	s.idle = map[*pool][]client{}
	for _, j := range s.pending {
		s.idle[j.pool] = slices.Clone(j.pool.clients)
	}
	total, outcomes := len(s.pending), make(chan outcome)
	for {
		s.pending = slices.DeleteFunc(s.pending, func(j job) bool {
			return ctx.Err() != nil || j.failure != nil || time.Until(s.end) < j.length
		})
		s.progress(total-len(s.pending)-s.inFlight, total)
		if len(s.pending) == 0 && s.inFlight == 0 {
			return
		}
		var due <-chan time.Time
		at := s.ready()
		if at >= 0 {
			due = time.After(time.Until(s.nextStart))
		}
		select {
		case <-due:
			s.start(ctx, at, outcomes)
		case o := <-outcomes:
			s.finish(ctx, o)
		}
	}
}

// ready returns the place of the first job that may start, or -1.
func (s *scheduler) ready() int {
	at := slices.IndexFunc(s.pending, func(j job) bool { return j.alone || len(s.idle[j.pool]) > 0 })
	if at < 0 || s.exclusive || s.pending[at].alone && s.inFlight > 0 {
		return -1
	}
	return at
}

func (s *scheduler) start(ctx context.Context, at int, outcomes chan<- outcome) {
	j := s.pending[at]
	s.pending = slices.Delete(s.pending, at, at+1)
	c := s.idle[j.pool][0]
	s.idle[j.pool] = s.idle[j.pool][1:]
	s.inFlight++
	if s.exclusive = j.alone; !j.alone {
		s.nextStart = time.Now().Add(time.Duration(float64(j.cpu) / (busyShare * float64(runtime.GOMAXPROCS(0)))))
	}
	go func() {
		o := outcome{job: j, client: c}
		defer func() { outcomes <- o }()
		defer crash.Catch(&o.err)
		o.visit, o.err = j.visit(ctx, c, j.round, s.seed)
	}()
}

func (s *scheduler) finish(ctx context.Context, o outcome) {
	s.inFlight--
	s.exclusive = false
	s.idle[o.pool] = slices.Insert(s.idle[o.pool], 0, o.client)
	switch {
	case o.err == nil:
		o.visits = append(o.visits, o.visit)
	case ctx.Err() == nil:
		o.failure = cmp.Or(o.failure, o.err)
	}
}
