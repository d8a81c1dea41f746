// Package stage holds what the four stages share.
// A stage takes a workload and options, and returns rows. It prints nothing. When its context ends it
// returns the rows that it has, with the context's error.
package stage

import (
	"slices"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/sys/progress"
	"whichwire/internal/workload"
)

// Filter is the set of names that the user asked for. Empty allows every name.
type Filter []string

// Allows reports whether name passes the filter.
func (f Filter) Allows(name string) bool { return len(f) == 0 || slices.Contains(f, name) }

// Options are the choices that every stage takes.
type Options struct {
	Payloads                         []workload.Payload
	Formats, Compressions, Libraries Filter
	Adapters                         []runner.Adapter
	// Operations narrows the codec stage.
	Operations Filter

	Effort Effort
	Seed   uint64
	// Budget is the time that the stage should fit in, builds aside. 0 leaves it to the effort.
	Budget   time.Duration
	Progress progress.Func
}

// Choice is a way to send a payload. `run` gives fetch and load a few choices, picked from the codec
// rows, in place of every library.
type Choice struct {
	Format                       string
	ServerLibrary, ClientLibrary string
}
