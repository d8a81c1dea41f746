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
	var sample []*piece
	var raw, packed int
	for _, field := range likeliest[:min(tried, len(likeliest))] {
		if next := sampleFor(field, pieces, guessed/sampleBytes); !slices.Equal(next, sample) {
			sample = next
			raw, packed = sizeWithout(sample, "")
		}
		rawRest, packedRest := sizeWithout(sample, field)
		costs[field] = max(0, packed-packedRest) * weights[field] / (raw - rawRest)
	}
	return costs
}

// sampleFor takes one in every step pieces, from among those that hold the field.
func sampleFor(field string, pieces []*piece, step int) (taken []*piece) {
	if step <= 1 {
		return pieces
	}
	holding := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return !p.holds(field) })
	for run := range slices.Chunk(holding, max(1, step*len(holding)/len(pieces))) {
		taken = append(taken, run[len(run)/2])
	}
	return taken
}
