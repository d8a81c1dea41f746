package plan

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// matters reports whether an operation in a language decides which library an end gets.
func (x *run) matters(payload workload.Payload, language, operation string) bool {
	return language == x.Question.Server && operation == serverWork(payload) ||
		slices.Contains(x.clientLanguages(), language) && operation == clientWork(payload)
}

// worthTiming times only the work of its role in a runtime that is slow to start, or in a lean run.
func (x *run) worthTiming(payload workload.Payload) func(language, operation string) bool {
	return func(language, operation string) bool {
		cheap := x.ends[language].Language.WarmUp.Time < runner.SlowWarmUp && !x.lean()
		return x.common.Effort.Everything || cheap || slices.Contains(x.Languages, language) || x.matters(payload, language, operation)
	}
}

// settled stops launching a library once it can no longer be, or cease to be, the fastest of its format.
func (x *run) settled(payload workload.Payload) func(results.Codec, []results.Codec) bool {
	return func(row results.Codec, rows []results.Codec) bool {
		if slices.Contains(x.Languages, row.Language) {
			return false // the user asked for this table
		}
		if !x.matters(payload, row.Language, row.Operation) {
			return true
		}
		// Every other row is read against today's.
		isToday := func(client results.Client) bool { return client.Library == row.Library }
		if len(row.SamplesNS) < stage.Quick.Launches && (row.Library == x.Question.ServerLibrary || slices.ContainsFunc(x.Question.Clients, isToday)) {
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
}

// contenders are the libraries that an end is weighed with in one format.
type contenders struct {
	// usual is today's, or the one that most people would take. fastest is the best of the others where
	// usual is today's, so that a switch is always weighed.
	usual, fastest string
	named          []string
}

// contendersOf chooses an end's libraries by the one operation that the end does. usual is empty where
// the end has none that kept every value.
func (x *run) contendersOf(end stage.End, format, operation, today string) (c contenders) {
	libraries, named := x.ofFormat(end, format)
	if !named && len(x.filters.Libraries) > 0 {
		libraries = libraries[:min(1, len(libraries))]
	}
	libraries = slices.DeleteFunc(slices.Clone(libraries), func(l stage.Library) bool { return !x.sound(end, l) })
	if own := slices.DeleteFunc(slices.Clone(libraries), func(l stage.Library) bool { return !x.isOwn(l) }); len(own) > 0 {
		// The library that the user ships takes the place of our stand-in for it.
		libraries = slices.DeleteFunc(libraries, func(l stage.Library) bool { return end.Language.Client.Caveats[l.Name].DecodeFactor > 1 })
	}
	var rows []results.Codec
	for _, library := range libraries {
		if c.usual == "" || library.Name == today {
			c.usual = library.Name
		}
		if named || x.isOwn(library) {
			c.named = append(c.named, library.Name)
		}
		if row, found := x.codecRow(end, library.Name, operation); found && library.Name != today {
			rows = append(rows, row)
		}
	}
	c.fastest = cmp.Or(fastest(rows, x.Question.Margin), c.usual)
	return c
}

// sound reports whether a library may take part, and says why not where nothing else has.
func (x *run) sound(end stage.End, library stage.Library) bool {
	what := end.Language.Name + " " + library.Name + ", payload " + x.headline.Name
	if slices.ContainsFunc(x.Rows.Failed, func(f results.Failed) bool { return f.What == what }) {
		x.skip("fetch and load with "+end.Language.Name+" "+library.Name, "it failed on this data, so it is no candidate", "see its failed row")
		return false
	}
	return x.carries(end, library, x.headline)
}

func (x *run) codecRow(end stage.End, library, operation string) (results.Codec, bool) {
	return first(x.Rows.Codecs, func(row results.Codec) bool {
		return row.Payload == x.headline.Name && row.Language == end.Language.Name && row.Library == library && row.Operation == operation
	})
}

// fastest names the quickest library. Those within half the margin of it, or within the margin and not
// told apart by the statistics, are tied, so a tie can never hide a gain that counts. Of those, the one
// with the fewest traits wins, and then the first.
func fastest(rows []results.Codec, margin float64) string {
	if len(rows) == 0 {
		return ""
	}
	best := slices.MinFunc(rows, func(a, b results.Codec) int { return cmp.Compare(a.MedianNS, b.MedianNS) })
	tied := slices.DeleteFunc(slices.Clone(rows), func(row results.Codec) bool {
		behind := row.MedianNS/best.MedianNS - 1
		return behind > margin || behind > margin/2 && stats.Differ(row.SamplesNS, best.SamplesNS)
	})
	return slices.MinFunc(tied, func(a, b results.Codec) int { return len(a.Traits) - len(b.Traits) }).Library
}
