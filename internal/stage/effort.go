package stage

import (
	"cmp"
	"time"
)

// Effort is what the user's patience buys in each stage.
type Effort struct {
	Name string

	// Launches is how many times each library's operation is started. Each warms up for WarmUp at least,
	// and is then timed for one Batch.
	Launches      int
	WarmUp, Batch time.Duration

	// Fetches is the number of samples to aim for, and FetchTime what `fetch` may spend on one payload.
	Fetches   int
	FetchTime time.Duration

	// LoadTime is the length of a load case that has no duration and no rounds. The server's CPU is
	// sampled in LoadSamples slices of it.
	LoadTime, LoadWarmUp time.Duration
	LoadSamples          int

	// Run is what `run` may spend on one payload. With Everything, it measures every library and set-up,
	// and not only those that could change its answer.
	Run        Budget
	Everything bool
}

// Budget is the time for each stage of `run`. Load is for one case.
type Budget struct{ Codec, Fetch, Load time.Duration }

// The efforts.
var (
	Quick = Effort{
		Name: "quick", Launches: 3, WarmUp: 12 * time.Millisecond, Batch: 20 * time.Millisecond,
		Fetches: 3, FetchTime: 10 * time.Second,
		LoadTime: time.Second, LoadWarmUp: 200 * time.Millisecond, LoadSamples: 6,
		Run: Budget{Codec: 9 * time.Second, Fetch: 6 * time.Second, Load: 200 * time.Millisecond},
	}
	Default = Effort{
		Name: "default", Launches: 6, WarmUp: 35 * time.Millisecond, Batch: 70 * time.Millisecond,
		Fetches: 6, FetchTime: time.Minute,
		LoadTime: 3 * time.Second, LoadWarmUp: 500 * time.Millisecond, LoadSamples: 10,
		Run: Budget{Codec: 40 * time.Second, Fetch: 18 * time.Second, Load: 600 * time.Millisecond},
	}
	Thorough = Effort{
		Name: "thorough", Launches: 10, WarmUp: 200 * time.Millisecond, Batch: 500 * time.Millisecond,
		Fetches: 12, FetchTime: 5 * time.Minute,
		LoadTime: 10 * time.Second, LoadWarmUp: 2 * time.Second, LoadSamples: 20,
		Run: Budget{Fetch: 5 * time.Minute, Load: 3 * time.Second}, Everything: true,
	}
)

// OrDefault gives Default for the zero Effort.
func (e Effort) OrDefault() Effort { return cmp.Or(e, Default) }
