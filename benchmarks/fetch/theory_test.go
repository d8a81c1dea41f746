// Package fetch_test checks fetch times against TCP theory, and the model against the link.
package fetch_test

import "whichwire/internal/network/link"

// theory is the textbook time of a GET in milliseconds. It shares nothing with link's own model: it
// goes round by round, and each round takes a round trip or the time to send its window, whichever is
// longer.
func theory(n link.Network, body int, warm, tls bool) float64 {
	const mss, overhead, request, replyHead = 1448.0, 52.0, 150.0, 150.0
	down := func(bytes float64) float64 { return bytes * (mss + overhead) / mss * 8 / n.DownKbps }
	up := func(bytes float64) float64 { return (bytes + overhead) * 8 / n.UpKbps }

	total, left := n.RTTMS+up(request), float64(body)+replyHead
	if warm {
		return total + down(left)
	}
	total += n.RTTMS
	window := 10 * mss
	if tls {
		// One round trip with a key share each way, whose two acknowledged segments widen the window.
		total += n.RTTMS + up(1500) + down(2000)
		window += 2 * mss
	}
	for ; left > window; window *= 2 {
		total += max(n.RTTMS+down(mss), down(window))
		left -= window
	}
	return total + down(left)
}
