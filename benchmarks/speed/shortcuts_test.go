package speed_test

import (
	"math"
	"testing"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/workload"
)

// BenchmarkShortcuts looks for bias in the two ways that a JIT's launches are made cheaper. "early" is the
// sample as it is taken, over the same launch's time once a further warm-up has passed. "shared" is
// a launch that has run the other operations first, over one that ran nothing else; the two take turns.
func BenchmarkShortcuts(b *testing.B) {
	w, err := workload.Load([]string{"tasks"}, workload.Options{})
	check(b, err)
	for _, c := range [][2]string{{"jvm", "jackson-json"}, {"jvm", "protobuf-java"}, {"dotnet", "System.Text.Json"}, {"dotnet", "Newtonsoft.Json"}} {
		b.Run(c[1], func(b *testing.B) {
			language, err := lang.Find(c[0], nil)
			check(b, err)
			r, notes := stage.Prepare(b.Context(), w, language, stage.Options{})
			if r == nil {
				b.Fatal(notes)
			}
			var early, shared []float64
			for range 2 {
				for _, order := range [][]string{{results.Peek, results.Decode, results.Encode}, {results.Peek, results.Encode, results.Decode}} {
					e, s := compareLaunches(b, r, c[1], order)
					early, shared = append(early, e...), append(shared, s)
				}
			}
			e, s := stats.Summarize(early).Median, stats.Summarize(shared).Median
			if b.Logf("early %.2f of %.2f; shared %.2f of %.2f", e, early, s, shared); math.Abs(e-1) > 0.1 || math.Abs(s-1) > 0.1 {
				b.Error("more than 10% off")
			}
		})
	}
}

func compareLaunches(b *testing.B, r *stage.Runner, library string, order []string) (early []float64, shared float64) {
	var loops []*codec.Loop
	for _, operations := range [][]string{order[len(order)-1:], order} {
		loop, err := codec.StartLoop(b.Context(), r, runner.Library{Name: library, Format: formatOf(r, library)}, r.Workload.Payloads[0], stage.Options{}, operations...)
		check(b, err)
		defer loop.Close()
		_, err = loop.Batch(r.Language.WarmUp.Time)
		check(b, err)
		late, err := loop.Batch(350 * time.Millisecond)
		check(b, err)
		loops, early = append(loops, loop), append(early, loop.Each/late)
	}
	var ratios []float64
	for range 10 {
		alone, err := loops[0].Batch(50 * time.Millisecond)
		check(b, err)
		after, err := loops[1].Batch(50 * time.Millisecond)
		check(b, err)
		ratios = append(ratios, after/alone)
	}
	return early, stats.Summarize(ratios).Median
}

func formatOf(r *stage.Runner, name string) (format string) {
	for _, library := range r.Listing.Libraries {
		if library.Name == name {
			format = library.Format
		}
	}
	return format
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
