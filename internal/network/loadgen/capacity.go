package loadgen

import "math"

const (
	// capacityPrecision is how close the search brings the highest rate that held to the lowest that didn't.
	capacityPrecision = 1.05
	lowestCapacity    = 1
	maxCapacityTrials = 24
)

// SearchCapacity returns the highest rate, in requests per second, at which holds was true, or 0 if
// there was none. From start it doubles or halves until it has seen both answers, and then bisects.
func SearchCapacity(start float64, holds func(rate float64) (bool, error)) (float64, error) {
	held, broke := 0.0, math.Inf(1)
	rate := max(math.Round(start), lowestCapacity)
	for range maxCapacityTrials {
		ok, err := holds(rate)
		if err != nil {
			return held, err
		}
		if ok {
			held = rate
		} else {
			broke = rate
		}
		if math.IsInf(broke, 1) {
			rate *= 2
		} else {
			rate = math.Floor((held + broke) / 2)
		}
		if rate <= held || rate < lowestCapacity || broke <= held*capacityPrecision {
			break
		}
	}
	return held, nil
}
