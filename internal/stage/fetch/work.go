package fetch

import (
	"slices"
	"time"

	"whichwire/internal/results/stats"
	"whichwire/internal/sys/clock"
)

// fewestFetches are made directly whatever the budget.
const fewestFetches = 3

const (
	// timeSlice is about how long a scheduler lets a program run. Shorter work is seldom interrupted.
	timeSlice = 2 * time.Millisecond
	// Under starvedShare of a core, most of what the clock shows is other programs' work.
	starvedShare = 0.5
	// mostProbes of that share are enough for a median.
	mostProbes = 5
)

// timeWork fetches each route with no link, one at a time, so that nothing competes with the encoding,
// compressing and decoding. It aims for the given number of fetches, and stops early after limit. But our own
// server always sends each of the payload's values, or two libraries' rows would be of different bodies.
// It returns the share of a core that a program got meanwhile.
func (s *Session) timeWork(routes []*route, fetches int, limit time.Duration) (coreShare float64) {
	giveUp := time.Now().Add(limit)
	var shares []float64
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
		interruptible := func(r *route) bool { return round < len(r.direct) && duration(r.direct[round].work()) > timeSlice }
		if len(shares) < mostProbes && slices.ContainsFunc(routes, interruptible) {
			shares = append(shares, clock.CoreShare(4*timeSlice))
		}
	}
	if len(shares) < fewestFetches {
		return 1
	}
	return stats.Summarize(shares).Median
}

// onAWholeCore takes out of the direct fetches the time that other programs had. Left in, it would multiply every
// codec's time, and with it the gain of a faster one.
func (r *route) onAWholeCore(coreShare float64) {
	r.starved = true
	for i := range r.direct {
		s := &r.direct[i]
		for _, phase := range []*float64{&s.transfer, &s.encode, &s.compress, &s.decompress, &s.decode} {
			*phase *= coreShare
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
