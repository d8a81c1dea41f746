package link

import (
	"context"
	"sync"
	"time"

	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/link/channel"
	"gvisor.dev/gvisor/pkg/tcpip/network/ipv4"
	"gvisor.dev/gvisor/pkg/tcpip/stack"

	"whichwire/internal/sys/clock"
)

// A port is a netstack's network card. What the stack writes to it goes over a wire to the other port.
type port struct {
	*channel.Endpoint
	sent chan struct{}

	mu       sync.Mutex
	wire     *wire
	inFlight []packet
	lag      Lag
	// cause is when the stack's latest prompt, a packet or a call, was meant to happen, and prompted is when it did.
	cause, prompted time.Time
}

// reaction is the longest that a busy machine takes over a prompt. Anything later comes from a TCP timer.
const reaction = 20 * time.Millisecond

// prompt notes something that the stack may answer with packets. Those count as sent at cause, so that
// the lateness of one round trip isn't passed on to the next.
func (p *port) prompt(cause time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.prompted = time.Now(); cause.After(p.cause) {
		p.cause = cause
	}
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
	if now.Sub(p.prompted) < reaction {
		now = p.cause
	}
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
		to.prompt(next.due)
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
