package link

import (
	"fmt"
	"time"

	"whichwire/internal/results"
)

// Lag is how far behind its schedule the link delivered packets.
type Lag struct {
	Packets int
	Total   time.Duration
}

// Plus adds two lags.
func (l Lag) Plus(other Lag) Lag { return Lag{l.Packets + other.Packets, l.Total + other.Total} }

// Mean is the lag of the average packet.
func (l Lag) Mean() time.Duration { return l.Total / time.Duration(max(l.Packets, 1)) }

// Behind reports whether the lag has made times on this network too long. A round trip is late twice, so a
// fortieth each way makes it 5% too long.
func (n Network) Behind(lag Lag) bool { return lag.Mean() > max(n.RTT()/40, 500*time.Microsecond) }

// Warnings says what a reader of figures from this network must know, given the lag seen on it.
func (n Network) Warnings(lag Lag) []results.Warning {
	var warnings []results.Warning
	switch {
	case n.TooFast() && lag.Packets > 0:
		warnings = append(warnings, results.Warning{Code: "link-behind", Message: fmt.Sprintf(
			"The %s link is faster than its emulation, so times through it are too long.", n.Name)})
	case n.Behind(lag):
		warnings = append(warnings, results.Warning{Code: "link-behind", Message: fmt.Sprintf(
			"The %s link fell behind its schedule by %.1f ms a packet, so its times are too long. "+
				"Run again on a quieter machine, or with a slower network.", n.Name, lag.Mean().Seconds()*1000)})
	}
	if n.LossPercent > 0 {
		warnings = append(warnings, results.Warning{Code: "approximate", Message: fmt.Sprintf(
			"Times on %s are approximate: they depend on which packets are lost, "+
				"and the link's Reno recovers more slowly than today's systems do.", n.Name)})
	}
	return warnings
}
