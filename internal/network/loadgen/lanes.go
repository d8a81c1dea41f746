package loadgen

import (
	"context"
	"sync"
)

// maxOpenLanes bounds the requests in flight in the open model when the user sets no cap, so that a
// stalled server can't exhaust memory or file descriptors. Further requests wait, and that counts as latency.
const maxOpenLanes = 2000

// lanePool lends lanes up to a limit. The lane returned last goes out first, so a light load keeps to
// a few warm connections.
type lanePool struct {
	client      client
	connections int
	lent        chan struct{} // one element for each lane in use

	mu   sync.Mutex
	idle []lane
	made int
}

func newLanePool(cl client, s Shape) *lanePool {
	limit := s.Users
	if s.Open() {
		limit = maxOpenLanes
	}
	if capped := s.Connections * cl.lanesPerConnection(); capped > 0 && (s.Open() || capped < limit) {
		limit = capped
	}
	return &lanePool{client: cl, connections: s.Connections, lent: make(chan struct{}, limit)}
}

// take returns nil if the context ends first. It reports whether it had to wait.
func (p *lanePool) take(ctx context.Context) (l lane, waited bool) {
	select {
	case p.lent <- struct{}{}:
	default:
		waited = true
		select {
		case p.lent <- struct{}{}:
		case <-ctx.Done():
			return nil, waited
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.idle); n > 0 {
		l, p.idle = p.idle[n-1], p.idle[:n-1]
		return l, waited
	}
	connection := p.made / p.client.lanesPerConnection()
	if p.connections > 0 {
		connection = p.made % p.connections
	}
	p.made++
	return p.client.lane(connection), waited
}

func (p *lanePool) put(l lane) {
	p.mu.Lock()
	p.idle = append(p.idle, l)
	p.mu.Unlock()
	<-p.lent
}

func (p *lanePool) limit() int { return cap(p.lent) }

func (p *lanePool) inUse() int { return len(p.lent) }
