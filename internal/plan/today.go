package plan

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/advice"
	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
)

// Baseline is what the user says that they run today. Either part may be empty.
type Baseline struct {
	// Library may also name a format, and so each end's usual library for it.
	Library string
	Coding  results.Coding
}

// ParseBaseline reads LIBRARY[+COMPRESSION], or a compression alone.
func ParseBaseline(text string) (b Baseline, err error) {
	library, coding, compressed := strings.Cut(text, "+")
	if alone, err := ParseCoding(library); err == nil && !compressed {
		return Baseline{Coding: alone}, nil
	}
	if b.Library = strings.TrimSpace(library); coding != "" {
		if b.Coding, err = ParseCoding(coding); err != nil {
			return b, badinput.Errorf("--baseline: the compression %v", err)
		}
	}
	return b, nil
}

// today is what runs now, as far as that can be known before anything is built.
type today struct {
	advice.Today
	// proxy stands in front of the server, or is nil. It is started where it is installed.
	proxy *stack.Hop
	facts []results.Fact
	// onTarget is the compression that the user's own server answered with, if it was asked.
	onTarget results.Coding
}

func (t *today) note(name, value, source string) {
	t.facts = append(t.facts, results.Fact{Name: name, Value: value, Source: source})
}

func givenOrAssumed(given bool) string {
	if given {
		return results.Given
	}
	return results.Assumed
}

// findToday takes each fact from the flags, else from what was recorded, and else assumes it.
func (p *Plan) findToday(s Situation, asked []load.Setting) (t today, err error) {
	t.Terms, t.Unmeasured, t.Link, t.TLS = s.Terms, p.workload.Unmeasured, s.Network.Networks[0], !s.Network.NoTLS
	t.Format = format.JSON
	if f, isFormat := format.Named(strings.ToLower(s.Baseline.Library)); isFormat {
		t.Format = f.Name
	}
	p.findHops(&t, s)
	if t.onTarget, err = p.probeTarget(t.Format, s, asked); err != nil {
		return t, err
	}
	p.findEndpoints(&t, s.Baseline.Coding)
	p.findClients(&t, s.ClientsGiven)
	t.Offers = p.offers(&t)
	t.Formats = p.otherFormats(t.Format)
	t.note("network", t.Link.Name, givenOrAssumed(s.NetworkGiven))
	t.note("traffic", units.Number(t.Traffic)+" requests a second", givenOrAssumed(s.TrafficGiven))
	return t, nil
}

// recognise returns the hop of a role that the most frequent replies name.
func (p *Plan) recognise(role stack.Role) *stack.Hop {
	for _, header := range p.workload.Observed.Replies {
		if hop := stack.Recognise(role, header); hop != nil {
			return hop
		}
	}
	return nil
}

func (p *Plan) findHops(t *today, s Situation) {
	if !s.NoProxy {
		t.proxy = cmp.Or(s.Proxy, p.recognise(stack.Proxy))
	}
	cdn := p.recognise(stack.CDN)
	signed := slices.ContainsFunc(p.workload.Observed.Replies, func(h http.Header) bool { return h.Get("Server")+h.Get("X-Powered-By") != "" })
	switch recognised := p.recognise(stack.Server); {
	case s.Server != nil:
		t.App = s.Server
		t.note("server", t.App.Title, results.Given)
	case recognised != nil:
		t.App = recognised
		t.note("server", t.App.Title, results.Observed)
	case signed: // Go's servers don't sign their replies, and its steps would be wrong for any other
		t.App = stack.Find(stack.Server, "other")
		t.note("server", "a framework that the replies don't name", results.Assumed)
	default:
		t.App = stack.Find(stack.Server, lang.Default)
		t.note("server", "Go's "+t.App.Title, results.Assumed)
	}
	t.Server.Language, t.Compressing = cmp.Or(t.App.Language, lang.Default), t.App
	if !t.App.OwnCodec {
		t.standInForServer("")
	}

	if t.proxy != nil {
		t.Compressing = t.proxy
		source := results.Observed
		if s.Proxy != nil {
			source = results.Given
		}
		t.note("proxy", t.proxy.Title, source)
		if !p.stages.hasProxy(t.proxy.Name) {
			t.StandIns = append(t.StandIns, t.proxy.Title+" isn't on PATH, so its compression is estimated with the built-in server's.")
		}
	}
	if cdn != nil {
		t.note("CDN", cdn.Title, results.Observed)
		if slices.ContainsFunc(p.workload.Endpoints, func(e results.Endpoint) bool {
			return e.Direction == results.Reply && e.Compression != results.Uncompressed.Compression
		}) {
			t.Compressing = cdn
		}
	}
}

// standInForServer has a built-in server answer for one that can't be run here. why may be empty.
func (t *today) standInForServer(why string) {
	t.Server.Unknown = t.App.Title
	t.StandIns = append(t.StandIns, fmt.Sprintf("%sThe built-in %s server stands in for %s, whose own codec's CPU wasn't measured. Waits, cost and capacity are estimates.",
		why, t.Server.Language, t.App.Title))
}

// otherFormats leaves out ProtoJSON, which takes a migration's effort and still sends JSON.
func (p *Plan) otherFormats(own string) (names []string) {
	for _, f := range p.filters.formats() {
		if f.Name != own && f.Name != format.ProtoJSON {
			names = append(names, f.Name)
		}
	}
	// People come to ask about Protobuf, so it is weighed and shown first.
	if at := slices.Index(names, format.Protobuf); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, format.Protobuf)
	}
	return names
}

// withUsualLibraries gives each end one library of each kind, for an estimate.
func (t today) withUsualLibraries() *advice.Today {
	equip := func(end *advice.End) {
		end.Library, end.Uploads = "today's", []string{"gzip"}
		end.Libraries = []advice.Library{{Name: "a faster library", Format: t.Format}}
		for _, name := range t.Formats {
			end.Libraries = append(end.Libraries, advice.Library{Name: name, Format: name})
		}
	}
	t.Clients = slices.Clone(t.Clients)
	equip(&t.Server)
	for i := range t.Clients {
		equip(&t.Clients[i].End)
	}
	return &t.Today
}
