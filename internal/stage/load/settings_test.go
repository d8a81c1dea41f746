package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/stage/load"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/workload"
)

func TestSettingsFollowTheScenarioAndTheFlags(t *testing.T) {
	w := example(t, "bank")
	published := []string{"published"}
	for _, c := range []struct {
		demand load.Demand
		want   []string
	}{
		{load.Demand{}, []string{"get account/1 http1 1×(8 users, 0 rounds, 0/s)"}},
		{load.Demand{Scenarios: published}, []string{"get+list account/1+account/2+accountList http1 5×(20 users, 1 rounds, 0/s)"}},
		{load.Demand{Scenarios: published, Overrides: workload.Scenario{Rate: 5, Operations: []string{"get"}}},
			[]string{"get account/1+account/2 http1 1×(0 users, 0 rounds, 5/s)"}},
		{load.Demand{Overrides: workload.Scenario{Operations: []string{"save", "list"}, Transports: []string{"grpc"}, Users: []int{2, 3, 2}}},
			[]string{"list accountList grpc 2×(2 users, 0 rounds, 0/s)", "save single grpc 2×(2 users, 0 rounds, 0/s)"}},
	} {
		settings, err := load.Settings(w, c.demand)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range settings {
			first := s.Shapes[0]
			got = append(got, fmt.Sprintf("%s %s %s %d×(%d users, %d rounds, %g/s)",
				s.Operation, s.PayloadName(), s.Transport, len(s.Shapes), first.Users, first.Rounds, first.Rate))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBadFlagsAreRefusedWithARemedy(t *testing.T) {
	for flags, want := range map[string]string{
		"--users 0":                "use 1 to",
		"--users 2 --rate 5":       "give one of them",
		"--rate 0":                 "above 0",
		"--rate NaN":               "above 0",
		"--rate 5:":                "100:1000",
		"--rate 5 --pause 1s":      "not to a rate",
		"--duration 0s":            "too small",
		"--duration -1s":           "negative",
		"--max-failed 101":         "0 to 100",
		"--operation delete":       "list, get, save, validate",
		"--transport h3":           "http1, http2, grpc",
		"--scenario other":         "choose from published",
		"--capacity 5ms --users 2": "leave out --users",
		"--server cobol":           "choose from go",
		"--store postgres://x":     "use memory",
		"--header A:b":             "add --target",
	} {
		t.Run(flags, func(t *testing.T) {
			clitest.Run(t, append([]string{"load", "documents"}, strings.Fields(flags)...)...).BadInput(t, want)
		})
	}
}

func TestAScenarioInAWorkloadFileIsChecked(t *testing.T) {
	data := clitest.File(t, "data.json", `[{"a": 1}]`)
	for scenario, want := range map[string]string{
		"{name: s, users: [1], rate: 5}": "give one of them",
		"{name: s, payloads: [other]}":   "isn't a payload",
		"{users: [1]}":                   "name is missing",
	} {
		file := clitest.File(t, "workload.yaml", fmt.Sprintf("data: %q\nscenarios: [%s]\n", data, scenario))
		clitest.Run(t, "size", file).BadInput(t, "workload.yaml", want)
	}
}
