package plan

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

// Network says how fetches travel.
type Network struct {
	Networks    []link.Network
	NoTLS       bool
	CPUSlowdown float64
}

// Fetch measures each payload with each format's usual libraries, or with those that the filter names.
// A budget of 0 leaves the time to the effort.
func (p *Plan) Fetch(network Network, budget time.Duration) error {
	if p.workload == nil {
		return p.inOrder(func() error { return p.fetchAsItIs(network, cmp.Or(budget, p.common.Effort.FetchTime)) })
	}
	var server serverEnd
	build := func() error {
		if p.stack.Target != nil {
			return p.build(p.clientLanguages(), nil)
		}
		return p.build(p.clientLanguages(), &server)
	}
	check := func() error { return p.checkLibraries(append(p.endsOf(p.clientLanguages()), server.End)...) }
	return p.inOrder(build, check, func() error { return p.fetchPayloads(server, network, budget) })
}

func (p *Plan) fetchOptions(server serverEnd, network Network) fetch.Options {
	return fetch.Options{
		Networks: network.Networks, NoTLS: network.NoTLS, CPUSlowdown: network.CPUSlowdown,
		Server: server.End, Service: forFetching(p.stack.Service), Codecs: p.Rows.Codecs,
	}
}

// forFetching leaves out what is only for load tests. Several copies of the server run at once, and
// couldn't share a store.
func forFetching(service server.Options) server.Options {
	service.Store, service.Listen = "", ""
	return service
}

// fetchAsItIs takes a target's URL with no schema to decode it by.
func (p *Plan) fetchAsItIs(network Network, budget time.Duration) error {
	if !slices.Equal(p.clientLanguages(), []string{lang.Default}) || len(p.filters.Libraries) > 0 {
		return badinput.Errorf("--client and --library choose a decoder, which needs a schema; add an INPUT, such as a saved reply")
	}
	p.warn("not-decoded", "With no INPUT there is no schema, so replies were fetched but not decoded. "+
		"Add a saved reply or a .proto to include decoding.")
	var setups []results.Setup
	for _, format := range lists.Or(p.filters.Formats, "") {
		for _, coding := range lists.Or(namesOnly(p.filters.Codings), results.Coding{}) {
			setups = append(setups, results.Setup{Format: format, Transport: results.HTTP1, Coding: coding, ClientLibrary: fetch.NoLibrary})
		}
	}
	options := p.fetchOptions(serverEnd{}, network)
	options.Target = p.stack.Target
	session := p.stages.openFetch(p.ctx, nil, p.common, options)
	defer p.finishFetching(session)
	return session.Measure([]fetch.Batch{{Payload: workload.Payload{Name: workload.All}, Client: stage.End{Language: lang.All[0]}, Setups: setups}}, budget)
}

func (p *Plan) finishFetching(session fetcher) {
	p.Rows.Add(session.Rows())
	session.Close()
}

func (p *Plan) fetchPayloads(server serverEnd, network Network, budget time.Duration) error {
	var batches []fetch.Batch
	for _, payload := range p.fetchable(p.common.Payloads) {
		for _, name := range p.clientLanguages() {
			client := p.clientEnd(name)
			setups := p.verified(payload, client, p.usualSetups(server, client, payload))
			if err := p.timeStandIns(payload, server, setups); err != nil {
				return err
			}
			batches = append(batches, fetch.Batch{Payload: payload, Client: client, Setups: setups})
		}
	}
	options := p.fetchOptions(server, network)
	options.Target = p.stack.Target
	session := p.stages.openFetch(p.ctx, p.workload, p.common, options)
	defer p.finishFetching(session)
	// An API shares one payload's time among all its endpoints.
	if len(p.workload.Endpoints) > 1 {
		budget = cmp.Or(budget, p.common.Effort.FetchTime)
	}
	end := time.Now().Add(budget)
	for i := range batches {
		allowance := p.common.Effort.FetchTime
		if budget > 0 {
			allowance = max(0, time.Until(end)) / time.Duration(len(batches)-i)
		}
		if err := session.Measure(batches[i:i+1], allowance); err != nil {
			return err
		}
		session.Release()
	}
	return nil
}

// fetchable leaves out what the user's own server must not be sent: anything but a GET.
func (p *Plan) fetchable(payloads []workload.Payload) (kept []workload.Payload) {
	if p.stack.Target == nil {
		return payloads
	}
	for _, payload := range payloads {
		if payload.Direction == results.Request || cmp.Or(payload.Method, http.MethodGet) != http.MethodGet {
			p.skip("fetch of "+payload.Name+" from your server", "fetch sends your server only GETs", "leave out --target to measure it on the built-in service")
		} else if payload, known := p.onTarget(payload); known {
			kept = append(kept, payload)
		}
	}
	return kept
}

func (p *Plan) usualSetups(server serverEnd, client stage.End, payload workload.Payload) []results.Setup {
	codings := p.filters.codings(abilities(server.Language).Codings)
	if p.stack.Target != nil {
		codings = namesOnly(codings)
	}
	return p.withCodings(p.usualPairs(server, client, payload), codings, server.Language, client, payload.Direction)
}

// usualPairs joins each format's usual libraries, or those that the filter names. A target has none of ours.
func (p *Plan) usualPairs(server serverEnd, client stage.End, payload workload.Payload) (setups []results.Setup) {
	p.noteLackingFormats(client, "")
	p.noteLackingFormats(server.End, "server")
	for _, f := range p.filters.formats() {
		clients, clientNamed := p.usualOrNamed(client, f.Name, payload)
		servers, serverNamed := p.usualOrNamed(server.End, f.Name, payload)
		if server.Language.Name == "" {
			servers = []string{""}
		}
		if len(p.filters.Libraries) == 0 || clientNamed || serverNamed {
			setups = append(setups, pair(f.Name, servers, clients, server.Language.Name == client.Language.Name)...)
		}
	}
	return setups
}

// verified drops the set-ups whose client library loses a value, and says so. One with a codec row has
// shown that it doesn't.
func (p *Plan) verified(payload workload.Payload, client stage.End, setups []results.Setup) []results.Setup {
	for _, library := range client.Libraries {
		uses := func(setup results.Setup) bool { return setup.ClientLibrary == library.Name }
		if !slices.ContainsFunc(setups, uses) || p.timed(payload, client.Language.Name, library.Name) {
			continue
		}
		if err := p.stages.verify(p.ctx, library.Runner, library.Library, payload); err != nil && p.ctx.Err() == nil {
			p.Rows.Add(results.Rows{Failed: []results.Failed{{What: library.Runner.What(library.Library, payload), Reason: err.Error()}}})
			setups = slices.DeleteFunc(slices.Clone(setups), uses)
		}
	}
	return setups
}

func (p *Plan) timed(payload workload.Payload, language, library string) bool {
	return slices.ContainsFunc(p.Rows.Codecs, func(row results.Codec) bool {
		return row.Payload == payload.Name && row.Language == language && row.Library == library
	})
}

// timeStandIns times the server's libraries that no server has, so that their times can replace those of
// the server that answers for them.
func (p *Plan) timeStandIns(payload workload.Payload, server serverEnd, setups []results.Setup) error {
	var entries []codec.Entry
	for _, library := range server.Libraries {
		used := slices.ContainsFunc(setups, func(setup results.Setup) bool { return setup.ServerLibrary == library.Name })
		if used && library.Runner != nil && !p.timed(payload, server.Language.Name, library.Name) {
			entries = append(entries, codec.Entry{Library: library, Operations: []string{serverWork(payload)}})
		}
	}
	return p.timeCodecs(payload, codec.Options{}, entries)
}

// serverWork is the one operation that a server does on a payload, and clientWork the other.
func serverWork(payload workload.Payload) string {
	if payload.Direction == results.Request {
		return results.Decode
	}
	return results.Encode
}

func clientWork(payload workload.Payload) string {
	if payload.Direction == results.Request {
		return results.Encode
	}
	return results.Decode
}
