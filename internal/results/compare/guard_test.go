package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/results/compare"
	"whichwire/internal/testkit/resultstest"
)

func TestAChangedRecommendationIsToldButIsNoRegression(t *testing.T) {
	before, after := resultstest.Advised(), resultstest.Advised()
	after.Recommendation.Text = "Turn on gzip."
	if advice := compare.Runs(before, after, compare.Stages).Recommendation; advice != nil {
		t.Errorf("new words for the same set-up gave %+v", advice)
	}
	after.Recommendation.Text, after.Recommendation.Level = before.Recommendation.Text, 1
	if c := compare.Runs(before, after, compare.Stages); c.Recommendation == nil || c.Recommendation.Old == c.Recommendation.New || c.Regressions(0) > 0 {
		t.Errorf("a new level gave %+v", c)
	}
}

func TestAFieldThatAnOldFileFoldedAwayIsNotNew(t *testing.T) {
	run := func(most int, more ...results.FieldSize) *results.Results {
		r := &results.Results{Workload: results.Workload{Payloads: []results.Payload{{}}, MostFields: most}}
		for i := range 10 {
			r.FieldSizes = append(r.FieldSizes, results.FieldSize{Field: fmt.Sprint(i), Bytes: 100})
		}
		r.FieldSizes = append(r.FieldSizes, more...)
		return r
	}
	other := results.FieldSize{Field: results.OtherFields, Bytes: 50}
	after := run(0, results.FieldSize{Field: "light", Bytes: 40}, results.FieldSize{Field: "heavy", Bytes: 500}, other)
	for most, want := range map[int][]string{10: {"heavy"}, 0: {"heavy", "light"}} {
		var got []string
		for _, field := range compare.Runs(run(most, other), after, compare.Stages).Fields {
			got = append(got, field.Field)
		}
		if !slices.Equal(got, want) {
			t.Errorf("listing %d, got %v, want %v", most, got, want)
		}
	}
}
