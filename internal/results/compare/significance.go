package compare

import (
	"math"
	"slices"

	"whichwire/internal/results/metric"
	"whichwire/internal/results/stats"
)

const (
	// drift is how far a time moves between two runs on one machine, beyond what either run's samples show.
	drift = 0.05
	// roughGap is the clear space that must lie between two ranges of fewer than six samples.
	roughGap = 0.10
	// falseAlarm is the accepted chance that a comparison of equal runs shows any change.
	falseAlarm = 0.05
	// failedPoints is the least change in the percentage of failed requests that counts.
	failedPoints = 1
)

// significant is stricter than stats.Differ, which would raise a false alarm on one row in twenty.
func significant(before, after metric.Metric, comparisons int) bool {
	a, b := before.Samples, after.Samples
	switch {
	case after.Exact:
		return before.Value != after.Value
	case after.Name == metric.FailedShare:
		return math.Abs(after.Value-before.Value) >= failedPoints
	case math.Abs(after.Value-before.Value) < drift*before.Value:
		return false
	case after.Unit == "bytes": // a mean of rounded means
		return math.Abs(after.Value-before.Value) > 1
	case min(len(a), len(b)) < stats.Enough:
		return slices.Min(b) > slices.Max(a)*(1+roughGap) || slices.Min(a) > slices.Max(b)*(1+roughGap)
	}
	// Six samples can't reach the corrected level for many rows, so the strongest evidence they can give counts too.
	return stats.Apart(a, b) || stats.PValue(a, b) < falseAlarm/float64(comparisons)
}
