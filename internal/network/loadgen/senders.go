package loadgen

import (
	"context"
	"sync"
)

// maxOpenSenders bounds the requests in flight in the open model when the user sets no cap, so that a
// stalled server can't exhaust memory or file descriptors. Further requests wait, and that counts as latency.
const maxOpenSenders = 2000

// senderPool lends senders up to a limit. The sender returned last goes out first, so a light load keeps to
// a few warm connections.
type senderPool struct {
	client      client
	connections int
	lent        chan struct{} // one element for each sender in use

	mu   sync.Mutex
	idle []sender
	made int
}

func newSenderPool(cl client, s Shape) *senderPool {
	limit := s.Users
	if s.Open() {
		limit = maxOpenSenders
	}
	if capped := s.Connections * cl.sendersPerConnection(); capped > 0 && (s.Open() || capped < limit) {
		limit = capped
	}
	return &senderPool{client: cl, connections: s.Connections, lent: make(chan struct{}, limit)}
}

// take returns nil if the context ends first. It reports whether it had to wait.
func (p *senderPool) take(ctx context.Context) (s sender, waited bool) {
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
		s, p.idle = p.idle[n-1], p.idle[:n-1]
		return s, waited
	}
	connection := p.made / p.client.sendersPerConnection()
	if p.connections > 0 {
		connection = p.made % p.connections
	}
	p.made++
	return p.client.sender(connection), waited
}

func (p *senderPool) put(s sender) {
	p.mu.Lock()
	p.idle = append(p.idle, s)
	p.mu.Unlock()
	<-p.lent
}

func (p *senderPool) limit() int { return cap(p.lent) }

func (p *senderPool) inUse() int { return len(p.lent) }
