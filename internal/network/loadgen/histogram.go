package loadgen

import (
	"math"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"whichwire/internal/results"
)

const (
	longestLatency = 24 * time.Hour
	// bucketsPerDecade is the resolution of the distribution in the results file.
	bucketsPerDecade = 10
)

// histogram holds durations to three significant digits.
type histogram struct{ *hdrhistogram.Histogram }

func newHistogram() histogram {
	return histogram{hdrhistogram.New(16, int64(longestLatency), 3)}
}

func (h histogram) add(d time.Duration) {
	_ = h.RecordValue(int64(min(max(d, 0), longestLatency))) // only a value out of range fails
}

func (h histogram) percentileMS(p float64) float64 {
	if h.TotalCount() == 0 {
		return 0
	}
	return milliseconds(time.Duration(h.ValueAtPercentile(p)))
}

// distribution regroups the counts into buckets of equal width on a logarithmic scale, from the first
// that isn't empty to the last.
func (h histogram) distribution() []results.Bucket {
	buckets := []results.Bucket{}
	var edge float64 // the last bucket ends at 10^(edge/bucketsPerDecade) ms
	for _, bar := range h.Distribution() {
		if bar.Count == 0 {
			continue
		}
		needed := math.Ceil(math.Log10(milliseconds(time.Duration(bar.To))) * bucketsPerDecade)
		if len(buckets) == 0 {
			edge = needed - 1
		}
		for edge < needed {
			edge++
			buckets = append(buckets, results.Bucket{UpToMS: math.Pow(10, edge/bucketsPerDecade)})
		}
		buckets[len(buckets)-1].Count += int(bar.Count)
	}
	return buckets
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
