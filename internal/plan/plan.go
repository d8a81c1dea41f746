// Package plan is `run`: it picks, from what the stages could do, a selection that fits a time budget.
// It is the only package that knows all four stages.
package plan

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/size"
	"whichwire/internal/verdict"
	"whichwire/internal/workload"
)

// Options hold each stage's own choices. Payloads are those that get timed; all of the workload's get sizes.
type Options struct {
	stage.Options
	// Languages starts with the server's and the client's.
	Languages       []string
	Server, Client  string
	Target          *target.Target
	Baseline        string
	Traffic, Margin float64
	Fetch           fetch.Options
	Load            load.Options
}

// budgets are per payload, and keep a run on two cores inside 25 s or 90 s. --thorough has none.
var budgets = map[stage.Effort]struct{ codec, fetch, load time.Duration }{
	stage.Quick:   {9 * time.Second, 4 * time.Second, 5 * time.Second},
	stage.Default: {40 * time.Second, 18 * time.Second, 18 * time.Second},
}

type study struct {
	Options
	workload *workload.Workload
	rows     results.Rows
	question *results.Question
	today    baseline
}

// Run runs every stage, and returns the rows with the question that they can answer. After an error, it
// returns those that it has.
func Run(ctx context.Context, w *workload.Workload, o Options) (results.Rows, *results.Question, error) {
	s := &study{Options: o, workload: w}
	for _, step := range []func(context.Context) (results.Rows, error){s.ask, s.sizes, s.codecs, s.compressors, s.fetches, s.loads} {
		rows, err := step(ctx)
		if s.rows.Add(rows); cmp.Or(err, ctx.Err()) != nil {
			return s.rows, s.question, cmp.Or(ctx.Err(), err)
		}
	}
	return s.rows, s.question, nil
}

func (s *study) sizes(ctx context.Context) (results.Rows, error) {
	o := s.Options.Options
	o.Payloads = s.workload.Payloads
	return size.Run(ctx, o)
}

// ask settles the baseline before any timing, so that a wrong name costs no wait.
func (s *study) ask(ctx context.Context) (rows results.Rows, err error) {
	if s.today, rows, err = s.findBaseline(ctx); err != nil {
		return results.Rows{}, err
	}
	s.question = &results.Question{
		Payload: s.Payloads[0].Name, Server: s.Server, Client: s.Client, Network: s.Fetch.Networks[0].Name,
		ServerLibrary: s.today.ServerLibrary, ClientLibrary: s.today.ClientLibrary, Compression: s.today.compression,
		Traffic: s.Traffic, Margin: s.Margin,
	}
	if s.Target != nil {
		s.question.Server, s.question.ServerLibrary = target.Name, ""
	}
	// The filters narrow the alternatives. With no rows for what the user runs today there could be no advice.
	s.Formats = including(s.Formats, s.today.Format)
	s.Compressions = including(s.Compressions, s.today.compression)
	s.Libraries = including(including(s.Libraries, s.today.ServerLibrary), s.today.ClientLibrary)
	return rows, nil
}

func including(filter stage.Filter, name string) stage.Filter {
	if filter.Allows(name) || name == "" {
		return filter
	}
	return append(slices.Clone(filter), name)
}

func (s *study) within(budget time.Duration) stage.Options {
	o := s.Options.Options
	o.Budget = budget
	return o
}

func (s *study) codecs(ctx context.Context) (results.Rows, error) {
	return codec.Run(ctx, s.workload, s.Languages, s.within(budgets[s.Effort].codec))
}

func (s *study) compressors(ctx context.Context) (results.Rows, error) {
	return codec.Compressors(ctx, s.Options.Options)
}

func (s *study) fetches(ctx context.Context) (results.Rows, error) {
	o := s.Fetch
	o.Options = s.within(budgets[s.Effort].fetch * time.Duration(len(s.Payloads)*len(o.Networks)))
	o.Server, o.Client, o.Target, o.Codecs = s.Server, s.Client, s.Target, s.rows.Codecs
	if o.Choices = s.choose(s.Server, s.Client); len(o.Choices) == 0 {
		return nothingToSend("fetch"), nil
	}
	return fetch.Run(ctx, s.workload, o)
}

func (s *study) loads(ctx context.Context) (results.Rows, error) {
	o := s.Load
	o.Options = s.within(budgets[s.Effort].load * time.Duration(len(s.Payloads)))
	if len(o.Scenarios) > 0 || o.CapacityP99 > 0 || !reflect.ValueOf(o.Overrides).IsZero() {
		o.Budget = 0 // the user has said how much load they want
	}
	o.Server, o.Target, o.Libraries = s.Server, s.Target, nil
	if len(o.Compressions) == 0 {
		o.Compressions = s.compressionsToCost()
	}
	if s.Target == nil {
		if o.Choices = s.choose(s.Server, s.Server); len(o.Choices) == 0 {
			return nothingToSend("load"), nil
		}
	}
	return load.Run(ctx, s.workload, o)
}

// compressionsToCost is today's and, where the user wants cores counted, those that are about to be advised.
func (s *study) compressionsToCost() stage.Filter {
	names := stage.Filter{s.today.compression}
	if s.Traffic > 0 {
		for _, advice := range verdict.Decide(&results.Results{Workload: s.workload.Describe(), Question: s.question, Rows: s.rows}) {
			names = including(names, advice.Compression)
		}
	}
	return names
}

func nothingToSend(stage string) results.Rows {
	return results.Rows{Skipped: []results.Skipped{{
		What: stage, Reason: "no library was verified at its ends", Remedy: "see the other skipped and failed rows",
	}}}
}
