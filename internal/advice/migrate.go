package advice

import (
	"cmp"
	"fmt"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

const (
	// A migration goes to the endpoints that carry this share of the bytes. The rest wouldn't repay their schema.
	migratedShare = 0.9
	// A body of this size takes more than one round trip on a new connection, so it is in however seldom it is called.
	largeBody = 15_000
)

// migration is one way to move to another format.
type migration struct {
	format, transport string
	server            Library
	// clients has the library of each client that moves. The others keep what they have.
	clients map[*Client]Library
}

// migrate proposes each other format with its fastest libraries: for every client that has it, and for each alone.
func migrate(l *ledger) (changes []*change) {
	for _, name := range l.Formats {
		hole := l.holeIn(name)
		// A stand-in's libraries show what a format would do, but nobody can be told to use them.
		measured := func(end *End) []Library {
			if end.Unknown != "" && hole == "" {
				return nil
			}
			return l.contenders(end, name)
		}
		// A codec that takes no time, which has no name, shows whether what wasn't measured could matter.
		atBest := func(end *End) []Library {
			if known := l.contenders(end, name); end.Unknown == "" && len(known) > 0 {
				return known
			}
			return []Library{{}}
		}
		ways := l.waysTo(name, measured)
		if hole != "" {
			ways = append(ways, l.waysTo(name, atBest)...)
		}
		for _, way := range ways {
			changes = append(changes, l.migration(way, hole))
		}
	}
	return changes
}

func (l *ledger) waysTo(name string, librariesOf func(*End) []Library) (ways []migration) {
	var groups []map[*Client]Library
	everyone := map[*Client]Library{}
	for i := range l.Clients {
		client := &l.Clients[i]
		for _, library := range librariesOf(&client.End) {
			groups = append(groups, map[*Client]Library{client: library})
			if _, has := everyone[client]; !has {
				everyone[client] = library
			}
		}
	}
	if len(everyone) > 1 {
		groups = slices.Insert(groups, 0, everyone)
	}
	for _, server := range librariesOf(&l.Server) {
		for _, clients := range groups {
			ways = append(ways, migration{name, results.HTTP1, server, clients})
		}
	}
	lacksGRPC := func(c Client) bool { return !c.GRPC }
	if name == format.Protobuf && len(ways) > 0 && l.Server.GRPC && !slices.ContainsFunc(l.Clients, lacksGRPC) {
		ways = append(ways, migration{name, results.GRPC, ways[0].server, ways[0].clients})
	}
	return ways
}

// holeIn names what wasn't measured, and is needed to judge a format.
func (l *ledger) holeIn(name string) string {
	holes := slices.Clone(l.Holes)
	lacks := func(end *End) bool { return len(l.contenders(end, name)) == 0 }
	if l.Server.Unknown != "" {
		holes = append(holes, "the codec's CPU in "+l.Server.Unknown)
	} else if lacks(&l.Server) {
		holes = append(holes, formatName(name)+" in "+l.App.Title)
	}
	if largest := &l.Clients[0]; largest.Unknown != "" {
		holes = append(holes, "the codec's time in "+largest.Unknown)
	} else if lacks(&largest.End) {
		holes = append(holes, formatName(name)+" in the "+largest.Kind.Name+" client")
	}
	if len(holes) == 0 {
		return ""
	}
	return holes[0]
}

// worthMigrating marks the heavy and the large bodies.
func (l *ledger) worthMigrating(m migration) map[string]bool {
	var all, covered float64
	for _, e := range l.Endpoints {
		all += e.Weight * l.plainBytes(e.Payload)
	}
	scope := map[string]bool{}
	for _, e := range l.Endpoints {
		bytes, sized := l.sizes[body{e.Payload, m.format, results.Uncompressed, false}]
		fits := m.transport != results.GRPC || bytes <= results.GRPCLimit
		scope[e.Payload] = sized && fits && (covered < migratedShare*all || l.plainBytes(e.Payload) >= largeBody)
		covered += e.Weight * l.plainBytes(e.Payload)
	}
	return scope
}

func (l *ledger) migration(m migration, hole string) *change {
	scope := l.worthMigrating(m)
	inScope := func(e Endpoint) bool { return scope[e.Payload] }
	c := &change{
		kind: results.Migrate, effort: aFormat, slots: []string{serverLibrarySlot}, where: l.App.Name, endpoints: l.namesOf(inScope),
		topic: formatName(m.format), hole: hole, risks: risksOf(m.server, &l.Server),
	}
	if m.transport == results.GRPC {
		c.effort, c.topic = aTransport, "gRPC"
		c.risks = append(c.risks, "A gRPC client refuses a message over 4 MiB unless it is told otherwise.")
	}
	c.apply = func(call call, s settings) settings {
		if library, moves := m.clients[call.client]; moves && scope[call.Payload] {
			s.Format, s.Transport, s.ServerLibrary, s.ClientLibrary, s.AsSent = m.format, m.transport, m.server.Name, library.Name, false
		}
		if s.Transport == results.GRPC {
			s.Validation, s.notModified = "", 0
		}
		return s
	}

	ends, staying := []string{m.server.Name + " in " + l.App.Title}, ""
	for i := range l.Clients {
		client := &l.Clients[i]
		c.slots = append(c.slots, clientLibrarySlot(i))
		if library, moves := m.clients[client]; moves {
			ends = append(ends, fmt.Sprintf("%s in the %s client", library.Name, client.Kind.Name))
			c.risks = slices.Concat(c.risks, risksOf(library, &client.End), l.pageWeight(client, library))
		} else {
			staying += fmt.Sprintf(" Keep the %s client on %s.", client.Kind.Name, formatName(l.Format))
		}
	}
	c.action, c.risks = "migrate to "+c.topic, lists.Unique(c.risks)
	if len(c.endpoints) > 0 {
		c.action = fmt.Sprintf("migrate %s to %s", units.Plural(len(c.endpoints), "endpoint"), c.topic)
	}
	c.text = sentence(c.action+", with "+list(ends)) + staying

	messages := 0
	for _, e := range lists.Keep(l.Endpoints, inScope) {
		messages += e.Messages
	}
	c.work = "a new format at both ends"
	if f, _ := format.Named(m.format); f.Parse == nil {
		c.work += ", and a schema of " + units.Plural(messages, "message") + " to keep"
	}
	c.steps = func(advised settings) []results.Step { return l.migrationSteps(m, advised) }
	return c
}

// pageWeight says what a library adds to a browser's download.
func (l *ledger) pageWeight(client *Client, library Library) []string {
	bundle, found := lists.First(l.rows.Bundles, func(b results.Bundle) bool { return b.Language == client.Language && b.Library == library.Name })
	if !found {
		return nil
	}
	return []string{fmt.Sprintf("%s adds %s to the page, gzipped.", library.Name, units.Bytes(float64(bundle.GzipBytes)))}
}

func (t *Today) migrationSteps(m migration, advised settings) []results.Step {
	f, _ := format.Named(m.format)
	wanted := stack.Change{
		Kind: results.Migrate, Library: m.server.Name, Format: m.format, MediaType: f.MediaType, Transport: m.transport,
		Message: t.Endpoints[0].Message, Upload: t.Endpoints[0].uploads(),
	}
	var steps []results.Step
	if f.Parse == nil {
		steps = append(steps, results.Step{Text: "Write the schema into your repository with `whichwire schema INPUT --out DIR`, and generate your code from it. " +
			"Run that again as your data grows: it keeps every field's number."})
	}
	steps = append(steps, stepsIn(t.App, wanted)...)
	// Frameworks, proxies and CDNs compress by media type, and the new one isn't on their lists.
	if codings := advised.offered(); len(codings) > 0 && m.transport != results.GRPC && !wanted.Upload {
		steps = append(steps, stepsIn(t.Compressing, stack.Change{
			Kind: results.Compress, Codings: codings, MinBytes: cmp.Or(advised.minBytes, thresholds[0]), Compresses: true, Format: m.format, MediaType: f.MediaType,
		})...)
	}
	for i := range t.Clients {
		if library, moves := m.clients[&t.Clients[i]]; moves {
			wanted.Library = library.Name
			steps = append(steps, t.Clients[i].Kind.Steps(wanted)...)
		}
	}
	return steps
}
