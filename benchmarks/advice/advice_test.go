// Package advice_test checks that whole runs give the right answer, and give it every time.
//
//	go test ./benchmarks/advice -run '^$' -bench . -benchtime 1x -timeout 2h -samples DIR
package advice_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
)

// poll is a reply of 49 bytes.
func poll(b *testing.B) string {
	return clitest.File(b, "poll.json", `{"id":7,"status":"shipped","total":9.5,"ok":true}`)
}

func series(b *testing.B) string {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float64, 50_000)
	for i := range values {
		values[i] = random.Float64()
	}
	text, err := json.Marshal(map[string]any{"values": values})
	if err != nil {
		b.Fatal(err)
	}
	return clitest.File(b, "series.json", string(text))
}

func recommend(b *testing.B, args ...string) *results.Recommendation {
	r := clitest.Results(b, append([]string{"run"}, args...)...)
	if r.Recommendation == nil {
		b.Fatalf("no recommendation; failed %v", r.Failed)
	}
	return r.Recommendation
}

// gist is the part of an answer that must not vary. Libraries of one format that tie may change places.
func gist(a *results.Recommendation) string {
	return strings.Join([]string{a.Advice, a.Format, fmt.Sprint(a.Coding), a.Transport}, " ")
}

// tally runs a command several times, and counts its answers.
func tally(b *testing.B, runs int, args []string, check func(*results.Recommendation)) map[string]int {
	counts, started := map[string]int{}, time.Now()
	for range runs {
		a := recommend(b, args...)
		check(a)
		counts[gist(a)]++
	}
	b.Logf("%v, in %.0f s a run", counts, time.Since(started).Seconds()/float64(runs))
	return counts
}

func BenchmarkKnownAnswers(b *testing.B) {
	is := func(advice string) func(*results.Recommendation) bool {
		return func(a *results.Recommendation) bool { return a.Advice == advice }
	}
	for _, c := range []struct {
		name  string
		args  []string
		right func(*results.Recommendation) bool
	}{
		{"poll", []string{poll(b), "--traffic", "1000"}, is(results.Stay)},
		{"bank", []string{"bank"}, func(a *results.Recommendation) bool {
			const gzip6Bytes = 74_200
			b.Logf("%v: %d bytes, at %.1f times today's CPU", a.Coding, a.Advised.Bytes, a.Advised.ServerCPUUS/a.Today.ServerCPUUS)
			return a.Advice == results.Compress && float64(a.Advised.Bytes) <= 1.1*gzip6Bytes && a.Advised.ServerCPUUS <= 7*a.Today.ServerCPUUS
		}},
		{"gzipped", []string{"bank", "--baseline", "encoding/json+gzip"}, func(a *results.Recommendation) bool { return a.Advice != results.Migrate }},
		{"series", []string{series(b), "--network", "datacenter", "--traffic", "5000"}, is(results.Migrate)},
		{"uncompressed", []string{"bank", "--compression", "none"}, func(a *results.Recommendation) bool {
			return a.Advice != results.Migrate && strings.Contains(a.Text, "compression wasn't measured")
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			counts := tally(b, 3, c.args, func(a *results.Recommendation) {
				if !c.right(a) {
					b.Error(a.Text, a.Reasons)
				}
			})
			if len(counts) > 1 {
				b.Error("the answers differ:", slices.Sorted(maps.Keys(counts)))
			}
		})
	}
}
