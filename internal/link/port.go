package link

import (
	"context"
	"sync"
	"time"

	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/link/channel"
	"gvisor.dev/gvisor/pkg/tcpip/network/ipv4"
	"gvisor.dev/gvisor/pkg/tcpip/stack"

	"whichwire/internal/clock"
)

// A port is a netstack's network card. What the stack writes to it goes over a wire to the other port.
type port struct {
	*channel.Endpoint
	sent chan struct{}

	mu       sync.Mutex
	wire     *wire
	inFlight []packet
	lag      Lag
}

type packet struct {
	*stack.PacketBuffer
	due time.Time
}

func newPort(w *wire) *port {
	endpoint := channel.New(0, mtu, "")
	// The wire loses packets but never damages one.
	endpoint.LinkEPCapabilities = stack.CapabilityTXChecksumOffload | stack.CapabilityRXChecksumOffload
	return &port{Endpoint: endpoint, wire: w, sent: make(chan struct{}, 1)}
}

// WritePackets fixes each packet's arrival as it is sent, so that late wake-ups don't add up.
func (p *port) WritePackets(packets stack.PacketBufferList) (int, tcpip.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	for _, sent := range packets.AsSlice() {
		if due, arrives := p.wire.send(now, sent.Size()); arrives {
			inbound := stack.NewPacketBuffer(stack.PacketBufferOptions{Payload: sent.ToBuffer()})
			p.inFlight = append(p.inFlight, packet{inbound, due})
		}
	}
	select {
	case p.sent <- struct{}{}:
	default:
	}
	return packets.Len(), nil
}

// deliver hands each packet to the other port when it is due, until ctx ends.
func (p *port) deliver(ctx context.Context, to *port) {
	for {
		next, ok := p.next(ctx)
		if !ok || clock.Wait(ctx, next.due) != nil {
			return
		}
		p.mu.Lock()
		p.lag = p.lag.Plus(Lag{1, time.Since(next.due)})
		p.mu.Unlock()
		to.InjectInbound(ipv4.ProtocolNumber, next.PacketBuffer)
		next.DecRef()
	}
}

func (p *port) next(ctx context.Context) (packet, bool) {
	for {
		p.mu.Lock()
		if len(p.inFlight) > 0 {
			next := p.inFlight[0]
			p.inFlight = p.inFlight[1:]
			p.mu.Unlock()
			return next, true
		}
		p.mu.Unlock()
		select {
		case <-p.sent:
		case <-ctx.Done():
			return packet{}, false
		}
	}
}

func (p *port) lagSoFar() Lag {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lag
}
