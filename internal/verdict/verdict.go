// Package verdict turns results into advice. Its rules are pure functions of the results file, and
// docs/verdict.md states them.
package verdict

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
)

// DefaultMargin is the usual Question.Margin.
const DefaultMargin = 0.10

const uncompressed = "none"

// Decide gives advice for each goal that has rows for what the user runs today: latency, server CPU,
// then bytes. It gives none where r has no question.
func Decide(r *results.Results) []results.Advice {
	if r.Question == nil {
		return nil
	}
	s := newSituation(r)
	var verdict []results.Advice
	for _, goal := range []func() (results.Advice, bool){s.latency, s.serverCPU, s.bytes} {
		if advice, measured := goal(); measured {
			verdict = append(verdict, advice)
		}
	}
	return verdict
}

// situation is the question, with its blanks filled in from the rows.
type situation struct {
	results.Question
	rows *results.Results
	// format is what the user sends today.
	format string
}

func newSituation(r *results.Results) situation {
	s := situation{Question: *r.Question, rows: r}
	if s.Payload == "" && len(r.Workload.Payloads) > 0 {
		s.Payload = r.Workload.Payloads[0].Name
	}
	s.Compression = cmp.Or(s.Compression, uncompressed)
	s.ServerLibrary = cmp.Or(s.ServerLibrary, s.standardLibrary(s.Server))
	s.ClientLibrary = cmp.Or(s.ClientLibrary, s.standardLibrary(s.Client))
	s.format = s.todaysFormat()
	return s
}

func (s situation) standardLibrary(language string) string {
	for _, runtime := range s.rows.Runtimes {
		if runtime.Language == language {
			return runtime.Standard
		}
	}
	return ""
}

func (s situation) todaysFormat() string {
	for _, row := range s.rows.Codecs {
		if row.Language == s.Server && row.Library == s.ServerLibrary {
			return row.Format
		}
	}
	for _, row := range s.rows.Loads {
		if row.Server == s.Server && row.Library == s.ServerLibrary {
			return row.Format
		}
	}
	for _, row := range s.rows.Fetches {
		if row.Client == s.Client && row.Library == s.ClientLibrary {
			return row.Format
		}
	}
	return "json"
}

// codec finds the row of the question's payload for one library and operation.
func (s situation) codec(language, library, operation string) (results.Codec, bool) {
	return first(s.rows.Codecs, func(row results.Codec) bool {
		return row.Payload == s.Payload && row.Language == language && row.Library == library && row.Operation == operation
	})
}

func first[T any](rows []T, wanted func(T) bool) (row T, found bool) {
	if i := slices.IndexFunc(rows, wanted); i >= 0 {
		return rows[i], true
	}
	return row, false
}
