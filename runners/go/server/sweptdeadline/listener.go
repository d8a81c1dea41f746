// Package sweptdeadline enforces connections' deadlines by looking them over now and then. net/http moves
// its deadlines several times a request, and a runtime timer for each move is a real share of a small
// request's CPU. A deadline here fires up to one period late.
package sweptdeadline

import (
	"net"
	"sync"
	"time"
)

// Listener hands out connections whose deadlines it sweeps.
type Listener struct {
	net.Listener
	open    sync.Map // of *conn
	stopped chan struct{}
}

// Listen wraps a listener, and sweeps until Stop.
func Listen(inner net.Listener, period time.Duration) *Listener {
	l := &Listener{Listener: inner, stopped: make(chan struct{})}
	go func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				for c := range l.open.Range {
					c.(*conn).read.sweep(now)
					c.(*conn).write.sweep(now)
				}
			case <-l.stopped:
				return
			}
		}
	}()
	return l
}

// Stop ends the sweeping. It is apart from Close, because connections outlive their listener.
func (l *Listener) Stop() { close(l.stopped) }

// Accept waits for the next connection.
func (l *Listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	tcp, ok := accepted.(*net.TCPConn)
	if !ok {
		return accepted, err
	}
	c := &conn{TCPConn: tcp, listener: l, read: deadline{apply: tcp.SetReadDeadline}, write: deadline{apply: tcp.SetWriteDeadline}}
	l.open.Store(c, nil)
	return c, nil
}

type conn struct {
	*net.TCPConn
	listener    *Listener
	read, write deadline
}

func (c *conn) SetReadDeadline(t time.Time) error  { return c.read.set(t) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.write.set(t) }

func (c *conn) SetDeadline(t time.Time) error {
	if err := c.read.set(t); err != nil {
		return err
	}
	return c.write.set(t)
}

func (c *conn) Close() error {
	c.listener.open.Delete(c)
	return c.TCPConn.Close()
}

// deadline is one direction's. The socket learns of it only once it has passed.
type deadline struct {
	mu      sync.Mutex
	at      time.Time
	applied bool
	apply   func(time.Time) error
}

// started tells, with no look at the clock, the long-past deadline that net/http sets to end a read at once.
var started = time.Now()

func (d *deadline) set(at time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	wasApplied := d.applied
	d.at, d.applied = at, !at.IsZero() && at.Before(started)
	switch {
	case d.applied:
		return d.apply(at)
	case wasApplied:
		return d.apply(time.Time{})
	default:
		return nil
	}
}

func (d *deadline) sweep(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.applied && !d.at.IsZero() && now.After(d.at) {
		d.applied = true
		_ = d.apply(d.at) // it fails only on a connection that has just closed
	}
}
