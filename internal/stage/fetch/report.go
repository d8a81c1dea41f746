package fetch

import (
	"errors"
	"fmt"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
)

func (s *fetcher) skip(what, reason, remedy string) {
	s.rows.Add(results.Rows{Skipped: []results.Skipped{{What: what, Reason: reason, Remedy: remedy}}})
}

func (s *fetcher) fail(what string, err error) {
	s.rows.Add(results.Rows{Failed: []results.Failed{{What: what, Reason: s.Target.Redact(err.Error())}}})
}

func (s *fetcher) warn(code, message string) {
	s.rows.Add(results.Rows{Warnings: []results.Warning{{Code: code, Message: message}}})
}

// reportRoutes accounts for the routes that never reached a link.
func (s *fetcher) reportRoutes(routes []*route) {
	for _, r := range routes {
		switch {
		case errors.Is(r.err, errUnsupported):
			s.skip("fetch with compression "+r.compression, fmt.Sprintf("the %s client can't undo it", s.Client), "use --client go")
		case r.err != nil:
			s.fail(r.String(), r.err)
		case r.team.unsettled:
			s.warn("unsettled", fmt.Sprintf("The time budget cut the %s client's warm-up short, so its decoding in fetch may look slow. "+
				"Run fetch on its own, or with --thorough.", s.Client))
		}
	}
}

// reportTrials gives a trial with no visit the model's rows, unless the user stopped the run first.
func (s *fetcher) reportTrials(trials []*trial, interrupted bool) {
	for _, t := range trials {
		if interrupted && len(t.visits) == 0 {
			continue
		}
		if t.failure != nil {
			s.fail(fmt.Sprintf("%s on %s", t.route, t.network.Name), t.failure)
			continue
		}
		s.rows.Fetches = append(s.rows.Fetches, t.row(false, s.Options), t.row(true, s.Options))
		for _, v := range t.visits {
			s.lags[t.network] = s.lags[t.network].Plus(v.lag)
			if v.reconnected {
				s.warn("no-keep-alive", "The connection was closed between two requests, so warm rows pay for a new one. "+
					"Turn keep-alive on in the server.")
			}
		}
	}
}

func (s *fetcher) reportNetworks(networks []link.Network) {
	for _, network := range networks {
		s.rows.Add(results.Rows{Warnings: network.Warnings(s.lags[network])})
	}
}
