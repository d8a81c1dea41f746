package size

import (
	"cmp"
	"maps"
	"slices"

	"whichwire/internal/workload"
)

// sampleBytes is about what the pieces that are tried for one field come to, compressed.
const sampleBytes = 24 << 10

// weighCompressed returns what the gzipped messages would lose without each of the heaviest fields.
// It compresses the JSON without them. To keep that a small part of the stage's time, only the likeliest
// fields are tried, on evenly spaced pieces. weights has each field's uncompressed bytes.
func weighCompressed(payload workload.Payload, messages [][]byte, weights map[string]int, tried int) map[string]int {
	pieces := cutPieces(payload, messages)
	guesses, guessed := map[string]int{}, 0
	for _, p := range pieces {
		guessed += p.guessCosts(guesses)
	}
	likeliest := slices.SortedFunc(maps.Keys(guesses), func(a, b string) int {
		return cmp.Or(guesses[b]-guesses[a], cmp.Compare(a, b))
	})
	costs := map[string]int{}
	for _, field := range likeliest[:min(tried, len(likeliest))] {
		holding := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return !p.holds(field) })
		step := max(1, guessed/sampleBytes*len(holding)/len(pieces))
		step = min(step, len(holding))
		removed, saved := 0, 0
		for i := step / 2; i < len(holding); i += step {
			rest := holding[i].without(field)
			removed += len(holding[i].text) - len(rest)
			saved += holding[i].gzipped() - gzipped(rest)
		}
		costs[field] = max(0, saved) * weights[field] / removed
	}
	return costs
}
