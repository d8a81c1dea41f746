// Package plan decides what to measure. It is the only package that chooses libraries and set-ups, and the
// only one that knows all four stages.
package plan

import (
	"cmp"
	"context"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/server"
	"whichwire/internal/stage/size"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

// Stack is the two ends of a request.
type Stack struct {
	// Service is how the built-in server runs: its language, store, router, address and objects.
	Service server.Options
	// Clients has each one's language and share, the largest first.
	Clients []results.Client
	// Target is the user's own server, or nil.
	Target *target.Target
}

// Plan measures one workload. Each of its commands adds to Rows, and keeps what it has after an error.
type Plan struct {
	Rows results.Rows

	ctx      context.Context
	workload *workload.Workload
	common   stage.Options
	filters  Filters
	stack    Stack
	stages   stages
	// advising is set by Run.
	advising bool
	// ends holds each language's runners, once they are built.
	ends map[string]stage.End
	// features holds what each payload asks of a library, once it is counted.
	features map[string]map[string]int
	// sized and fieldsSized say what Run has sized so far.
	sized       map[sized]bool
	fieldsSized map[string]bool
}

// New starts a plan. The workload is nil for a target with no input.
func New(ctx context.Context, w *workload.Workload, common stage.Options, filters Filters, stack Stack) *Plan {
	common.Effort = common.Effort.OrDefault()
	stack.Service.Adapters = common.Adapters
	return &Plan{
		ctx: ctx, workload: w, common: common, filters: filters, stack: stack, stages: realStages,
		ends: map[string]stage.End{}, features: map[string]map[string]int{}, sized: map[sized]bool{}, fieldsSized: map[string]bool{},
	}
}

// inOrder runs steps until one fails or the context ends.
func (p *Plan) inOrder(steps ...func() error) (err error) {
	defer crash.Catch(&err)
	for _, step := range steps {
		if err := step(); cmp.Or(p.ctx.Err(), err) != nil {
			return cmp.Or(p.ctx.Err(), err)
		}
	}
	return nil
}

func (p *Plan) keep(rows results.Rows, err error) error {
	p.Rows.Add(rows)
	return err
}

func (p *Plan) skip(what, reason, remedy string) {
	p.Rows.Add(results.Rows{Skipped: []results.Skipped{{What: what, Reason: reason, Remedy: remedy}}})
}

func (p *Plan) warn(code, message string) {
	p.Rows.Add(results.Rows{Warnings: []results.Warning{{Code: code, Message: message}}})
}

// Size measures every payload in each format and compression.
func (p *Plan) Size() error {
	return p.keep(size.Run(p.ctx, p.common, p.filters.formats(), p.filters.codings(nil)))
}

// Codec times every library of the languages on each payload, and then the compressors.
func (p *Plan) Codec(languages []string) error {
	build := func() error { return p.build(languages, nil) }
	check := func() error { return p.checkLibraries(p.endsOf(languages)...) }
	time := func() error {
		for _, payload := range p.common.Payloads {
			if err := p.timeCodecs(payload, codec.Options{}, p.entries(payload, languages, nil)); err != nil {
				return err
			}
		}
		return nil
	}
	compressors := func() error {
		if len(p.Rows.Codecs) == 0 {
			return nil
		}
		return p.keep(p.stages.compressors(p.ctx, p.common, p.filters.formats(), withUncompressed(p.filters.codings(nil))))
	}
	return p.inOrder(build, check, time, compressors)
}

// entries lists the libraries that pass the filters and can carry the payload. wanted, where it is set,
// narrows their operations.
func (p *Plan) entries(payload workload.Payload, languages []string, wanted func(language, operation string) bool) (entries []codec.Entry) {
	for _, end := range p.endsOf(languages) {
		for _, library := range end.Libraries {
			if !p.filters.Formats.Allows(library.Format) || !p.filters.Libraries.Allows(library.Name) || !p.carries(end, library, payload) {
				continue
			}
			operations := slices.DeleteFunc(library.Runner.Operations(library.Library, payload), func(operation string) bool {
				return wanted != nil && !wanted(end.Language.Name, operation)
			})
			entries = append(entries, codec.Entry{Library: library, Operations: operations})
		}
		p.noteLackingFormats(end, "")
	}
	return entries
}

func (p *Plan) timeCodecs(payload workload.Payload, o codec.Options, entries []codec.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	return p.keep(p.stages.codecs(p.ctx, p.workload, payload, p.common, o, entries))
}

// noteLackingFormats names the formats that an end has no library for. role is "server", or empty for its runner.
func (p *Plan) noteLackingFormats(end stage.End, role string) {
	var lacking []string
	for _, f := range p.filters.formats() {
		wanted := f.Name != format.ProtoJSON || len(p.filters.Formats) > 0
		if wanted && !slices.ContainsFunc(end.Libraries, func(l stage.Library) bool { return l.Format == f.Name }) {
			lacking = append(lacking, f.Name)
		}
	}
	if len(lacking) > 0 && len(end.Libraries) > 0 && len(p.filters.Libraries) == 0 {
		p.warn("formats-lacking", wordLacking(end.Language.Name, role, lacking))
	}
}
