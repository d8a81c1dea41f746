package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/advice"
	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

// rig is today's stack, built, so that any set-up can be measured on it.
type rig struct {
	*Plan
	situation Situation
	today     today
	server    serverEnd
	// payloads are those that are measured, the heaviest first.
	payloads []workload.Payload
	// broken has the libraries and codings that failed when they were measured.
	broken map[string]bool
}

// buildRig builds both ends. Go stands in for an end whose toolchain is missing.
func (p *Plan) buildRig(t today, s Situation) (*rig, error) {
	r := &rig{Plan: p, situation: s, today: t, broken: map[string]bool{}}
	r.today.Clients = slices.Clone(t.Clients)
	if t.proxy != nil && t.Compressing == t.proxy && p.stages.hasProxy(t.proxy.Name) {
		p.stack.Service.Proxy = t.proxy.Name
	}
	// Most answers need only each format's usual library.
	p.stack.Service.Light, p.common.Light = true, !r.wantsLibraries() && len(s.Languages) == 0 && s.Baseline.Library == ""
	for again := true; again; again = r.standInForWhatIsMissing() {
		p.stack.Service.Language = r.today.Server.Language
		languages := slices.Concat(r.clientNames(), s.Languages)
		if len(p.common.Adapters) > 0 {
			languages = append(languages, r.today.Server.Language)
		}
		if err := p.inOrder(func() error { return p.build(languages, &r.server) }); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(p.checkLibraries(append(r.bothEnds(), p.endsOf(s.Languages)...)...), r.findLibraries()); err != nil {
		return nil, err
	}
	r.payloads = r.worthMeasuring()
	return r, nil
}

// wantsLibraries reports whether the user has asked for the libraries to be weighed, needed or not.
func (r *rig) wantsLibraries() bool {
	return r.common.Effort.Everything || len(r.filters.Libraries)+len(r.common.Adapters) > 0
}

func (r *rig) clientNames() (names []string) {
	for _, client := range r.today.Clients {
		names = append(names, client.Language)
	}
	return lists.Unique(names)
}

func (r *rig) bothEnds() []stage.End { return append(r.endsOf(r.clientNames()), r.server.End) }

// standInForWhatIsMissing reports whether it changed an end.
func (r *rig) standInForWhatIsMissing() (changed bool) {
	t := &r.today
	if missing := t.Server.Language; len(r.server.Libraries) == 0 && missing != lang.Default {
		t.Server.Language, changed = lang.Default, true
		t.StandIns = slices.DeleteFunc(t.StandIns, func(text string) bool { return strings.Contains(text, "stands in for "+t.App.Title) })
		t.standInForServer("The " + missing + " server can't be built here. ")
	}
	for i := range t.Clients {
		client := &t.Clients[i]
		if client.Language != lang.Default && len(r.clientEnd(client.Language).Libraries) == 0 {
			t.StandIns = append(t.StandIns, fmt.Sprintf("The %s client can't be run here, so Go's stands in for it, and its time to decode is an estimate.", client.Language))
			client.Language, client.Unknown, changed = lang.Default, client.Kind.Title, true
		}
	}
	return changed
}

// findLibraries settles today's format, and each end's library for it.
func (r *rig) findLibraries() error {
	t, name := &r.today, r.situation.Baseline.Library
	isNamed := func(l stage.Library) bool { return strings.EqualFold(l.Name, name) }
	_, known := format.Named(strings.ToLower(name))
	for _, end := range r.bothEnds() {
		if library, found := lists.First(end.Libraries, isNamed); found {
			t.Format, t.Formats, known = library.Format, r.otherFormats(library.Format), true
		}
	}
	if all := libraryNames(r.bothEnds()...); name != "" && !known && len(all) > 0 {
		return badinput.Errorf("--baseline: %q isn't a library of the server or the client; choose from %s", name, strings.Join(all, ", "))
	}
	own := func(end stage.End, preferred string) string {
		named, _ := lists.First(end.Libraries, isNamed)
		liked, _ := lists.First(end.Libraries, func(l stage.Library) bool { return l.Name == preferred && l.Format == t.Format })
		usual, _ := lists.First(end.Libraries, func(l stage.Library) bool { return l.Format == t.Format })
		return cmp.Or(named.Name, liked.Name, usual.Name)
	}
	t.Server.Library = own(r.server.End, "")
	if !t.App.OwnCodec {
		t.Server.Library = own(r.server.End, r.server.Language.Standard) // the framework's own path isn't this app's
	}
	for i := range t.Clients {
		client := &t.Clients[i]
		if client.Library = own(r.clientEnd(client.Language), ""); client.Library == "" {
			r.warn("client-left-out", fmt.Sprintf("The %s client has no %s library that can fetch, so it has no part in the advice.", client.Language, t.Format))
		}
	}
	t.Clients = slices.DeleteFunc(t.Clients, func(c advice.Client) bool { return c.Library == "" })
	shareOut(t.Clients)
	for i := range t.Endpoints {
		if e := &t.Endpoints[i]; t.Format != format.JSON {
			e.AsSent, e.Spaced, e.Escaped, e.SentBytes = false, false, false, 0
		}
	}
	return nil
}

// current returns today with what could take its place, now that some of that may have failed.
func (r *rig) current() *advice.Today {
	t := r.today.Today
	t.Clients, t.Holes = slices.Clone(t.Clients), slices.Clone(t.Holes)
	asked := map[string]bool{}
	equip := func(end *advice.End, built stage.End) {
		var unweighed bool
		end.Libraries, unweighed = r.usable(built, end.Library)
		if unweighed {
			t.Holes = lists.Unique(append(t.Holes, "a faster "+strings.ToUpper(t.Format)+" library"))
		}
		for _, library := range end.Libraries {
			asked[library.Format] = asked[library.Format] || library.Named || len(r.filters.Libraries) == 0
		}
	}
	own := abilities(r.server.Language)
	equip(&t.Server, r.server.End)
	t.Server.Uploads, t.Server.GRPC = own.Undoes, own.GRPC && r.today.proxy == nil && r.hasGRPCCall()
	for i := range t.Clients {
		built := r.clientEnd(t.Clients[i].Language)
		equip(&t.Clients[i].End, built)
		t.Clients[i].Uploads, t.Clients[i].GRPC = built.Language.Client.Applies, built.Language.Client.GRPC
	}
	t.Formats = slices.DeleteFunc(slices.Clone(t.Formats), func(name string) bool {
		return len(r.filters.Libraries) > 0 && !asked[name] || r.isWithheld(name, t.Server)
	})
	// What a framework can compress with depends on the runtime that is installed.
	installed := t.Compressing.Language != r.server.Language.Name || len(r.server.Compressions) == 0
	t.Offers = slices.DeleteFunc(slices.Clone(t.Offers), func(c results.Coding) bool {
		return r.broken[c.String()] || c != results.Uncompressed && !installed && !slices.Contains(r.server.Compressions, c.Compression)
	})
	return &t
}

func (r *rig) hasGRPCCall() bool {
	_, err := server.GRPCCall(r.workload, r.payloads[0].Operation, r.payloads[0])
	return err == nil
}

// isWithheld reports whether a format was ruled out for the server, and not merely left unmeasured.
func (r *rig) isWithheld(format string, server advice.End) bool {
	hasAny := slices.ContainsFunc(server.Libraries, func(l advice.Library) bool { return l.Format == format })
	return !hasAny && slices.ContainsFunc(r.server.Libraries, func(l stage.Library) bool { return l.Format == format && r.today.App.Withheld[l.Name] != "" })
}

// usable returns an end's libraries that may be weighed, and whether the filter left out every other one of
// today's format.
func (r *rig) usable(end stage.End, today string) (libraries []advice.Library, unweighed bool) {
	own, _ := end.Find(today)
	for _, f := range format.All {
		candidates, named := r.ofFormat(end, f.Name)
		if !named && len(r.filters.Libraries) > 0 {
			unweighed = unweighed || f.Name == own.Format && len(candidates) > 1
			candidates = candidates[:min(1, len(candidates))]
		}
		shipped := slices.ContainsFunc(candidates, r.isOwn)
		for _, l := range candidates {
			caveat := end.Language.Client.Caveats[l.Name]
			// The library that the user ships takes the place of our stand-in for it.
			if l.Name == today || shipped && caveat.DecodeFactor > 1 || !r.sound(end, l, named) {
				continue
			}
			libraries = append(libraries, advice.Library{
				Name: l.Name, Format: l.Format, Traits: l.Traits, Named: named || r.isOwn(l),
				Caveat: caveat.Text, EncodeFactor: caveat.EncodeFactor, DecodeFactor: caveat.DecodeFactor,
			})
		}
	}
	return append(libraries, advice.Library{Name: today, Format: own.Format, Traits: own.Traits}), unweighed
}

// sound reports whether a library may be advised, and says why not where nothing else has.
func (r *rig) sound(end stage.End, library stage.Library, named bool) bool {
	name := end.Language.Name + " " + library.Name
	failed := slices.ContainsFunc(r.Rows.Failed, func(f results.Failed) bool { return strings.HasPrefix(f.What, name+", payload ") })
	if failed || r.broken[name] {
		r.skip("advice to use "+name, "it failed on this data", "see its failed row")
		return false
	}
	// A library is withheld for what it would write, and a client writes only uploads.
	writes := library.Runner == nil || r.payloads[0].Direction == results.Request
	if hop := stack.Find(stack.Server, end.Language.Name); hop != nil && hop.Withheld[library.Name] != "" && writes && !named {
		r.skip("advice to use "+name, hop.Withheld[library.Name], "name it with --library to weigh it all the same")
		return false
	}
	return r.carries(end, library, r.payloads...)
}

// question records today in the results.
func (r *rig) question() *results.Question {
	t := r.today
	lead := t.Endpoints[0]
	q := &results.Question{
		Payload: lead.Payload, Direction: lead.Direction, Format: t.Format, Objects: r.objects(), Network: t.Link.Name, Facts: t.facts,
		Server: t.Server.Language, ServerLibrary: t.Server.Library, Framework: t.App.Title, Proxy: "none",
		Compression: lead.Coding.Compression, Level: lead.Coding.Level, Compressor: lead.Coding.Compressor, Codings: map[string]results.Coding{}, Messages: map[string]int{},
		Traffic: t.Traffic, Margin: t.Margin, Goal: t.Goal, PriceCPU: t.PriceCPU, PriceEgress: t.PriceEgress,
	}
	if !t.App.OwnCodec {
		q.Server = t.App.Name
	}
	if t.proxy != nil {
		q.Proxy = t.proxy.Name
	}
	for _, client := range t.Clients {
		q.Clients = append(q.Clients, results.Client{Name: client.Kind.Name, Share: client.Share, Library: client.Library})
		q.Client, q.ClientLibrary = q.Clients[0].Name, q.Clients[0].Library
	}
	for _, e := range t.Endpoints {
		if q.Messages[e.Payload] = e.Messages; e.Coding != lead.Coding {
			q.Codings[e.Payload] = e.Coding
		}
	}
	return q
}
