package load

import (
	"cmp"
	"slices"
	"strings"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/stage/exchange"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Setting is what a group of cases have in common. Within it, only the format, library and
// compression vary.
type Setting struct {
	Scenario string
	// Operation is the operations of Payloads joined by "+", where users read several in turn.
	Operation, Transport string
	// Payloads are requested in turn. A save or a validate has the single records as its one payload.
	Payloads []workload.Payload
	// Weights, where set, has each payload's share of the requests, in place of their taking turns.
	Weights []float64
	// Objects is what the scenario says that the server holds, or empty.
	Objects string
	// Shapes has one entry for each count of users. Where one has no duration and no rounds, the
	// length is left to whoever runs it.
	Shapes []loadgen.Shape

	// unshaped is true where the user asked for a comparison, not for a particular load.
	unshaped bool
}

// Mix is the payload name of a load that replays all of an API's endpoints.
const Mix = "whole API"

// PayloadName is the payloads' names, joined by "+".
func (s Setting) PayloadName() string {
	if len(s.Weights) > 0 {
		return Mix
	}
	names := lists.Map(s.Payloads, func(p workload.Payload) string { return p.Name })
	return strings.Join(names, "+")
}

func (s Setting) writes() bool { return isWrite(s.Operation) }

func isWrite(operation string) bool {
	return operation == contract.Save || operation == contract.Validate
}

// Steps returns the setting's requests in one set-up.
func (s Setting) Steps(w *workload.Workload, setup results.Setup) ([]loadgen.Step, error) {
	var steps []loadgen.Step
	for i, payload := range s.Payloads {
		requests, err := s.exchange(w, i, setup).Requests(exchange.MaxRotation)
		if err != nil {
			return nil, err
		}
		steps = append(steps, loadgen.Step{Name: payload.Name, Requests: requests, Weight: s.weight(i)})
	}
	return steps, nil
}

func (s Setting) weight(payload int) float64 {
	if len(s.Weights) == 0 {
		return 0
	}
	return s.Weights[payload]
}

func (s Setting) exchange(w *workload.Workload, payload int, setup results.Setup) exchange.Exchange {
	e := exchange.Exchange{Workload: w, Payload: s.Payloads[payload], Operation: s.Payloads[payload].Operation, Setup: setup}
	if s.writes() {
		e.Operation = s.Operation
	}
	return e
}

// Demand is the load that the user asks for. The zero Demand reads the headline payload over HTTP/1.1,
// or replays an API's mix.
type Demand struct {
	Payloads []workload.Payload
	// Scenarios names scenarios of the workload.
	Scenarios []string
	// Overrides holds the user's flags. Each one that is set replaces the scenario's value.
	Overrides workload.Scenario
}

// Settings lists what a demand comes to. Reads come first, so that saves can't change what they return.
// w is nil for a target with no input.
func Settings(w *workload.Workload, o Demand) ([]Setting, error) {
	scenarios, err := chooseScenarios(w, o)
	if err != nil {
		return nil, err
	}
	var reads, writes []Setting
	for _, scenario := range scenarios {
		groups, err := payloadGroups(w, scenario, o.Payloads)
		if err != nil {
			return nil, err
		}
		for _, s := range groups {
			s.Scenario, s.Objects, s.Shapes = scenario.Name, scenario.Objects, shapes(scenario)
			s.unshaped = len(scenario.Users) == 0 && s.Shapes[0] == loadgen.Shape{
				Users: DefaultUsers, Timeout: scenario.Timeout, Connections: scenario.Connections}
			for _, s.Transport = range lists.Unique(lists.Or(scenario.Transports, loadgen.HTTP1)) {
				if s.writes() {
					writes = append(writes, s)
				} else {
					reads = append(reads, s)
				}
			}
		}
	}
	return append(reads, writes...), nil
}

func chooseScenarios(w *workload.Workload, o Demand) ([]workload.Scenario, error) {
	if err := o.Overrides.Check(); err != nil || len(o.Scenarios) == 0 {
		return []workload.Scenario{o.Overrides}, err
	}
	if w == nil || len(w.Scenarios) == 0 {
		return nil, badinput.Errorf("--scenario: the input has no scenarios; add them to a workload file, or use --users or --rate")
	}
	known := lists.Map(w.Scenarios, func(s workload.Scenario) string { return s.Name })
	var chosen []workload.Scenario
	for _, name := range lists.Unique(o.Scenarios) {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, badinput.Errorf("--scenario %s: the workload has none of that name; choose from %s", name, strings.Join(known, ", "))
		}
		s := override(w.Scenarios[i], o.Overrides)
		if err := s.Check(); err != nil {
			return nil, badinput.Errorf("--scenario %s: %w", name, err)
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

func override(s, flags workload.Scenario) workload.Scenario {
	switch {
	case len(flags.Users) > 0:
		s.Users, s.Rate, s.RampTo = flags.Users, 0, 0
	case flags.Rate > 0 || flags.RampTo > 0:
		s.Users, s.Rounds, s.Pause, s.Rate, s.RampTo = nil, 0, 0, flags.Rate, flags.RampTo
	}
	if flags.Duration > 0 || flags.Rounds > 0 {
		s.Duration, s.Rounds = flags.Duration, flags.Rounds
	}
	s.Operations, s.Transports = lists.Or(flags.Operations, s.Operations...), lists.Or(flags.Transports, s.Transports...)
	s.Pause, s.Timeout = cmp.Or(flags.Pause, s.Pause), cmp.Or(flags.Timeout, s.Timeout)
	s.Connections = cmp.Or(flags.Connections, s.Connections)
	s.MaxP99, s.MaxFailedPercent = cmp.Or(flags.MaxP99, s.MaxP99), cmp.Or(flags.MaxFailedPercent, s.MaxFailedPercent)
	return s
}

func shapes(s workload.Scenario) []loadgen.Shape {
	shape := loadgen.Shape{
		Pause: s.Pause, Rounds: s.Rounds, Rate: s.Rate, RampTo: s.RampTo, Duration: s.Duration, Timeout: s.Timeout,
		Connections: s.Connections, MaxP99: s.MaxP99, MaxFailedPercent: s.MaxFailedPercent,
	}
	if shape.Open() {
		return []loadgen.Shape{shape}
	}
	var list []loadgen.Shape
	for _, shape.Users = range lists.Unique(lists.Or(s.Users, DefaultUsers)) {
		list = append(list, shape)
	}
	return list
}
