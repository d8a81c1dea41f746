package loadgen

import (
	"math"
	"testing"
	"time"
)

func TestPacerPlacesEachRequestWhereTheRateAddsUpToIt(t *testing.T) {
	for _, c := range []struct {
		from, to float64
		total    int
	}{{1000, 1000, 10_000}, {0.25, 0.25, 3}, {0, 100, 500}, {100, 300, 2000}, {300, 1, 1505}} {
		p := pacer{c.from, c.to, 10 * time.Second}
		if p.total() != c.total || p.due(c.total-1) >= p.length {
			t.Errorf("%v: %d requests, the last at %v", p, p.total(), p.due(p.total()-1))
		}
		for n := range c.total {
			at := p.due(n).Seconds()
			if sent := c.from*at + (c.to-c.from)/10*at*at/2; math.Abs(sent-float64(n)) > 1e-4 {
				t.Fatalf("%v: request %d is due when %v should have gone", p, n, sent)
			}
		}
	}
}

func TestCapacitySearchEndsJustUnderTheLimit(t *testing.T) {
	for _, limit := range []float64{0, 1, 7, 1000, 54_321} {
		for _, start := range []float64{0, 50, 100_000} {
			found, err := SearchCapacity(start, func(rate float64) (bool, error) { return rate <= limit, nil })
			if err != nil || found > limit || found < limit/capacityPrecision {
				t.Errorf("from %v: found %v for a limit of %v: %v", start, found, limit, err)
			}
		}
	}
}

func TestTimelineKeepsEmptySecondsAndStaysBounded(t *testing.T) {
	start := time.Now()
	r := newRecorder(Shape{Users: 2})
	r.begin(start)
	finish := func(at time.Duration, failure string) {
		r.add(sample{outcome: outcome{failure: failure}, due: start.Add(at - time.Millisecond), sent: start.Add(at), finished: start.Add(at), users: 2})
	}
	finish(100*time.Millisecond, "")
	finish(2100*time.Millisecond, "")
	finish(2200*time.Millisecond, "status 500")
	r.end(start.Add(2500*time.Millisecond), 0)
	points := r.figures().Timeline
	if len(points) != 3 || points[0].Rate != 1 || points[1].Rate != 0 || points[1].Users != 2 || points[2].Rate != 2 || points[2].Failed != 1 {
		t.Fatalf("%+v", points)
	}

	const seconds = 2*maxPoints + 100
	for second := 3; second < seconds; second++ {
		finish(time.Duration(second)*time.Second, "status 500")
	}
	r.end(start.Add(seconds*time.Second), 0)
	row, failed := r.figures(), 0
	for _, point := range row.Timeline {
		failed += point.Failed
	}
	if len(row.Timeline) > maxPoints || failed != row.Failed {
		t.Errorf("%d points hold %d of %d failures", len(row.Timeline), failed, row.Failed)
	}
}
