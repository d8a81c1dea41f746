// Package stats says what a set of timing samples supports. It assumes no distribution, and never
// reorders the caller's samples.
package stats

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchmath"
)

// Enough is the fewest samples that give a median a finite 95% interval.
const Enough = 6

const confidence = 0.95

// Summary is a median and the interval around it.
type Summary struct {
	Median, Low, High float64
	// Rough marks fewer than Enough samples. Low and High are then the minimum and maximum.
	Rough bool
}

// Summarize returns the median and its 95% interval. No samples give a rough zero.
func Summarize(samples []float64) Summary {
	if len(samples) == 0 {
		return Summary{Rough: true}
	}
	summary := benchmath.AssumeNothing.Summary(sorted(samples), confidence)
	if len(samples) < Enough {
		return Summary{Median: summary.Center, Low: slices.Min(samples), High: slices.Max(samples), Rough: true}
	}
	return Summary{Median: summary.Center, Low: summary.Lo, High: summary.Hi}
}

// Differ reports whether a and b can be told apart: by the Mann-Whitney U test at the 5% level, or,
// where either has fewer than Enough samples, by ranges that don't overlap.
func Differ(a, b []float64) bool {
	if len(a) < Enough || len(b) < Enough {
		return Apart(a, b)
	}
	return PValue(a, b) < 1-confidence
}

// Apart reports whether every sample of one set is below every sample of the other.
func Apart(a, b []float64) bool {
	if len(a) == 0 || len(b) == 0 {
		return false
	}
	return slices.Max(a) < slices.Min(b) || slices.Max(b) < slices.Min(a)
}

// PValue is the chance that samples from one source would differ as much as a and b do.
func PValue(a, b []float64) float64 {
	return benchmath.AssumeNothing.Compare(sorted(a), sorted(b)).P
}

// Ranks places each row of samples, from 1 for the lowest median. A row shares the rank of the best
// row of the group before it unless the two differ, and the next rank skips the tied ones: 1, 1, 3.
// Comparing with the best row, not the neighbour, keeps a chain of small steps from becoming one tie.
func Ranks(samples [][]float64) []int {
	medians := make([]float64, len(samples))
	order := make([]int, len(samples))
	for i, row := range samples {
		medians[i], order[i] = Summarize(row).Median, i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(medians[a], medians[b]) })

	ranks := make([]int, len(samples))
	leader := 0
	for place, row := range order {
		if Differ(samples[order[leader]], samples[row]) {
			leader = place
		}
		ranks[row] = leader + 1
	}
	return ranks
}

func sorted(samples []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
}
