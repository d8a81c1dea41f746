package link

import (
	"math/rand/v2"
	"time"
)

// A wire is one direction of the link: a drop-tail queue, then a rate, a loss and a delay. It has no clock.
type wire struct {
	kbps  float64
	delay time.Duration
	// queue is the longest that a packet may wait for the wire.
	queue time.Duration
	loss  float64
	dice  *rand.Rand
	free  time.Time
}

func newWire(n Network, kbps float64, dice *rand.Rand) *wire {
	return &wire{
		kbps:  kbps,
		delay: n.RTT() / 2,
		queue: sendTime(n.bufferBytes(), kbps),
		loss:  n.LossPercent / 100,
		dice:  dice,
	}
}

// send returns when a packet that is offered now will arrive, or false if it never does.
func (w *wire) send(now time.Time, bytes int) (time.Time, bool) {
	if w.free.Sub(now) > w.queue {
		return time.Time{}, false
	}
	if w.free.Before(now) {
		w.free = now
	}
	w.free = w.free.Add(sendTime(bytes, w.kbps))
	return w.free.Add(w.delay), w.dice.Float64() >= w.loss
}

// bufferBytes sizes the queue and the sockets' buffers. TCP offers about half of its buffer as a
// window, so one connection can fill the link but can't overflow the queue.
func (n Network) bufferBytes() int {
	inFlight := max(n.DownKbps, n.UpKbps) * n.RTTMS / 8
	return int(min(max(1000*packetBytes, 4*inFlight), 256<<20))
}
