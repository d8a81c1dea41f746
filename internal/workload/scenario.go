package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

// These bounds catch a slip of the keyboard before it exhausts the machine.
const (
	maxUsers = 100_000
	maxRate  = 10_000_000
)

// Operations and Transports are the names that a scenario may use.
var (
	Operations = []string{contract.List, contract.Get, contract.Save, contract.Validate}
	Transports = []string{"http1", "http2", "grpc"}
)

// Scenario is a named load test in a workload file.
type Scenario struct {
	Name string `yaml:"name"`
	// Payloads are requested in turn by each user.
	Payloads   []string `yaml:"payloads"`
	Operations []string `yaml:"operations"`
	Transports []string `yaml:"transports"`
	// Objects is what the server holds in this scenario: plain or generated.
	Objects string `yaml:"objects"`

	// Users selects the closed model, with one case per count. Rounds ends a case once each user has
	// gone through the payloads that many times.
	Users  []int         `yaml:"users"`
	Rounds int           `yaml:"rounds"`
	Pause  time.Duration `yaml:"pause"`
	// Rate selects the open model, in requests per second, rising to RampTo where that is set.
	Rate   float64 `yaml:"rate"`
	RampTo float64 `yaml:"ramp_to"`

	Duration    time.Duration `yaml:"duration"`
	Timeout     time.Duration `yaml:"timeout"`
	Connections int           `yaml:"connections"`
	// MaxP99 and MaxFailedPercent stop a case early.
	MaxP99           time.Duration `yaml:"max_p99"`
	MaxFailedPercent *float64      `yaml:"max_failed_percent"`
}

// Check finds values that are out of range, or that contradict each other.
func (s Scenario) Check() error {
	open := s.Rate != 0 || s.RampTo != 0
	within := func(x, most float64) bool { return x >= 0 && x <= most }
	for _, rule := range []struct {
		broken  bool
		problem string
	}{
		{slices.ContainsFunc(s.Users, func(n int) bool { return n < 1 || n > maxUsers }), fmt.Sprintf("users: out of range; use 1 to %d", maxUsers)},
		{!within(s.Rate, maxRate) || !within(s.RampTo, maxRate), fmt.Sprintf("rate: out of range; use requests per second, above 0 and up to %d", maxRate)},
		{open && len(s.Users) > 0, "users and rate: they choose different models; give one of them"},
		{open && (s.Pause != 0 || s.Rounds != 0), "pause and rounds: they apply to users, not to a rate; leave them out"},
		{s.Rounds < 0 || s.Rounds > math.MaxInt32, "rounds: out of range; use 1 or more"},
		{s.Connections < 0 || s.Connections > maxUsers, fmt.Sprintf("connections: out of range; use 1 to %d", maxUsers)},
		{min(s.Pause, s.Duration, s.Timeout, s.MaxP99) < 0, "pause, duration, timeout and the p99 limit: none can be negative; write one as 5s or 200ms"},
		{s.MaxFailedPercent != nil && !within(*s.MaxFailedPercent, 100), "the limit on failures: out of range; use a percentage from 0 to 100"},
	} {
		if rule.broken {
			return badinput.Errorf("%s", rule.problem)
		}
	}
	if err := checkAmong("objects", []string{cmp.Or(s.Objects, results.Plain)}, []string{results.Plain, results.Generated}); err != nil {
		return err
	}
	if err := checkAmong("operation", s.Operations, Operations); err != nil {
		return err
	}
	return checkAmong("transport", s.Transports, Transports)
}

// CheckScenarios checks the workload file's scenarios against its payloads.
func (w *Workload) CheckScenarios() error {
	var names []string
	for i, s := range w.Scenarios {
		if s.Name == "" || slices.Contains(names, s.Name) {
			return badinput.Errorf("scenario %d: its name is missing or taken; give each its own", i+1)
		}
		names = append(names, s.Name)
		err := s.Check()
		for _, name := range s.Payloads {
			if err == nil {
				_, err = w.Payload(name)
			}
		}
		if err != nil {
			return badinput.Errorf("scenario %q: %w", s.Name, err)
		}
	}
	return nil
}

func checkAmong(kind string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return badinput.Errorf("%s %q: there is none of that name; choose from %s", kind, name, strings.Join(known, ", "))
		}
	}
	return nil
}
