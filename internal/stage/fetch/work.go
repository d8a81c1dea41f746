package fetch

import "time"

// fewestFetches are made directly whatever the budget.
const fewestFetches = 3

// timeWork fetches each route with no link, one at a time, so that nothing competes with the encoding,
// compressing and decoding. It aims for the given number of fetches, and for one of each of the payload's
// values, and stops early after limit.
func (s *Session) timeWork(routes []*route, fetches int, limit time.Duration) {
	giveUp := time.Now().Add(limit)
	for round := 0; round < fewestFetches || round < mostValues && time.Now().Before(giveUp); round++ {
		for _, i := range s.random.Perm(len(routes)) {
			r := routes[i]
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

func (r *route) fetchDirectly(ours bool) error {
	client, next := r.pool.clients[0], r.requests[len(r.direct)%len(r.requests)]
	// The first fetch sets the compressors up, and a client that keeps one connection must open another.
	if len(r.direct) == 0 || ours && r.pool.upstream != r.upstream {
		if _, err := take(client, next, patience); err != nil {
			return err
		}
	}
	r.pool.upstream = r.upstream
	s, err := take(client, next, patience)
	if err == nil {
		r.direct = append(r.direct, s)
	}
	return err
}
