// Package load is the load stage. It drives the workload's service, or the user's own server, once
// for each format, library and compression, and changes nothing else between them.
package load

import (
	"context"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

const (
	// BuiltinEngine names our own generator in a row.
	BuiltinEngine = "builtin"
	// AllLibraries, in Options.Libraries, asks for every library that the server has.
	AllLibraries = "all"
	// DefaultUsers is the closed model's size where nothing sets users or a rate.
	DefaultUsers = 8
)

// Options choose the cases. With none set, each format's default library serves reads of the headline
// payload, uncompressed and over HTTP/1.1.
type Options struct {
	stage.Options
	// Choices replace each format's default library. They are always measured uncompressed too.
	Choices []stage.Choice

	// Scenarios names scenarios of the workload.
	Scenarios []string
	// Overrides holds the user's flags. Each one that is set replaces the scenario's value.
	Overrides workload.Scenario
	// CapacityP99 turns each case into a search for the highest rate that keeps this p99.
	CapacityP99 time.Duration

	// Server, Store, Router and Listen are those of the built-in service, as in server.Options.
	Server, Store, Router, Listen string
	NoFloor                       bool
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
