package plan

import (
	"cmp"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/stage"
)

// Libraries this close to the fastest count as tied with it. Timings move about that much between runs,
// and the advice shouldn't.
const tie = 1.15

// choose returns the baseline and, for each format, the fastest other library at each end. Libraries
// that the user named are all taken.
func (s *study) choose(server, client string) (choices []stage.Choice) {
	add := func(c stage.Choice) {
		if s.verified(server, c.ServerLibrary) && s.verified(client, c.ClientLibrary) && !slices.Contains(choices, c) {
			choices = append(choices, c)
		}
	}
	today := s.today.Choice
	// Two ends in one language use one library, so it is judged on both directions.
	serverWork, clientWork := results.Encode, results.Decode
	if server == client {
		serverWork, clientWork, today.ClientLibrary = results.Total, results.Total, today.ServerLibrary
	}
	add(today)
	for _, f := range format.All {
		servers, clients := s.fastestFirst(server, f.Name, serverWork), s.fastestFirst(client, f.Name, clientWork)
		if len(servers) == 0 || len(clients) == 0 {
			continue
		}
		best := stage.Choice{Format: f.Name, ServerLibrary: servers[0], ClientLibrary: clients[0]}
		if best == today && server == client && len(servers) > 1 {
			best.ServerLibrary, best.ClientLibrary = servers[1], servers[1] // shows that switching wouldn't help
		}
		add(best)
		for _, name := range s.Libraries {
			named := best
			if slices.Contains(servers, name) {
				named.ServerLibrary = name
			}
			if slices.Contains(clients, name) {
				named.ClientLibrary = name
			}
			add(named)
		}
	}
	return choices
}

func (s *study) verified(language, library string) bool {
	return slices.ContainsFunc(s.rows.Codecs, func(row results.Codec) bool {
		return row.Payload == s.Payloads[0].Name && row.Language == language && row.Library == library
	})
}

// fastestFirst lists a format's verified libraries. Among those tied for fastest, the one with the fewest
// traits leads, then the runner's own order decides.
func (s *study) fastestFirst(language, formatName, operation string) (names []string) {
	rows := slices.DeleteFunc(slices.Clone(s.rows.Codecs), func(row results.Codec) bool {
		return row.Payload != s.Payloads[0].Name || row.Language != language || row.Format != formatName || row.Operation != operation
	})
	if len(rows) == 0 {
		return nil
	}
	fastest := slices.MinFunc(rows, func(a, b results.Codec) int { return cmp.Compare(a.MedianNS, b.MedianNS) })
	time := func(row results.Codec) float64 {
		if row.MedianNS <= tie*fastest.MedianNS || row.MedianNS <= tie*tie*fastest.MedianNS && !stats.Differ(row.SamplesNS, fastest.SamplesNS) {
			return 0
		}
		return row.MedianNS
	}
	slices.SortStableFunc(rows, func(a, b results.Codec) int {
		return cmp.Or(cmp.Compare(time(a), time(b)), len(a.Traits)-len(b.Traits))
	})
	for _, row := range rows {
		names = append(names, row.Library)
	}
	return names
}
