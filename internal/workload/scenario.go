package workload

import "time"

// Scenario is a named load test in a workload file.
type Scenario struct {
	Name string `yaml:"name"`
	// Payloads are requested in turn by each user.
	Payloads   []string `yaml:"payloads"`
	Operations []string `yaml:"operations"`
	Transports []string `yaml:"transports"`

	// Users selects the closed model, with one case per count. Rounds ends a case once each user has
	// gone through the payloads that many times.
	Users  []int         `yaml:"users"`
	Rounds int           `yaml:"rounds"`
	Pause  time.Duration `yaml:"pause"`
	// Rate selects the open model, in requests per second, rising to RampTo where that is set.
	Rate   float64 `yaml:"rate"`
	RampTo float64 `yaml:"ramp_to"`

	Duration time.Duration `yaml:"duration"`
	Timeout  time.Duration `yaml:"timeout"`
	// MaxP99 and MaxFailedPercent stop a case early.
	MaxP99           time.Duration `yaml:"max_p99"`
	MaxFailedPercent *float64      `yaml:"max_failed_percent"`
}
