package fetch

import (
	"context"
	"time"

	"whichwire/internal/network/link"
)

// A trial is one route over one network.
type trial struct {
	*route
	network link.Network
	// length is how long one visit should take, and cpu is the processor time that it needs meanwhile.
	length, cpu time.Duration
	// alone marks a trial that must have the machine, or the user's server, to itself.
	alone bool

	visits []visit
	// swamped marks a trial whose visits show how busy the machine was, more than the network.
	swamped bool
	// failure ends this trial, but not the route's others.
	failure error
}

// A visit is a fetch on a new connection, and then the same fetch again on that connection.
type visit struct {
	cold, warm sample
	lag        link.Lag
	// reconnected means that the second fetch found its connection closed.
	reconnected bool
}

const (
	// These are rough prices for pacing: a packet and its acknowledgement, and a new link with its handshakes.
	packetCPU = 80 * time.Microsecond
	visitCPU  = 2 * time.Millisecond
	// A fetch shorter than this would show a neighbour's millisecond of delay.
	shortFetch = 25 * time.Millisecond
)

func newTrial(r *route, network link.Network, alone bool) *trial {
	usual := typical(r.direct)
	cold, warm := r.model(network, false, usual.bytes), r.model(network, true, usual.bytes)
	return &trial{
		route: r, network: network,
		length: duration(cold.waiting() + warm.waiting() + 2*(usual.work()+usual.transfer)),
		cpu:    visitCPU + 2*(duration(usual.work()+usual.transfer)+time.Duration(usual.bytes/link.SegmentBytes)*packetCPU),
		alone:  alone || !network.Emulated() || network.TooFast() || duration(warm.waiting()) < shortFetch,
	}
}

// ranLate reports whether the link fell behind, and the waits are far from anything that TCP would give.
func (t *trial) ranLate() bool {
	const far = 1.2
	var lag link.Lag
	var warm []sample
	for _, v := range t.visits {
		lag, warm = lag.Plus(v.lag), append(warm, v.warm)
	}
	if !t.network.Behind(lag) || t.network.LossPercent > 0 {
		return false
	}
	return typical(warm).transfer > far*(t.meanTransfer(t.network, true)+typical(t.direct).transfer)
}

// visit uses a link of its own, which is cut when ctx ends.
func (t *trial) visit(ctx context.Context, c client, round int, seed uint64) (visit, error) {
	var v visit
	r := t.requests[round%len(t.requests)]
	handshakes := func() link.Handshakes { return link.Handshakes{} }
	lag := func() link.Lag { return link.Lag{} }
	if t.network.Emulated() && !t.network.TooFast() {
		relay, err := link.Relay("127.0.0.1:0", t.upstream, t.network, seed+uint64(round))
		if err != nil {
			return v, err
		}
		defer relay.Close()
		defer context.AfterFunc(ctx, func() { _ = relay.Close() })()
		r, handshakes, lag = r.through(relay.Addr(), t.abilities.Dials), relay.Handshakes, relay.Lag
	}

	timeout := patience + 10*t.length
	r.NewConnection = true
	cold, err := take(c, r, timeout)
	if err != nil {
		return v, err
	}
	first := handshakes()
	r.NewConnection = false
	warm, err := take(c, r, timeout)
	if err != nil {
		return v, err
	}
	v.cold, v.warm = cold.withHandshake(first.Total), warm.withHandshake(handshakes().Total-first.Total)
	v.lag, v.reconnected = lag(), v.warm.connect > 0
	return v, nil
}
