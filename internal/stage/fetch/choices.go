package fetch

import (
	"fmt"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
)

type library struct {
	runner.Library
	// runner is nil for a server's library.
	runner *stage.Runner
}

// An end is the libraries of the client's or the server's language, each format's default first.
type end []library

func (e end) with(l library, isDefault bool) end {
	if isDefault {
		return slices.Insert(e, 0, l)
	}
	return append(e, l)
}

func (e end) find(name string) (library, bool) {
	at := slices.IndexFunc(e, func(l library) bool { return l.Name == name })
	if at < 0 {
		return library{}, false
	}
	return e[at], true
}

// pick returns the format's libraries that the user named. Where there are none it returns the
// default, if the language has the format at all.
func (e end) pick(format string, filter stage.Filter) (names []string, named bool) {
	var all []string
	for _, library := range e {
		if library.Format == format {
			all = append(all, library.Name)
			if slices.Contains(filter, library.Name) {
				names = append(names, library.Name)
			}
		}
	}
	if len(names) > 0 {
		return names, true
	}
	return all[:min(1, len(all))], false
}

// choose pairs the two ends' libraries. A library that both have is paired with itself.
func (s *fetcher) choose() []stage.Choice {
	var choices []stage.Choice
	for _, f := range format.All {
		clients, clientNamed := s.clientEnd.pick(f.Name, s.Libraries)
		servers, serverNamed := s.serverEnd.pick(f.Name, s.Libraries)
		if s.Target != nil {
			servers = []string{""}
		}
		switch {
		case !s.Formats.Allows(f.Name), len(s.Libraries) > 0 && !clientNamed && !serverNamed:
		case len(clients) == 0:
			s.skip("fetch as "+f.Name, fmt.Sprintf("the %s client has no library for it", s.Client), "use --client go")
		case len(servers) == 0:
			s.skip("fetch as "+f.Name, fmt.Sprintf("the %s server has no library for it", s.Server), "use --server go")
		default:
			for _, client := range clients {
				for _, server := range servers {
					if client == server || s.Server != s.Client || !slices.Contains(servers, client) {
						choices = append(choices, stage.Choice{Format: f.Name, ServerLibrary: server, ClientLibrary: client})
					}
				}
			}
		}
	}
	return choices
}
