// Package locust runs the load stage's cases on a Locust master and its workers.
package locust

import (
	"context"
	"errors"
	"fmt"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/engine/plan"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/progress"
)

// Name is the engine's name in a row.
const Name = "locust"

// Options say where the master listens, and who works for it.
type Options struct {
	// Host is an IPv4 address. Port 0 picks a free one.
	Host string
	Port int
	// Local workers are started here. Remote ones are waited for.
	Local, Remote int
	JoinTimeout   time.Duration
	// BesideMaster says that the server runs on this machine, so each worker finds it where it found the master.
	BesideMaster bool
	// Invite is given the command that a remote worker runs, once the master listens.
	Invite   func(command string)
	Progress progress.Func
}

// Engine is a load.Engine. It starts Locust for its first case, and keeps the same workers until Close.
type Engine struct {
	options Options
	fleet   *fleet
	// startErr spares each further case another try at an install that failed.
	startErr error
}

// New starts nothing.
func New(o Options) *Engine { return &Engine{options: o} }

// Name returns Name.
func (*Engine) Name() string { return Name }

// order is a case as engines/locust/locustfile.py takes it.
type order struct {
	plan.Case
	Target       string `json:"target"`
	RootCA       string `json:"root_ca"`
	BesideMaster bool   `json:"beside_master"`
}

// Run gives no figures for a case that lost a worker: they would be those of a smaller load.
func (e *Engine) Run(ctx context.Context, c loadgen.Case) (results.Load, []results.Warning, error) {
	workers := e.options.Local + e.options.Remote
	if c.Transport != loadgen.HTTP1 {
		return results.Load{}, nil, &runner.Unavailable{Reason: "Locust sends only HTTP/1.1", Remedy: "use --transport http1, or --engine builtin"}
	}
	if c.Connections > 0 && c.Connections < workers {
		return results.Load{}, nil, badinput.Errorf("--connections: %d can't be shared by %d workers; allow one for each", c.Connections, workers)
	}
	var warnings []results.Warning
	if e.fleet == nil && e.startErr == nil {
		if e.fleet, e.startErr = startFleet(ctx, e.options); e.startErr == nil {
			warnings = append(warnings, caveat)
		}
	}
	if e.startErr != nil {
		return results.Load{}, nil, e.startErr
	}

	answer, err := e.fleet.run(ctx, order{plan.NewCase(c.Shape, c.Steps), c.Origin, c.RootCA, e.options.BesideMaster})
	if err != nil {
		return results.Load{}, nil, err
	}
	if answer.Figures == nil {
		message := fmt.Sprintf("Locust %s, so that case has no row and the run ended; see the workers' output, and run it again", answer.Broken)
		return results.Load{}, []results.Warning{{Code: "worker-lost", Message: message + "."}}, errors.New(message)
	}
	return answer.Figures.row(c.Shape), append(warnings, answer.Figures.warnings(c.Shape, workers)...), nil
}

// Close sends the workers home, and waits for our own processes to end.
func (e *Engine) Close() {
	if e.fleet != nil {
		e.fleet.stop()
	}
}

var caveat = results.Warning{Code: "locust-limits", Message: "Locust times a request from its actual send, not its intended one, and adds the " +
	"worker's own delays: ignore differences under a millisecond. Its rows have no send lag, timeline or floor."}
