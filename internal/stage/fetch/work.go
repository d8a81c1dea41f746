package fetch

import (
	"slices"
	"time"
)

// fewestFetches are made directly whatever the budget.
const fewestFetches = 3

// timeWork fetches each route with no link, one at a time, so that nothing competes with the encoding,
// compressing and decoding. It aims for the given number of fetches, and stops early after limit. But our own
// server always sends each of the payload's values, or two libraries' rows would be of different bodies.
func (s *Session) timeWork(routes []*route, fetches int, limit time.Duration) {
	giveUp := time.Now().Add(limit)
	for round := 0; round < max(fetches, mostValues); round++ {
		if time.Now().After(giveUp) {
			fetches = 0
		}
		left := slices.Clone(routes)
		s.random.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
		for len(left) > 0 {
			// A change of server costs a fetch, so a client first does all that it has with the one that it is on.
			at := max(0, slices.IndexFunc(left, func(r *route) bool { return r.err != nil || r.pool.upstream == r.upstream }))
			r := left[at]
			left = slices.Delete(left, at, at+1)
			wanted := max(fetches, fewestFetches)
			if s.options.Target == nil {
				wanted = max(wanted, len(r.requests))
			}
			if r.err == nil && s.ctx.Err() == nil && round < wanted && len(r.direct) <= round {
				r.err = r.fetchDirectly(s.options.Target == nil)
			}
		}
	}
}

func (r *route) next() request { return r.requests[len(r.direct)%len(r.requests)] }

// prime makes a fetch that isn't timed. It sets the compressors up, and has a client that keeps one
// connection open it to this route's server.
func (r *route) prime() error {
	_, err := take(r.pool.clients[0], r.next(), patience)
	r.primed, r.pool.upstream = true, r.upstream
	return err
}

func (r *route) fetchDirectly(ours bool) error {
	if !r.primed || ours && r.pool.upstream != r.upstream {
		if err := r.prime(); err != nil {
			return err
		}
	}
	s, err := take(r.pool.clients[0], r.next(), patience)
	if err == nil {
		r.direct = append(r.direct, s)
	}
	return err
}
