package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/crash"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

// serverEnd is the server's language with what its server offers. Where the language has no server, the
// libraries are its runners', and the offer is empty.
type serverEnd struct {
	stage.End
	offer
}

// concurrentBuilds is more than two cores' worth, since a first build mostly waits on downloads.
const concurrentBuilds = 3

// build makes each language's runners, side by side, and fills in the server where one is given. Within a
// language the builds take turns, so that the second finds its dependencies compiled.
func (p *Plan) build(languages []string, server *serverEnd) error {
	names := lists.Unique(languages)
	if server != nil {
		names = lists.Unique(append([]string{p.stack.Service.Language}, names...))
	}
	ends, notes := make([]stage.End, len(names)), make([]results.Rows, len(names))
	var builds errgroup.Group
	builds.SetLimit(concurrentBuilds)
	for i, name := range names {
		builds.Go(func() (err error) {
			defer crash.Catch(&err)
			runners, err := lang.Runners(name, p.common.Adapters)
			if err != nil {
				return err
			}
			serves := server != nil && i == 0
			if ends[i].Language = runners[0]; slices.Contains(languages, name) || runners[0].Server == nil || len(runners) > 1 {
				p.buildRunners(&ends[i], runners, &notes[i])
			}
			if serves {
				*server, err = p.buildServer(ends[i], &notes[i])
			}
			return err
		})
	}
	err := builds.Wait()
	for i, name := range names {
		p.ends[name] = ends[i]
		p.Rows.Add(notes[i])
	}
	return err
}

func (p *Plan) buildRunners(end *stage.End, languages []runner.Language, notes *results.Rows) {
	for _, language := range languages {
		r, rows := p.stages.prepare(p.ctx, p.workload, language, p.common)
		if notes.Add(rows); r == nil {
			continue
		}
		for _, library := range r.Listing.Libraries {
			end.Libraries = append(end.Libraries, stage.Library{Library: library, Runner: r})
		}
		end.Language.Standard = cmp.Or(end.Language.Standard, r.Language.Standard)
	}
	usualFirst(end, func(l stage.Library) bool { return l.Name == end.Language.Standard })
}

func (p *Plan) buildServer(runners stage.End, notes *results.Rows) (serverEnd, error) {
	server := serverEnd{End: runners}
	if runners.Language.Server == nil {
		return server, nil
	}
	options := p.stack.Service
	options.Progress, options.Light, server.Libraries = p.common.Progress, p.common.Light, nil
	var err error
	server.offer, err = p.stages.survey(p.ctx, p.workload, options)
	what := "the " + options.Language + " server"
	if unavailable, is := errors.AsType[*runner.Unavailable](err); is {
		notes.Skipped = append(notes.Skipped, results.Skipped{What: what, Reason: unavailable.Reason, Remedy: unavailable.Remedy})
		return server, nil
	} else if badinput.Is(err) || p.ctx.Err() != nil {
		return server, err
	} else if err != nil {
		notes.Failed = append(notes.Failed, results.Failed{What: what, Reason: err.Error()})
		return server, nil
	}
	for _, library := range server.Info.Libraries {
		server.Libraries = append(server.Libraries, stage.Library{Library: library})
	}
	usualFirst(&server.End, func(l stage.Library) bool { return server.Chosen[l.Format] == l.Name })
	// A library of the user's that only a runner has can still be fetched, with another server standing in.
	for _, library := range runners.Libraries {
		if _, served := server.Find(library.Name); !served && slices.Contains(p.filters.Libraries, library.Name) && p.isOwn(library) {
			server.Libraries = append(server.Libraries, library)
		}
	}
	return server, nil
}

func usualFirst(end *stage.End, usual func(stage.Library) bool) {
	rest := slices.DeleteFunc(slices.Clone(end.Libraries), usual)
	end.Libraries = append(slices.DeleteFunc(end.Libraries, func(l stage.Library) bool { return !usual(l) }), rest...)
}

// isOwn reports whether a runner's library came from the user.
func (p *Plan) isOwn(library stage.Library) bool {
	return slices.ContainsFunc(p.common.Adapters, func(a runner.Adapter) bool {
		return a.Name == library.Name || library.Runner != nil && library.Runner.Program.Source == a.Dir
	})
}

func (p *Plan) endsOf(languages []string) (ends []stage.End) {
	for _, name := range lists.Unique(languages) {
		ends = append(ends, p.ends[name])
	}
	return ends
}

func (p *Plan) clientLanguages() (names []string) {
	for _, client := range p.stack.Clients {
		names = append(names, client.Name)
	}
	return names
}

// clientEnd is a language with those of its libraries that can fetch.
func (p *Plan) clientEnd(name string) stage.End {
	end := p.ends[name]
	end.Libraries = slices.DeleteFunc(slices.Clone(end.Libraries), func(l stage.Library) bool {
		if !l.Runner.Listing.Fetch {
			p.skip("fetch with a "+name+" runner", "it has no HTTP client", "use --client go")
		}
		return !l.Runner.Listing.Fetch
	})
	return end
}

// checkLibraries refuses a --library that no end has, unless a build that might have had it went wrong.
func (p *Plan) checkLibraries(ends ...stage.End) error {
	known := libraryNames(ends...)
	for _, name := range p.filters.Libraries {
		if !slices.Contains(known, name) && len(p.Rows.Skipped)+len(p.Rows.Failed) == 0 {
			return badinput.Errorf("--library: %q isn't in the chosen languages; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func libraryNames(ends ...stage.End) (names []string) {
	for _, end := range ends {
		for _, library := range end.Libraries {
			names = append(names, library.Name)
		}
	}
	return lists.Unique(names)
}

// carries reports whether the payloads are within a library's declared limits, and adds a skipped row if not.
func (p *Plan) carries(end stage.End, library stage.Library, payloads ...workload.Payload) bool {
	for _, payload := range payloads {
		if len(library.Limits) > 0 && p.features[payload.Name] == nil {
			p.features[payload.Name] = schema.Features(p.workload.Schema, payload.Message, payload.Values)
		}
		if reason := library.Refusal(p.features[payload.Name]); reason != "" {
			p.skip(fmt.Sprintf("%s %s, payload %s", end.Language.Name, library.Name, payload.Name), reason, "use another library or format for this data")
			return false
		}
	}
	return true
}

func wordLacking(language, role string, formats []string) string {
	return fmt.Sprintf("%s has no library here for %s, so that wasn't measured. An adapter can add one.",
		strings.TrimSpace(language+" "+role), strings.Join(formats, " or "))
}
