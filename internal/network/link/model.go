package link

import (
	"math"
	"time"
)

const (
	initialWindow = 10
	synBytes      = 60

	// A TLS 1.3 handshake between two Go programs: a hybrid post-quantum key share each way, and one
	// small certificate.
	clientHelloBytes  = 1500
	serverFlightBytes = 2000
	finishedBytes     = 64
	recordBytes       = 16384
	recordOverhead    = 22
)

// Exchange is one request and its reply, in bytes with their HTTP headers.
type Exchange struct {
	Request, Reply int
	// Warm means that the connection has just carried the same exchange, so its window is open.
	Warm bool
	// Idle means that the connection is open but has paused. It needs no handshake, but Linux starts
	// again from the initial window.
	Idle bool
	TLS  bool
}

// Timing is the time that an Exchange spends on the network.
type Timing struct {
	Connect, TLS, Transfer time.Duration
}

// Total adds the parts.
func (t Timing) Total() time.Duration { return t.Connect + t.TLS + t.Transfer }

// Model works out an exchange's timing from TCP's handshake and slow start. With loss it is rough.
func (n Network) Model(e Exchange) Timing {
	if !n.Emulated() {
		return Timing{}
	}
	var timing Timing
	if e.TLS {
		e.Request += (e.Request/recordBytes + 1) * recordOverhead
		e.Reply += (e.Reply/recordBytes + 1) * recordOverhead
	}
	upWindow, downWindow := initialWindow, initialWindow
	switch {
	case e.Idle:
	case e.Warm:
		upWindow += segments(e.Request)
		downWindow += segments(e.Reply)
	default:
		timing.Connect = n.RTT() + sendTime(synBytes, n.UpKbps) + sendTime(synBytes, n.DownKbps)
		if e.TLS {
			timing.TLS = n.RTT() + burstTime(clientHelloBytes, n.UpKbps) + burstTime(serverFlightBytes, n.DownKbps)
			e.Request += finishedBytes + headerBytes
			upWindow += segments(clientHelloBytes)
			downWindow += segments(serverFlightBytes)
		}
	}
	// The client's last acknowledgement goes ahead of its request, and the server's ahead of its reply.
	acks := sendTime(headerBytes, n.UpKbps) + sendTime(headerBytes, n.DownKbps)
	request := n.sending(e.Request, upWindow, n.UpKbps, n.DownKbps)
	reply := n.sending(e.Reply, downWindow, n.DownKbps, n.UpKbps)
	timing.Transfer = n.RTT() + acks + request + reply
	return timing
}

// sending is the time from a message's start until its last byte has left the sender.
func (n Network) sending(bytes, window int, kbps, ackKbps float64) time.Duration {
	count, ceiling := segments(bytes), n.lossyWindow()
	acked := make([]time.Duration, count)
	var left, lastAck time.Duration
	for i := range count {
		// In slow start each acknowledgement frees one segment and adds another.
		if i >= window {
			left = max(left, acked[(i-window)/2])
		}
		if i >= ceiling && float64(i)*n.LossPercent >= 100 {
			left = max(left, acked[i-ceiling])
		}
		left += sendTime(min(SegmentBytes, bytes-i*SegmentBytes)+headerBytes, kbps)
		lastAck = max(lastAck, left) + sendTime(headerBytes, ackKbps)
		acked[i] = lastAck + n.RTT()
	}
	return left
}

// lossyWindow is Reno's mean window in segments once losses have begun, by the square-root law.
func (n Network) lossyWindow() int {
	if n.LossPercent == 0 {
		return math.MaxInt
	}
	return int(min(math.Sqrt(1.5/(n.LossPercent/100)), math.MaxInt32))
}

func segments(bytes int) int { return (bytes + SegmentBytes - 1) / SegmentBytes }

func burstTime(bytes int, kbps float64) time.Duration {
	return sendTime(bytes+segments(bytes)*headerBytes, kbps)
}
