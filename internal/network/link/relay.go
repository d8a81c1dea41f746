package link

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/adapters/gonet"
	"gvisor.dev/gvisor/pkg/tcpip/network/ipv4"
	"gvisor.dev/gvisor/pkg/tcpip/stack"
)

// Link is a local port whose connections share one emulated network on their way to an upstream address.
type Link struct {
	upstream       string
	listener       net.Listener
	client, server *stack.Stack
	up, down       *port

	stop    context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	handshakes Handshakes
}

// Handshakes counts the connections that a Link has made, and the time that they took. A client's
// connect to the local port returns at once, so it meets this time in its first read.
type Handshakes struct {
	Count int
	Total time.Duration
}

// Relay listens on listen, and carries each connection over network to upstream, until Close.
// Both addresses are host:port. The seed decides which packets are lost.
func Relay(listen, upstream string, network Network, seed uint64) (*Link, error) {
	if !network.Emulated() {
		return nil, errors.New("loopback needs no relay")
	}
	l := &Link{
		upstream: upstream,
		up:       newPort(newWire(network, network.UpKbps, rand.New(rand.NewPCG(seed, 1)))),
		down:     newPort(newWire(network, network.DownKbps, rand.New(rand.NewPCG(seed, 2)))),
	}
	var err error
	if l.client, err = newHost(network, clientAddress, l.up); err != nil {
		return nil, err
	}
	if l.server, err = newHost(network, serverAddress, l.down); err != nil {
		l.client.Destroy()
		return nil, err
	}
	if l.listener, err = net.Listen("tcp", listen); err != nil {
		l.client.Destroy()
		l.server.Destroy()
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l.stop = stop
	l.running.Go(func() { l.up.deliver(ctx, l.down) })
	l.running.Go(func() { l.down.deliver(ctx, l.up) })
	l.running.Go(func() { l.accept(ctx) })
	return l, nil
}

// Addr is the host:port that clients connect to.
func (l *Link) Addr() string { return l.listener.Addr().String() }

// Lag covers every packet so far. Network.Warnings judges it.
func (l *Link) Lag() Lag { return l.up.lagSoFar().Plus(l.down.lagSoFar()) }

// Handshakes covers every connection so far.
func (l *Link) Handshakes() Handshakes {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.handshakes
}

// Close drops every connection.
func (l *Link) Close() error {
	l.stop()
	err := l.listener.Close()
	l.running.Wait()
	l.client.Destroy()
	l.server.Destroy()
	return err
}

func (l *Link) accept(ctx context.Context) {
	for {
		local, err := l.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Out of file descriptors: wait for a connection to end.
			time.Sleep(10 * time.Millisecond)
		default:
			l.running.Go(func() { l.carry(ctx, local) })
		}
	}
}

// carry joins local ↔ near ⇝ far ↔ upstream, where near and far are the emulated connection's ends.
func (l *Link) carry(ctx context.Context, local net.Conn) {
	accepted := time.Now()
	c := newConnection(ctx)
	defer c.close()
	c.own(local)

	// A listener for each connection pairs its two ends.
	listener, err := gonet.ListenTCP(l.server, tcpip.FullAddress{Addr: serverAddress}, ipv4.ProtocolNumber)
	if err != nil {
		return
	}
	c.own(listener)
	address := tcpip.FullAddress{Addr: serverAddress, Port: uint16(listener.Addr().(*net.TCPAddr).Port)}

	c.run(func() error {
		l.up.prompt(accepted)
		near, err := gonet.DialContextTCP(c.ctx, l.client, address, ipv4.ProtocolNumber)
		if err != nil {
			return err
		}
		l.mu.Lock()
		l.handshakes = Handshakes{l.handshakes.Count + 1, l.handshakes.Total + time.Since(accepted)}
		l.mu.Unlock()
		c.join(socket{near, l.up}, local, false)
		return nil
	})
	c.run(func() error {
		upstream, err := new(net.Dialer).DialContext(c.ctx, "tcp", l.upstream)
		if err != nil {
			return err
		}
		c.own(upstream)
		far, err := listener.Accept()
		if err != nil {
			return err
		}
		c.join(socket{far, l.down}, upstream, true)
		return nil
	})
}
