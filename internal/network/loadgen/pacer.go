package loadgen

import (
	"math"
	"time"
)

// pacer is the schedule of the open model: a rate that moves in a straight line. It has no clock.
type pacer struct {
	from, to float64 // requests per second
	length   time.Duration
}

func newPacer(s Shape) pacer {
	if s.RampTo > 0 {
		return pacer{s.Rate, s.RampTo, s.Duration}
	}
	return pacer{s.Rate, s.Rate, s.Duration}
}

// total is the number of requests that fall due before the end.
func (p pacer) total() int {
	const roundingError = 1e-6
	return int(math.Ceil((p.from+p.to)/2*p.length.Seconds() - roundingError))
}

// due returns when request n, counting from 0, should be sent.
func (p pacer) due(n int) time.Duration {
	if n == 0 {
		return 0
	}
	// The root of from·t + slope·t²/2 = n, in the form that also holds with no slope.
	slope := (p.to - p.from) / p.length.Seconds()
	rateThen := math.Sqrt(max(0, p.from*p.from+2*slope*float64(n)))
	return time.Duration(math.Round(2 * float64(n) / (p.from + rateThen) * float64(time.Second)))
}
