package plan

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/stage/codec"
	"whichwire/internal/workload"
)

// timeLibraries times the codecs of the languages that the user named. With forAdvice, it also times each end's
// libraries at the one thing that the end does, to find the fastest.
func (r *rig) timeLibraries(forAdvice bool) error {
	languages := r.situation.Languages
	if forAdvice {
		languages, r.common.Light = slices.Concat(languages, r.clientNames(), []string{r.today.Server.Language}), false
		if err := r.build(languages, &r.server); err != nil {
			return err
		}
	}
	payloads := r.payloads[:1]
	if len(r.workload.Endpoints) == 0 {
		payloads = r.common.Payloads
	}
	for _, payload := range payloads {
		options := codec.Options{Budget: r.common.Effort.Run.Codec}
		if !r.common.Effort.Everything {
			options.Settled = r.settled
		}
		entries := r.entries(payload, languages, func(language, operation string) bool { return r.worthTiming(payload, language, operation) })
		entries = slices.DeleteFunc(entries, func(e codec.Entry) bool { return r.timed(payload, e.Runner.Language.Name, e.Name) })
		if err := r.timeCodecs(payload, options, entries); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) worthTiming(payload workload.Payload, language, operation string) bool {
	return r.common.Effort.Everything || r.wantsTable(language) ||
		language == r.today.Server.Language && operation == serverWork(payload) ||
		slices.Contains(r.clientNames(), language) && operation == clientWork(payload)
}

// wantsTable reports whether the user asked for a language's codec times, by its name or its libraries'.
func (r *rig) wantsTable(language string) bool {
	return slices.Contains(r.situation.Languages, language) || len(r.filters.Libraries) > 0
}

// settled stops launching a library once it can no longer be, or cease to be, the fastest of its format.
func (r *rig) settled(row results.Codec, rows []results.Codec) bool {
	if r.wantsTable(row.Language) {
		return false
	}
	rivals := slices.DeleteFunc(slices.Clone(rows), func(other results.Codec) bool {
		return other.Language != row.Language || other.Format != row.Format || other.Operation != row.Operation
	})
	fastest := slices.MinFunc(append(rivals, row), func(a, b results.Codec) int { return cmp.Compare(a.MedianNS, b.MedianNS) })
	// One launch can be off by half. More of them narrow that.
	doubt := 1 + 0.6/float64(len(row.SamplesNS))
	inDoubt := func(c results.Codec) bool { return c.MedianNS <= doubt*fastest.MedianNS }
	return !inDoubt(row) || len(slices.DeleteFunc(rivals, func(c results.Codec) bool { return !inDoubt(c) })) < 2
}
