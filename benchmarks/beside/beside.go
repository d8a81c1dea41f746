// Package beside compares the codec stage's figures with those of an outside timer.
//
// A shared machine's speed can halve from one second to the next, so figures from separate launches can't
// be compared to within a few percent. Here both programs stay alive, warmed up, and take short turns.
package beside

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/workload"
)

const (
	// turn is the length of each side's batch. The outside timers have the same figure.
	turn  = 50 * time.Millisecond
	turns = 20
)

// Comparison times encode and decode of one payload, both ways.
type Comparison struct {
	Language runner.Language
	Library  string
	// Example and Payload name what is timed.
	Example, Payload string
	// Launches is how many times each side is started, and Tolerance how far the ratio may be from 1.
	Launches  int
	Tolerance float64
	// Outside returns a program that warms up and prints "ready". Then, for each line of its input, it times
	// the operation on the payload in the file for one turn, and prints the nanoseconds of one call.
	Outside func(program *runner.Program, operation, payloadFile string) (env, argv []string)
}

// Run reports each side's median turn, and the median of their ratio turn by turn.
func (c Comparison) Run(b *testing.B) {
	w, err := workload.Load([]string{c.Example}, workload.Options{Records: []string{c.Payload}})
	check(b, err)
	options := stage.Options{}
	r, notes := stage.Prepare(b.Context(), w, c.Language, options)
	if r == nil {
		b.Fatal(notes.Skipped, notes.Failed)
	}
	payload := w.Payloads[0]
	libraries := slices.DeleteFunc(r.Listing.Libraries, func(l runner.Library) bool { return l.Name != c.Library })
	if len(libraries) != 1 {
		b.Fatal(notes.Skipped, notes.Failed)
	}
	f, _ := format.Named(libraries[0].Format)
	data, err := f.Encode(payload.Message, payload.Values[0])
	check(b, err)
	payloadFile := filepath.Join(b.TempDir(), f.Name)
	check(b, os.WriteFile(payloadFile, data, 0o644))

	b.ReportMetric(0, "ns/op")
	for _, operation := range []string{results.Encode, results.Decode} {
		var t timings
		for range c.Launches {
			env, argv := c.Outside(r.Program, operation, payloadFile)
			outside, err := (&runner.Program{Command: argv, Env: env}).Start(b.Context())
			check(b, err)
			_, err = outside.Ready(2 * time.Minute)
			check(b, err)
			loop, err := codec.StartLoop(b.Context(), r, libraries[0], payload, options, operation)
			check(b, err)
			t.takeTurns(b, loop, outside)
		}
		our, their, ratio := stats.Summarize(t.ours).Median/1e3, stats.Summarize(t.theirs).Median/1e3, stats.Summarize(t.ratios).Median
		b.ReportMetric(our, operation+"-whichwire-µs")
		b.ReportMetric(their, operation+"-outside-µs")
		b.ReportMetric(ratio, operation+"-ratio")
		b.Logf("%s: %.1f µs against %.1f µs, ratio %.3f", operation, our, their, ratio) // a failure hides the metrics
		if math.Abs(ratio-1) > c.Tolerance {
			b.Errorf("%s is more than %.0f%% off", operation, 100*c.Tolerance)
		}
	}
}

type timings struct{ ours, theirs, ratios []float64 }

func (t *timings) takeTurns(b *testing.B, loop *codec.Loop, outside *runner.Session) {
	defer loop.Close()
	defer outside.Close()
	for range turns {
		our, err := loop.Batch(turn)
		check(b, err)
		var their float64
		check(b, outside.Ask("turn", &their, time.Minute))
		t.ours, t.theirs, t.ratios = append(t.ours, our), append(t.theirs, their), append(t.ratios, our/their)
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
