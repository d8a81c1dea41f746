package fetch

import (
	"context"
	"fmt"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/workload"
)

// routes returns the ways in which a payload can be fetched, each with its team but no client yet.
func (s *fetcher) routes(ctx context.Context, payload workload.Payload) ([]*route, error) {
	if s.workload == nil {
		return s.targetRoutes(ctx, payload, nil)
	}

	choices := s.verified(ctx, payload, s.carrying(payload))
	if len(choices) == 0 {
		return nil, nil
	}
	find := s.builtinRoutes
	if s.Target != nil {
		find = s.targetRoutes
	}
	routes, err := find(ctx, payload, choices)
	if err != nil {
		return nil, err
	}
	teams := map[string]*team{}
	for _, r := range routes {
		if r.team != nil {
			continue
		}
		if teams[r.ClientLibrary] == nil {
			l, _ := s.clientEnd.find(r.ClientLibrary)
			teams[l.Name] = &team{canDial: s.Client == homeLanguage, warmUp: l.runner.Language.WarmUp, start: func() (client, error) {
				return startRunner(ctx, l.runner.Program, l.Name, payload.Message.Ident.Pascal)
			}}
		}
		r.team = teams[r.ClientLibrary]
	}
	if s.standIn {
		return s.withEncodeTimes(ctx, payload, routes)
	}
	return routes, nil
}

// carrying returns the choices whose libraries exist and declare no limit that the payload passes.
func (s *fetcher) carrying(payload workload.Payload) []stage.Choice {
	features := schema.Features(s.workload.Schema, payload.Message, payload.Values)
	carries := func(e end, side, name string) bool {
		what := fmt.Sprintf("fetch of %s with %s in the %s", payload.Name, name, side)
		l, found := e.find(name)
		if !found {
			s.skip(what, "it has no such library", "choose another with --library")
			return false
		}
		reason := l.Refusal(features)
		if reason != "" {
			s.skip(what, reason, "use another library or format for this data")
		}
		return reason == ""
	}
	choices := slices.Clone(s.Choices)
	if len(choices) == 0 {
		choices = s.choose()
	}
	var kept []stage.Choice
	for _, c := range choices {
		if s.Target != nil {
			c.ServerLibrary = ""
		}
		if !slices.Contains(kept, c) && carries(s.clientEnd, s.Client+" client", c.ClientLibrary) &&
			(s.Target != nil || carries(s.serverEnd, s.Server+" server", c.ServerLibrary)) {
			kept = append(kept, c)
		}
	}
	return kept
}

// verified returns the choices whose client library keeps every value. One with a codec row has shown that.
func (s *fetcher) verified(ctx context.Context, payload workload.Payload, choices []stage.Choice) []stage.Choice {
	type check struct {
		library
		err error
	}
	var checks []*check
	for _, l := range s.clientEnd {
		chosen := slices.ContainsFunc(choices, func(c stage.Choice) bool { return c.ClientLibrary == l.Name })
		if chosen && s.codecTime(payload, s.Client, l.Name, results.Decode) == 0 {
			checks = append(checks, &check{library: l})
		}
	}
	eachAtOnce(checks, func(c *check) { c.err = codec.Verify(ctx, c.runner, c.Library, payload) })
	for _, failed := range checks {
		if failed.err != nil && ctx.Err() == nil {
			s.fail(failed.runner.What(failed.Library, payload), failed.err)
			choices = slices.DeleteFunc(choices, func(c stage.Choice) bool { return c.ClientLibrary == failed.Name })
		}
	}
	return choices
}

// codecTime returns an operation's median in milliseconds, or 0 where it hasn't been measured.
func (s *fetcher) codecTime(payload workload.Payload, language, library, operation string) float64 {
	for _, row := range s.Codecs {
		if row.Payload == payload.Name && row.Language == language && row.Library == library && row.Operation == operation {
			return row.MedianNS / 1e6
		}
	}
	return 0
}

// withEncodeTimes gives each route the encoding time of a language that has no server. It drops those
// whose library couldn't be timed.
func (s *fetcher) withEncodeTimes(ctx context.Context, payload workload.Payload, routes []*route) ([]*route, error) {
	options := s.Options.Options
	options.Payloads, options.Libraries, options.Operations = []workload.Payload{payload}, nil, []string{results.Encode}
	for _, r := range routes {
		if s.codecTime(payload, s.Server, r.ServerLibrary, results.Encode) == 0 {
			options.Libraries = append(options.Libraries, r.ServerLibrary)
		}
	}
	if len(options.Libraries) > 0 {
		rows, err := codec.Run(ctx, s.workload, []string{s.Server}, options)
		if err != nil {
			return nil, err
		}
		s.Codecs = slices.Concat(s.Codecs, rows.Codecs)
		s.rows.Add(results.Rows{Skipped: rows.Skipped, Failed: rows.Failed, Warnings: rows.Warnings})
	}
	return slices.DeleteFunc(routes, func(r *route) bool {
		r.encodeMS = s.codecTime(payload, s.Server, r.ServerLibrary, results.Encode)
		return r.encodeMS == 0
	}), nil
}
