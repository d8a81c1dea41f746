package stats

import (
	"slices"
	"testing"
)

func around(centre float64) []float64 {
	return []float64{centre + 5, centre - 5, centre + 1, centre - 1, centre + 3, centre - 3}
}

func TestSummarize(t *testing.T) {
	for name, test := range map[string]struct {
		samples []float64
		want    Summary
	}{
		"none":                       {nil, Summary{Rough: true}},
		"one":                        {[]float64{7}, Summary{7, 7, 7, true}},
		"three give their range":     {[]float64{9, 1, 4}, Summary{4, 1, 9, true}},
		"six give an interval":       {around(100), Summary{100, 95, 105, false}},
		"eleven leave out the stall": {[]float64{900, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, Summary{6, 2, 9, false}},
	} {
		before := slices.Clone(test.samples)
		got := Summarize(test.samples)
		if diff := got.Median - test.want.Median; diff > 1e-9 || diff < -1e-9 || got.Low != test.want.Low ||
			got.Rough != test.want.Rough || got.High < test.want.High || got.High > test.want.High+1 {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
		if !slices.Equal(before, test.samples) {
			t.Errorf("%s: the samples were reordered", name)
		}
	}
}

func TestDiffer(t *testing.T) {
	for name, test := range map[string]struct {
		a, b []float64
		want bool
	}{
		"far apart":          {around(100), around(200), true},
		"interleaved":        {around(100), around(101), false},
		"all equal":          {make([]float64, 6), make([]float64, 6), false},
		"few and apart":      {[]float64{1, 2, 3}, []float64{4, 5, 6}, true},
		"few and touching":   {[]float64{1, 2, 4}, []float64{4, 5, 6}, false},
		"nothing to compare": {nil, around(100), false},
	} {
		if Differ(test.a, test.b) != test.want || Differ(test.b, test.a) != test.want {
			t.Errorf("%s: want %v both ways", name, test.want)
		}
	}
}

func TestRanksShareTiesWithoutChaining(t *testing.T) {
	got := Ranks([][]float64{around(300), around(104), around(100), around(108), around(112)})
	if want := []int{5, 1, 1, 3, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
