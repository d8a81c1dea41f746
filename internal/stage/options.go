// Package stage holds what the four stages share. A stage measures what it is handed, and returns rows.
// It chooses nothing and prints nothing. When its context ends it returns the rows that it has, with the
// context's error.
package stage

import (
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/progress"
	"whichwire/internal/workload"
)

// Options are what every stage takes.
type Options struct {
	Payloads []workload.Payload
	Adapters []runner.Adapter
	// Light is runner.Request's.
	Light    bool
	Effort   Effort
	Seed     uint64
	Progress progress.Func
}

// End is the client's or the server's language, with its libraries. Each format's usual one comes first.
type End struct {
	Language  runner.Language
	Libraries []Library
}

// Library is a library and the runner that has it. Runner is nil for one that a server offers.
type Library struct {
	runner.Library
	Runner *Runner
}

// Find looks a library up by its name.
func (e End) Find(name string) (Library, bool) {
	at := slices.IndexFunc(e.Libraries, func(l Library) bool { return l.Name == name })
	if at < 0 {
		return Library{}, false
	}
	return e.Libraries[at], true
}

// Compressor returns this process's own implementation of a coding.
func Compressor(coding results.Coding) compress.Compressor {
	usual, _ := compress.Named(coding.Compression)
	if coding.Compressor == "" && (coding.Level == 0 || coding.Level == usual.Level) {
		return usual // its pools are already warm
	}
	return usual.With(coding.Level, coding.Compressor)
}
