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

const (
	uncompressed = "none"
	// Without this allowance, 90 against 100 would miss a 10% margin by a rounding error.
	rounding = 1e-9
)

// Decide gives the best for each goal alone, where the goal has rows for what the user runs today: latency, server CPU,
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
	// ownMS is the time that the user's server takes beyond encoding.
	ownMS float64
}

func newSituation(r *results.Results) situation {
	s := situation{Question: *r.Question, rows: r}
	if s.Payload == "" && len(r.Workload.Payloads) > 0 {
		s.Payload = r.Workload.Payloads[0].Name
	}
	s.Compression = cmp.Or(s.Compression, uncompressed)
	s.ServerLibrary = cmp.Or(s.ServerLibrary, s.standardLibrary(s.Server))
	s.ClientLibrary = cmp.Or(s.ClientLibrary, s.standardLibrary(s.Client))
	s.format = cmp.Or(s.Format, "json")
	// The question's traffic is the whole API's, and a goal's advice is for one endpoint.
	if e, found := first(r.Endpoints, func(e results.Endpoint) bool { return e.Payload == s.Payload }); found {
		s.Traffic *= e.Weight
	}
	if len(s.Clients) > 0 {
		s.ownMS = gather(r, "warm").ownMS[s.Payload]
	}
	return s
}

// weighs reports whether a coding takes part. A goal's advice names no level, so today's compression
// counts only as it is today, and no other library stands in for a compressor.
func (s situation) weighs(coding results.Coding) bool {
	if coding.Compression == s.Compression {
		return coding.Level == s.Level && coding.Compressor == s.Compressor
	}
	return coding.Compressor == ""
}

func (s situation) standardLibrary(language string) string {
	for _, runtime := range s.rows.Runtimes {
		if runtime.Language == language {
			return runtime.Standard
		}
	}
	return ""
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
