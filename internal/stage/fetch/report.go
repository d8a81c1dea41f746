package fetch

import (
	"errors"
	"fmt"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

func (s *Session) warn(code, message string) {
	s.notes.Add(results.Rows{Warnings: []results.Warning{{Code: code, Message: message}}})
}

// Rows returns what is known so far: a cold and a warm row for each set-up and network.
func (s *Session) Rows() (rows results.Rows) {
	rows.Add(s.notes)
	for _, r := range s.routes {
		rows.Add(s.trouble(r.String(), r, r.err))
	}
	for _, network := range s.options.Networks {
		var lag link.Lag
		for _, r := range working(s.routes) {
			t := r.trials[network]
			switch {
			case t == nil, s.ctx.Err() != nil && len(t.visits) == 0:
				continue // the user stopped the run first
			case t.failure != nil:
				rows.Add(s.trouble(fmt.Sprintf("%s on %s", r, network.Name), r, t.failure))
				continue
			}
			rows.Fetches = append(rows.Fetches, s.row(t, false), s.row(t, true))
			for _, v := range t.visits {
				if lag = lag.Plus(v.lag); v.reconnected {
					rows.Add(results.Rows{Warnings: []results.Warning{{Code: "no-keep-alive", Message: "The connection was closed " +
						"between two requests, so warm rows pay for a new one. Turn keep-alive on in the server."}}})
				}
			}
		}
		rows.Add(results.Rows{Warnings: network.Warnings(lag)})
	}
	return rows
}

// trouble turns a route's error into a skipped or a failed row.
func (s *Session) trouble(what string, r *route, err error) (rows results.Rows) {
	unavailable, isUnavailable := errors.AsType[*runner.Unavailable](err)
	switch {
	case err == nil, s.ctx.Err() != nil:
	case errors.Is(err, errUnsupported):
		rows.Skipped = []results.Skipped{{
			What: "fetch with compression " + r.Compression, Reason: fmt.Sprintf("the %s client can't undo it", r.client.Language.Name), Remedy: "use --client go",
		}}
	case isUnavailable:
		rows.Skipped = []results.Skipped{{What: "fetch from the " + s.serverName() + " server", Reason: unavailable.Reason, Remedy: unavailable.Remedy}}
	default:
		rows.Failed = []results.Failed{{What: what, Reason: s.options.Target.Redact(err.Error())}}
	}
	return rows
}
