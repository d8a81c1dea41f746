package fetch

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/runner"
)

// A team is the clients that run one library. The first is fully warmed, and times the work. The others
// are there to wait on more links at once.
type team struct {
	start   func() (client, error)
	warmUp  runner.WarmUp
	canDial bool

	members []client
	// unsettled means that the budget cut the first member's warm-up short.
	unsettled bool
}

// slowWarmUp marks a runtime with a JIT compiler, whose HTTP client too is slow in a new process.
const slowWarmUp = 250 * time.Millisecond

// recruit adds a client that has practised for as long as warmUp asks, or until limit has passed.
func (t *team) recruit(practice request, warmUp runner.WarmUp, limit time.Duration) error {
	giveUp := time.Now().Add(limit)
	c, err := t.start()
	if err != nil {
		return err
	}
	start := time.Now()
	for calls := 1; practice.URL != ""; calls++ {
		// The code that connects needs warming too.
		practice.NewConnection = calls%16 == 1
		if _, err := take(c, practice, patience); err != nil {
			c.Close()
			return err
		}
		spent := time.Since(start)
		if spent >= warmUp.Time && (calls >= warmUp.Calls || spent >= 10*warmUp.Time) {
			break
		}
		if time.Now().After(giveUp) {
			t.unsettled = spent < warmUp.Time && warmUp.Time > slowWarmUp
			break
		}
	}
	t.members = append(t.members, c)
	return nil
}

func (t *team) close() {
	for _, c := range t.members {
		c.Close()
	}
}

// byTeam groups routes, in the order of each team's first.
func byTeam(routes []*route) [][]*route {
	var groups [][]*route
	for _, r := range routes {
		at := slices.IndexFunc(groups, func(group []*route) bool { return group[0].team == r.team })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], r)
	}
	return groups
}

// eachAtOnce runs work that isn't timed on every core.
func eachAtOnce[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait()
}

// warm gives each team its first member, within about limit in all.
func warm(routes []*route, limit time.Duration) {
	groups := byTeam(routes)
	turns := (len(groups) + runtime.GOMAXPROCS(0) - 1) / runtime.GOMAXPROCS(0)
	eachAtOnce(groups, func(group []*route) {
		t := group[0].team
		err := t.recruit(group[0].practice, t.warmUp, limit/time.Duration(turns))
		for _, r := range group {
			r.err = cmp.Or(r.err, err)
		}
	})
}
