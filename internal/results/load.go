package results

import "fmt"

// FloorLibrary is the library of the Load rows that measure a handler with no codec.
const FloorLibrary = "no-codec"

// Load is one case of a load test. Latencies count from the intended send time, except on Locust.
type Load struct {
	Payload     string `json:"payload"`
	Format      string `json:"format"`
	Library     string `json:"library"`
	Compression string `json:"compression"`
	Level       int    `json:"level"`
	Compressor  string `json:"compressor,omitempty"`
	Handling
	// Objects is Plain or Generated. It is empty for a target, and where it isn't known.
	Objects   string `json:"objects"`
	Transport string `json:"transport"`
	Operation string `json:"operation"`
	Engine    string `json:"engine"` // builtin or locust
	Server    string `json:"server"` // a language, or "target"
	Scenario  string `json:"scenario,omitempty"`
	// Users is set in the closed model, and TargetRate in the open one.
	Users      int     `json:"users"`
	TargetRate float64 `json:"target_rate"`
	// RampTo is the rate that a ramp from TargetRate ends on.
	RampTo    float64 `json:"ramp_to,omitempty"`
	DurationS float64 `json:"duration_s"`

	Requests int `json:"requests"`
	Failed   int `json:"failed"`
	// Failures counts Failed by cause, such as "timeout" or "status 503".
	Failures map[string]int `json:"failures"`
	Rate     float64        `json:"rate"`
	// Capacity is the highest rate that kept the p99 limit, in the row that a capacity search ends on.
	Capacity float64 `json:"capacity,omitempty"`
	// Stopped names the threshold that the case broke.
	Stopped string `json:"stopped,omitempty"`
	// Stored is how many records the built-in service's store gained, for saves. It should equal
	// Requests less Failed.
	Stored *int `json:"stored,omitempty"`

	MinMS    float64 `json:"min_ms"`
	MeanMS   float64 `json:"mean_ms"`
	StdDevMS float64 `json:"stddev_ms"`
	P50MS    float64 `json:"p50_ms"`
	P90MS    float64 `json:"p90_ms"`
	P95MS    float64 `json:"p95_ms"`
	P98MS    float64 `json:"p98_ms"`
	P99MS    float64 `json:"p99_ms"`
	P999MS   float64 `json:"p999_ms"`
	MaxMS    float64 `json:"max_ms"`
	// ServiceP50MS and ServiceP99MS count from the actual send.
	ServiceP50MS float64 `json:"service_p50_ms"`
	ServiceP99MS float64 `json:"service_p99_ms"`
	SendLagP50US float64 `json:"send_lag_p50_us"`
	SendLagP99US float64 `json:"send_lag_p99_us"`

	BytesSent     int64 `json:"bytes_sent"`
	BytesReceived int64 `json:"bytes_received"`
	// ServerCPUUS is per request, and 0 where it can't be known. ServerCPUSamplesUS has the same
	// figure for each slice of the run, and so shows its noise.
	ServerCPUUS        float64   `json:"server_cpu_us"`
	ServerCPUSamplesUS []float64 `json:"server_cpu_samples_us"`
	ServerPeakBytes    int64     `json:"server_peak_bytes"`
	GeneratorCPUUS     float64   `json:"generator_cpu_us"`
	// GeneratorLimited is true when the generator, not the server, set the rate.
	GeneratorLimited bool `json:"generator_limited"`

	Distribution []Bucket `json:"distribution"`
	Timeline     []Second `json:"timeline"`
}

// Setup returns what the row measured. No client library takes part in a load test.
func (l Load) Setup() Setup {
	return Setup{Format: l.Format, Transport: l.Transport, Coding: Coding{l.Compression, l.Level, l.Compressor}, ServerLibrary: l.Library, Handling: l.Handling}
}

// Bucket counts the requests slower than the bucket before it and no slower than UpToMS.
type Bucket struct {
	UpToMS float64 `json:"up_to_ms"`
	Count  int     `json:"count"`
}

// Second is one step of a load test's timeline.
type Second struct {
	Second int     `json:"second"`
	Users  int     `json:"users"`
	Rate   float64 `json:"rate"`
	Failed int     `json:"failed"`
	P50MS  float64 `json:"p50_ms"`
	P99MS  float64 `json:"p99_ms"`
}

// LoadSetting is what must be equal for two Load rows to be a fair comparison.
type LoadSetting struct {
	Payload, Server, Transport, Operation, Engine, Scenario string

	Users              int
	TargetRate, RampTo float64
	// Search is true for a capacity search, where each row ends on a rate of its own.
	Search bool
}

// Setting returns everything about the case but its format, library and compression.
func (l Load) Setting() LoadSetting {
	setting := LoadSetting{
		Payload: l.Payload, Server: l.Server, Transport: l.Transport, Operation: l.Operation,
		Engine: l.Engine, Scenario: l.Scenario, Users: l.Users, TargetRate: l.TargetRate, RampTo: l.RampTo,
	}
	if l.Capacity > 0 {
		setting.TargetRate, setting.Search = 0, true
	}
	return setting
}

// Pace words how hard the server was driven.
func (s LoadSetting) Pace() string {
	switch {
	case s.Search:
		return "capacity search"
	case s.RampTo > 0:
		return fmt.Sprintf("%g to %g requests/s", s.TargetRate, s.RampTo)
	case s.TargetRate > 0:
		return fmt.Sprintf("%g requests/s", s.TargetRate)
	case s.Users == 1:
		return "1 user"
	}
	return fmt.Sprintf("%d users", s.Users)
}
