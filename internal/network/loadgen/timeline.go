package loadgen

import (
	"slices"
	"time"

	"whichwire/internal/results"
)

// maxPoints bounds the timeline. A run that fills it goes on with points twice as long.
const maxPoints = 3600

// timeline groups requests by the second in which they finished.
type timeline struct {
	points []results.Second
	step   time.Duration

	// The open point.
	from                    time.Duration
	users, answered, failed int
	latency                 histogram
}

func newTimeline() *timeline { return &timeline{step: time.Second, latency: newHistogram()} }

// advance closes every point that ended by the given time.
func (t *timeline) advance(elapsed time.Duration) {
	for elapsed >= t.from+t.step {
		t.points = append(t.points, t.point(t.step))
		t.from += t.step
		t.answered, t.failed = 0, 0
		t.latency.Reset()
		if len(t.points) == maxPoints {
			t.halve()
		}
	}
}

func (t *timeline) add(s sample) {
	// A second in which nothing finishes keeps the users of the one before: they are still waiting.
	if t.answered+t.failed == 0 {
		t.users = 0
	}
	t.users = max(t.users, s.users)
	if s.failure == "" {
		t.answered++
	} else {
		t.failed++
	}
	if s.hasLatency() {
		t.latency.add(s.finished.Sub(s.due))
	}
}

func (t *timeline) point(length time.Duration) results.Second {
	return results.Second{
		Second: int(t.from / time.Second), Users: t.users, Failed: t.failed,
		Rate:  float64(t.answered) / length.Seconds(),
		P50MS: t.latency.percentileMS(50), P99MS: t.latency.percentileMS(99),
	}
}

// halve joins the points in pairs, each with the worse latency of the two.
func (t *timeline) halve() {
	for i := range len(t.points) / 2 {
		a, b := t.points[2*i], t.points[2*i+1]
		t.points[i] = results.Second{
			Second: a.Second, Users: max(a.Users, b.Users), Rate: (a.Rate + b.Rate) / 2, Failed: a.Failed + b.Failed,
			P50MS: max(a.P50MS, b.P50MS), P99MS: max(a.P99MS, b.P99MS),
		}
	}
	t.points = t.points[:len(t.points)/2]
	t.step *= 2
}

// until returns the points up to the given time. A last sliver is too short to have a rate of its own.
func (t *timeline) until(elapsed time.Duration) []results.Second {
	t.advance(elapsed)
	points := slices.Clone(t.points)
	rest := elapsed - t.from
	if len(points) > 0 && rest < t.step/4 {
		points[len(points)-1].Failed += t.failed
		return points
	}
	return append(points, t.point(max(rest, time.Microsecond)))
}
