// Package load is the load stage. It drives the workload's service, or the user's own server, once
// for each format, library and compression, and changes nothing else between them.
package load

import (
	"context"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage/server"
)

const (
	// BuiltinEngine names our own generator in a row.
	BuiltinEngine = "builtin"
	// DefaultUsers is the closed model's size where nothing sets users or a rate.
	DefaultUsers = 8
)

// Test is the cases that are driven alike, and so can be compared.
type Test struct {
	Setting  Setting
	Variants []Variant
}

// Variant is the server's side of a set-up. Its library is results.FloorLibrary for a handler with no
// codec, and target.Name on the user's own server.
type Variant struct {
	results.Setup
	Objects string
}

// Options say what is driven, and by what.
type Options struct {
	// CapacityP99 turns each case into a search for the highest rate that keeps this p99.
	CapacityP99 time.Duration
	// Length replaces the effort's time for a case that has no duration and no rounds.
	Length time.Duration
	// Together has all the tests take turns on the same services, which then start and warm up only once.
	Together bool

	// Service starts the built-in service, of which one copy needs about ServiceBytes of memory.
	Service      server.Options
	ServiceBytes int64
	// Target takes the built-in service's place.
	Target *target.Target
	// Engine takes our own generator's place.
	Engine Engine
}

// Engine is an outside load generator. The stage still starts the service, checks a reply, warms up,
// and reads the server's cost and its store's count.
type Engine interface {
	Name() string
	// Run returns the figures that loadgen.Generator.Figures would, as far as the engine has them. A
	// *runner.Unavailable skips the case, and any other error ends the stage.
	Run(ctx context.Context, c loadgen.Case) (results.Load, []results.Warning, error)
}
