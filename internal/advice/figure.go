package advice

import (
	"slices"

	"whichwire/internal/results/stats"
)

const (
	// Fewer samples than this have no middle half.
	fewestSamples = 3
	// unknownNoise is the width of such a figure's range. Single timings on a shared machine spread that far.
	unknownNoise = 0.2
)

// figure is a value with the range that noise could move it in. Lower is better.
type figure struct{ value, low, high float64 }

func exact(value float64) figure { return figure{value, value, value} }

// sampled takes the middle half of the samples as the range, so that one stalled sample hides no gain.
func sampled(value float64, samples []float64) figure {
	if len(samples) < fewestSamples {
		return figure{value, value * (1 - unknownNoise/2), value * (1 + unknownNoise/2)}
	}
	sorted, median := slices.Sorted(slices.Values(samples)), stats.Summarize(samples).Median
	outer := (len(sorted) - 1) / 4
	return figure{value, value - (median - sorted[outer]), value + (sorted[len(sorted)-1-outer] - median)}
}

func (f figure) plus(other figure) figure {
	return figure{f.value + other.value, f.low + other.low, f.high + other.high}
}

func (f figure) times(factor float64) figure {
	return figure{f.value * factor, f.low * factor, f.high * factor}
}

// atLeast raises what is under a floor.
func (f figure) atLeast(floor float64) figure {
	return figure{max(f.value, floor), max(f.low, floor), max(f.high, floor)}
}

// gainOver is the fraction of the other figure that this one saves.
func (f figure) gainOver(other figure) float64 {
	if other.value <= 0 {
		return 0
	}
	return 1 - f.value/other.value
}

// below reports whether f is lower than the other by the floor, and by more than the noise.
func (f figure) below(other figure, floor float64) bool {
	return other.value-f.value >= floor && f.high < other.low
}
