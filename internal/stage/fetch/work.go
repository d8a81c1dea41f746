package fetch

import (
	"context"
	"math/rand/v2"
	"time"
)

// timeWork fetches each route with no link, one at a time, so that nothing competes with the encoding,
// compressing and decoding. It makes up to the given number of rounds, and stops early after limit.
func timeWork(ctx context.Context, routes []*route, rounds int, limit time.Duration, random *rand.Rand) {
	const fewest = 3
	giveUp := time.Now().Add(limit)
	for round := 0; round < rounds && (round < fewest || time.Now().Before(giveUp)); round++ {
		for _, i := range random.Perm(len(routes)) {
			r := routes[i]
			if r.err != nil || ctx.Err() != nil {
				continue
			}
			var s sample
			if s, r.err = take(r.team.members[0], r.request(round), patience); r.err == nil {
				r.direct = append(r.direct, s)
			}
		}
	}
	for _, r := range routes {
		// The first round opened the connection and set the compressors up.
		if len(r.direct) >= fewest {
			r.direct = r.direct[1:]
		}
	}
}
