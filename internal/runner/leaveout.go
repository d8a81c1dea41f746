package runner

import (
	"errors"

	"whichwire/internal/results"
)

// LeaveOut records why a build goes on without a library: as skipped for an *Unavailable, and
// otherwise as failed.
func (p *Program) LeaveOut(what string, err error) {
	if unavailable, ok := errors.AsType[*Unavailable](err); ok {
		p.Skipped = append(p.Skipped, results.Skipped{What: what, Reason: unavailable.Reason, Remedy: unavailable.Remedy})
	} else {
		p.Failed = append(p.Failed, results.Failed{What: what, Reason: err.Error()})
	}
}

// LeaveOutAdapters skips the user's adapters, for a language that can't compile them in.
func (p *Program) LeaveOutAdapters(adapters []Adapter) {
	for _, adapter := range adapters {
		p.LeaveOut(adapter.Language+" "+adapter.Name, &Unavailable{
			Reason: "the " + adapter.Language + " runner takes no outside libraries",
			Remedy: "make the folder a whole runner, with `run` in its " + AdapterManifest,
		})
	}
}
