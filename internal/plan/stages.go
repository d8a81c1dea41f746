package plan

import (
	"context"
	"errors"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
)

// stages is all of a plan's work that needs a compiler or a clock. Tests script it.
type stages struct {
	hasProxy    func(name string) bool
	prepare     func(context.Context, *workload.Workload, runner.Language, stage.Options) (*stage.Runner, results.Rows)
	survey      func(context.Context, *workload.Workload, server.Options) (offer, error)
	verify      func(context.Context, *stage.Runner, runner.Library, workload.Payload) error
	codecs      func(context.Context, *workload.Workload, workload.Payload, stage.Options, codec.Options, []codec.Entry) (results.Rows, error)
	compressors func(context.Context, stage.Options, []format.Format, []results.Coding) (results.Rows, error)
	openFetch   func(context.Context, *workload.Workload, stage.Options, fetch.Options) fetcher
	load        func(context.Context, *workload.Workload, stage.Options, load.Options, []load.Test) (results.Rows, error)
}

// fetcher is a fetch.Session.
type fetcher interface {
	Measure([]fetch.Batch, time.Duration) error
	Rows() results.Rows
	Release()
	Close()
}

var realStages = stages{
	hasProxy: server.HasProxy, prepare: stage.Prepare, survey: survey, verify: codec.Verify, codecs: codec.Run, compressors: codec.Compressors, load: load.Run,
	openFetch: func(ctx context.Context, w *workload.Workload, common stage.Options, o fetch.Options) fetcher {
		return fetch.Open(ctx, w, common, o)
	},
}

// offer is what one start of a server tells about it.
type offer struct {
	server.Info
	peakBytes int64
	// failed has the libraries that its build left out.
	failed []results.Failed
}

func survey(ctx context.Context, w *workload.Workload, options server.Options) (offer, error) {
	program, err := server.Build(ctx, w, options)
	if err != nil {
		return offer{}, err
	}
	options.Progress = nil
	process, err := server.Start(ctx, w, options)
	if err != nil {
		return offer{}, err
	}
	usage, err := process.Usage()
	return offer{process.Info, usage.PeakBytes, program.Failed}, errors.Join(err, process.Stop())
}
