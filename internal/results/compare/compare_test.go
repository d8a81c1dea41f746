package compare_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/results/compare"
	"whichwire/internal/results/stats"
	"whichwire/internal/testkit/resultstest"
)

func timed(samples ...[]float64) *results.Results {
	r := &results.Results{}
	for i, row := range samples {
		r.Codecs = append(r.Codecs, results.Codec{Library: string(rune('A' + i)), MedianNS: stats.Summarize(row).Median, SamplesNS: row})
	}
	return r
}

func TestOnlySignificantTimesChange(t *testing.T) {
	samples := resultstest.Samples
	for name, test := range map[string]struct {
		before, after []float64
		want          int
	}{
		"slower":                 {samples(100, 0.02), samples(120, 0.02), 1},
		"faster":                 {samples(100, 0.02), samples(80, 0.02), 1},
		"steady but only drift":  {samples(100, 0.001), samples(103, 0.001), 0},
		"lost in noise":          {samples(100, 0.3), samples(120, 0.3), 0},
		"three samples, near":    {[]float64{99, 100, 104}, []float64{108, 115, 116}, 0},
		"three samples, distant": {[]float64{99, 100, 104}, []float64{140, 150, 160}, 1},
	} {
		if got := compare.Runs(timed(test.before), timed(test.after), compare.Stages).Changes; len(got) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestEqualRunsOfManyRowsSeldomRaiseAnAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	run := func() *results.Results {
		rows := make([][]float64, 50)
		for i := range rows {
			for range 6 {
				rows[i] = append(rows[i], 100+3*random.NormFloat64())
			}
		}
		return timed(rows...)
	}
	alarms := 0
	for range 100 {
		if len(compare.Runs(run(), run(), compare.Stages).Changes) > 0 {
			alarms++
		}
	}
	if alarms > 10 {
		t.Errorf("%d of 100 comparisons of equal runs showed a change", alarms)
	}
}

func TestRegressions(t *testing.T) {
	for name, test := range map[string]struct {
		edit func(*results.Results)
		want int
	}{
		"nothing":               {func(*results.Results) {}, 0},
		"a size under the line": {func(r *results.Results) { r.Sizes[0].Bytes++ }, 0},
		"a size over it":        {func(r *results.Results) { r.Sizes[0].Bytes *= 2 }, 1},
		"a smaller size":        {func(r *results.Results) { r.Sizes[0].Bytes /= 2 }, 0},
		"a row is gone":         {func(r *results.Results) { r.Loads = r.Loads[1:] }, 1},
		"a stage is gone":       {func(r *results.Results) { r.Codecs = nil }, 1},
		"a new row":             {func(r *results.Results) { r.Sizes = append(r.Sizes, results.Size{Payload: "new"}) }, 0},
		"a new failure":         {func(r *results.Results) { r.Failed = append(r.Failed, results.Failed{What: "go/sonic"}) }, 1},
		"requests now fail":     {func(r *results.Results) { r.Loads[0].Failed = r.Loads[0].Requests / 10 }, 1},
	} {
		after := resultstest.Full()
		test.edit(after)
		if c := compare.Runs(resultstest.Full(), after, compare.Stages); c.Regressions(0.1) != test.want {
			t.Errorf("%s: want %d regressions in %+v", name, test.want, c)
		}
	}
}

func TestRowsThatARecommendationDidNotNeedAreNotGone(t *testing.T) {
	without := func(operation, library string) func(*results.Results) {
		return func(r *results.Results) {
			r.Codecs = slices.DeleteFunc(r.Codecs, func(row results.Codec) bool { return row.Operation == operation || row.Library == library })
		}
	}
	for name, test := range map[string]struct {
		edit func(*results.Results)
		gone bool
	}{
		"another rival was fetched": {func(r *results.Results) { r.Fetches[2].ServerLibrary = "sonic" }, false},
		"another rival was loaded":  {func(r *results.Results) { r.Loads[0].Library = "sonic" }, false},
		"an operation wasn't timed": {without(results.Decode, ""), false},
		"a library wasn't timed":    {without("", "encoding/json"), true},
		"a size is missing":         {func(r *results.Results) { r.Sizes = r.Sizes[1:] }, true},
		"nothing was loaded":        {func(r *results.Results) { r.Loads = nil }, true},
		"a client is missing": {func(r *results.Results) {
			for i := range r.Fetches {
				r.Fetches[i].Client = "dotnet"
			}
		}, true},
	} {
		after := resultstest.Full()
		after.Recommendation = &results.Recommendation{}
		test.edit(after)
		if c := compare.Runs(resultstest.Full(), after, compare.Stages); len(c.Gone) > 0 != test.gone {
			t.Errorf("%s: gone are %q", name, c.Gone)
		}
	}
}

func TestStagesNarrowTheComparison(t *testing.T) {
	after := resultstest.Full()
	after.Codecs, after.Environment.Cores = nil, 64
	c := compare.Runs(resultstest.Full(), after, []string{"size"})
	if c.Regressions(0) != 0 || c.Compared != len(after.Sizes) {
		t.Errorf("got %+v", c)
	}
	if !slices.ContainsFunc(c.Warnings, func(w results.Warning) bool { return w.Code == "different-machine" }) {
		t.Errorf("no warning about the machine in %v", c.Warnings)
	}
}

// withSettings gives the rows what a file of today has, and one of the first release lacks.
func withSettings(r *results.Results, objects string) *results.Results {
	levels := map[string]int{"gzip": 6, "zstd": 3, "br": 4}
	for i, row := range r.Sizes {
		r.Sizes[i].Level = levels[row.Compression]
	}
	for i, row := range r.Fetches {
		r.Fetches[i].Level, r.Fetches[i].Transport, r.Fetches[i].Direction = levels[row.Compression], results.HTTP1, results.Reply
	}
	for i := range r.Loads {
		r.Loads[i].Objects = objects
	}
	return r
}

func TestRowsWithoutTheNewSettingsMatchTheirLike(t *testing.T) {
	for _, objects := range []string{results.Plain, results.Generated} {
		old, now := resultstest.Full(), withSettings(resultstest.Full(), objects)
		for _, c := range []compare.Comparison{compare.Runs(old, now, compare.Stages), compare.Runs(now, old, compare.Stages)} {
			if len(c.Gone)+len(c.Added)+len(c.Changes) > 0 {
				t.Errorf("with %s objects: %+v", objects, c)
			}
		}
	}
}

func TestEachSettingMakesARowOfItsOwn(t *testing.T) {
	for word, edit := range map[string]func(*results.Fetch, *results.Load){
		"level 1":   func(f *results.Fetch, _ *results.Load) { f.Level = 1 },
		"klauspost": func(f *results.Fetch, _ *results.Load) { f.Compressor = "klauspost" },
		"grpc":      func(f *results.Fetch, _ *results.Load) { f.Transport = results.GRPC },
		"request":   func(f *results.Fetch, _ *results.Load) { f.Direction = results.Request },
		"swift":     func(f *results.Fetch, _ *results.Load) { f.Client = "swift" },
		"generated": func(_ *results.Fetch, l *results.Load) { l.Objects = results.Generated },
	} {
		before, after := withSettings(resultstest.Full(), results.Plain), withSettings(resultstest.Full(), results.Plain)
		fetch, load := after.Fetches[2], after.Loads[0]
		edit(&fetch, &load)
		after.Fetches, after.Loads = append(after.Fetches, fetch), append(after.Loads, load)
		if added := compare.Runs(before, after, compare.Stages).Added; len(added) != 1 || !strings.Contains(added[0], word) {
			t.Errorf("%s: added %q", word, added)
		}
	}
}
