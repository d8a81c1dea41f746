package fetch

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/runner"
	"whichwire/internal/sys/crash"
	"whichwire/internal/sys/lists"
)

// A pool is the clients that run one library. The first is fully warmed, and times the work. The others
// are there to wait on more links at once.
type pool struct {
	start  func() (client, error)
	warmUp runner.WarmUp

	clients []client
	// upstream is where the first client last fetched from directly.
	upstream string
}

type poolKey struct{ payload, language, library, transport string }

// warmClients gives each route a pool, and each new pool its first client. Our own servers are primed here,
// side by side.
func (s *Session) warmClients(routes []*route) {
	for _, r := range routes {
		key := poolKey{r.payload.Name, r.client.Language.Name, r.ClientLibrary, r.Transport}
		if s.pools[key] == nil {
			s.pools[key] = s.newPool(r)
		}
		r.pool = s.pools[key]
	}
	eachAtOnce(byPool(routes), func(group []*route) {
		if p := group[0].pool; len(p.clients) == 0 {
			err := p.add(group[0].practice, p.warmUp)
			for _, r := range group {
				r.err = cmp.Or(r.err, err)
			}
		}
		for _, r := range group {
			if r.err == nil && s.options.Target == nil {
				r.err = r.prime()
			}
		}
	})
}

func (s *Session) newPool(r *route) *pool {
	library, decodes := r.client.Find(r.ClientLibrary)
	if !decodes {
		return &pool{start: func() (client, error) { return newBareClient(s.ctx, s.options.Target), nil }}
	}
	return &pool{warmUp: library.Runner.Language.WarmUp, start: func() (client, error) {
		return s.startRunner(r, library)
	}}
}

// add starts a client, and has it practise for as long as warmUp asks.
func (p *pool) add(practice request, warmUp runner.WarmUp) error {
	c, err := p.start()
	if err != nil {
		return err
	}
	start := time.Now()
	for calls := 1; practice.URL != ""; calls++ {
		// The code that connects needs warming too.
		practice.NewConnection = calls%16 == 1
		if _, err := take(c, practice, patience); err != nil {
			c.Close()
			return fmt.Errorf("warming up: %w", err)
		}
		if spent := time.Since(start); spent >= warmUp.Time && (calls >= warmUp.Calls || spent >= 2*warmUp.Time) {
			break
		}
	}
	p.clients = append(p.clients, c)
	return nil
}

func (p *pool) close() {
	for _, c := range p.clients {
		c.Close()
	}
}

func byPool(routes []*route) [][]*route {
	return lists.GroupBy(routes, func(r *route) *pool { return r.pool })
}

// eachAtOnce runs work that isn't timed on every core.
func eachAtOnce[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error {
			defer crash.Catch(nil)
			work(item)
			return nil
		})
	}
	_ = group.Wait()
}
