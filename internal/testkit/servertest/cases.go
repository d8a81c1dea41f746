package servertest

import (
	"slices"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/conformance"
)

// Cases checks that a server sends and accepts every case of the conformance suite that its chosen
// libraries don't declare a limit for. That covers its mapping from plain objects.
func Cases(t *testing.T, options server.Options) {
	w := conformance.Merged(t, conformance.Cases...)
	for _, p := range w.Payloads {
		for _, p.Direction = range []string{results.Reply, results.Request} {
			w.Serve(p)
		}
	}
	options.Stream = true // Run has covered the other way
	s := Start(t, w, options)
	for _, p := range w.Served {
		t.Run(p.Direction+" "+p.Name, func(t *testing.T) {
			for _, f := range s.Formats() {
				chosen := slices.IndexFunc(s.Libraries, func(l runner.Library) bool { return l.Name == s.Chosen[f.Name] })
				if s.Libraries[chosen].Refusal(schema.Features(w.Schema, p.Message, p.Values)) != "" {
					continue
				}
				for i, value := range p.Values[:min(len(p.Values), 10)] {
					if p.Direction == results.Reply {
						s.Expect(t, p.Paths[i], f, p.Message, value)
					} else {
						testAccept(t, s, p.Paths[i], f, encode(t, f, p.Message, value), nil)
					}
				}
			}
		})
	}
}
