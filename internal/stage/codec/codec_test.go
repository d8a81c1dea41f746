package codec

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// rounds runs the schedule on libraries whose launches are scripted, and lists each row's launches.
func rounds(t *testing.T, o Options, launch func(library, operation string) (ns float64, err error)) (results.Rows, map[string]int) {
	t.Helper()
	var entries []Entry
	for _, name := range []string{"quick", "slow"} {
		library := stage.Library{Library: runner.Library{Name: name, Format: "json"}, Runner: &stage.Runner{Language: runner.Language{Name: "scripted"}}}
		entries = append(entries, Entry{Library: library, Operations: []string{results.Encode, results.Decode}})
	}
	rows, err := takeRounds(t.Context(), workload.Payload{Name: "all"}, stage.Options{Seed: 1}, o, entries, func(trials []*trial, _ pace) error {
		trial := trials[0]
		ns, err := launch(trial.library.Name, trial.operation)
		trial.verified, trial.samples = true, append(trial.samples, sample{ns: ns})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	launches := map[string]int{}
	for _, row := range rows.Codecs {
		if row.Operation != results.Total {
			launches[row.Library+" "+row.Operation] = len(row.SamplesNS)
		}
	}
	return rows, launches
}

func expectLaunches(t *testing.T, got, want map[string]int) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryRoundLaunchesEachRowOnceInANewOrder(t *testing.T) {
	var order []string
	_, launches := rounds(t, Options{}, func(library, operation string) (float64, error) {
		order = append(order, library+" "+operation)
		return 1, nil
	})
	expectLaunches(t, launches, map[string]int{"quick encode": 6, "quick decode": 6, "slow encode": 6, "slow decode": 6})
	orders := map[string]bool{}
	for round := range slices.Chunk(order, 4) {
		if orders[fmt.Sprint(round)] = true; len(slices.Compact(slices.Sorted(slices.Values(round)))) != 4 {
			t.Errorf("a round launched %v", round)
		}
	}
	if len(orders) < 3 {
		t.Errorf("the orders were %v", orders)
	}
}

func TestASettledRowGetsNoMoreLaunchesAndItsTotalStillAddsUp(t *testing.T) {
	settled := func(row results.Codec, _ []results.Codec) bool {
		return row.Library == "slow" || row.Operation == results.Decode
	}
	first := true
	rows, launches := rounds(t, Options{Settled: settled}, func(library, operation string) (float64, error) {
		if library == "quick" && operation == results.Encode && first {
			first = false
			return 900, nil
		}
		return 100, nil
	})
	expectLaunches(t, launches, map[string]int{"quick encode": 6, "quick decode": 1, "slow encode": 1, "slow decode": 1})
	if total := rows.Codecs[2]; total.Operation != results.Total || total.MedianNS != 200 || !total.Rough {
		t.Errorf("%+v", total)
	}
}

func TestALibraryThatFailsOnceLosesAllItsRows(t *testing.T) {
	calls := 0
	rows, launches := rounds(t, Options{}, func(library, operation string) (float64, error) {
		if calls++; library == "slow" && operation == results.Decode && calls > 8 {
			return 0, errors.New("wrong values")
		}
		return 1, nil
	})
	expectLaunches(t, launches, map[string]int{"quick encode": 6, "quick decode": 6})
	if len(rows.Failed) != 1 || rows.Failed[0].Reason != "wrong values" {
		t.Errorf("failed: %v", rows.Failed)
	}
}

func TestALargePayloadGetsFewerRoundsAndAWarning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows, launches := rounds(t, Options{Budget: time.Second}, func(string, string) (float64, error) {
			time.Sleep(time.Minute)
			return 1, nil
		})
		expectLaunches(t, launches, map[string]int{"quick encode": 3, "quick decode": 3, "slow encode": 3, "slow decode": 3})
		if len(rows.Warnings) != 1 || rows.Warnings[0].Code != "fewer-launches" {
			t.Errorf("warnings: %v", rows.Warnings)
		}
	})
}

func TestOperationsThatShareALaunchTakeTurnsToComeFirst(t *testing.T) {
	e := &entrant{runner: &stage.Runner{Listing: runner.Listing{Switches: true}}}
	open := []*trial{{entrant: e, operation: "a"}, {entrant: e, operation: "b"}, {entrant: &entrant{runner: e.runner}, operation: "c"}}
	spell := func(round int, effort stage.Effort) (text string) {
		for _, trials := range launchesOf(open, round, effort) {
			for _, t := range trials {
				text += t.operation
			}
			text += " "
		}
		return text
	}
	if got := spell(0, stage.Default) + spell(1, stage.Default) + spell(1, stage.Thorough); got != "ab c ba c a b c " {
		t.Errorf("got %q", got)
	}
}
