package fetch

import (
	"context"
	"errors"
	"slices"
	"strings"

	"whichwire/internal/lang"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// build compiles both ends. Where it returns false with no error, the rows say what is missing.
func (s *fetcher) build(ctx context.Context) (bool, error) {
	if s.workload == nil {
		return true, s.takeURLAsItIs()
	}
	var serverLanguage runner.Language
	var err error
	if s.Target == nil {
		if serverLanguage, err = lang.Find(s.Server, s.Adapters); err != nil {
			return false, err
		}
	}
	if s.clientEnd, err = s.buildRunners(ctx, s.Client, true); err != nil || len(s.clientEnd) == 0 {
		return false, err
	}
	if s.Target != nil {
		return true, nil
	}

	s.services = services{workload: s.workload, options: server.Options{
		Language: s.Server, Adapters: s.Adapters, Progress: s.Progress,
		TLS: !s.NoTLS && s.Server == homeLanguage && s.Client == homeLanguage,
	}}
	if s.standIn = serverLanguage.Server == nil; s.standIn {
		s.services.options.Language = homeLanguage
		if s.serverEnd, err = s.buildRunners(ctx, s.Server, false); err != nil || len(s.serverEnd) == 0 {
			return false, err
		}
	}
	_, err = server.Build(ctx, s.workload, s.services.options)
	s.services.options.Progress = nil // each start finds this build in the cache
	return s.serverIsUp(ctx, err), nil
}

func (s *fetcher) takeURLAsItIs() error {
	switch {
	case s.Target == nil:
		return badinput.Errorf("nothing to fetch; name an INPUT, or a server with --target")
	case s.Client != homeLanguage || len(s.Libraries) > 0:
		return badinput.Errorf("--client and --library choose a decoder, which needs a schema; add an INPUT, such as a saved reply")
	}
	s.Payloads = []workload.Payload{{Name: "all"}}
	s.warn("not-decoded", "With no INPUT there is no schema, so replies were fetched but not decoded. "+
		"Add a saved reply or a .proto to include decoding.")
	return nil
}

// buildRunners returns a language's libraries, its standard JSON library first.
func (s *fetcher) buildRunners(ctx context.Context, name string, mustFetch bool) (end, error) {
	languages, err := lang.Runners(name, s.Adapters)
	var e end
	for _, language := range languages {
		r, notes := stage.Prepare(ctx, s.workload, language, s.Options.Options)
		s.rows.Add(notes)
		switch {
		case r == nil:
		case mustFetch && !r.Listing.Fetch:
			s.skip("fetch with a "+name+" runner", "it has no HTTP client", "use --client go")
		default:
			for _, l := range r.Listing.Libraries {
				e = e.with(library{l, r}, l.Name == r.Language.Standard && language.Standard != "")
			}
		}
	}
	return e, err
}

// startServer starts the service with its default libraries, and learns which others it has.
func (s *fetcher) startServer(ctx context.Context) bool {
	if s.workload == nil || s.Target != nil {
		return true
	}
	if !s.serverIsUp(ctx, s.services.start(ctx, nil)) {
		return false
	}
	if first := s.services.running[0]; !s.standIn {
		for _, l := range first.Libraries {
			s.serverEnd = s.serverEnd.with(library{Library: l}, first.Chosen[l.Format] == l.Name)
		}
	}
	return true
}

// serverIsUp turns an error from building or starting the service into a row.
func (s *fetcher) serverIsUp(ctx context.Context, err error) bool {
	what := "fetch from the " + s.services.options.Language + " server"
	if unavailable, ok := errors.AsType[*runner.Unavailable](err); ok {
		s.skip(what, unavailable.Reason, unavailable.Remedy)
	} else if err != nil && ctx.Err() == nil {
		s.fail(what, err)
	}
	return err == nil
}

// checkLibraries refuses a --library that neither end has. Given choices have had the filter applied.
func (s *fetcher) checkLibraries() error {
	var known []string
	for _, l := range slices.Concat(s.clientEnd, s.serverEnd) {
		if !slices.Contains(known, l.Name) {
			known = append(known, l.Name)
		}
	}
	for _, name := range s.Libraries {
		if len(s.Choices) == 0 && len(s.rows.Skipped)+len(s.rows.Failed) == 0 && !slices.Contains(known, name) {
			return badinput.Errorf("--library: neither the client nor the server has %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
