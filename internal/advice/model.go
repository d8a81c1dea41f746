package advice

import (
	"maps"
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// Usual figures, which only stand until something like them is measured. They are those of Go on `bank`.
const (
	// What a request costs a server apart from its body, and what hashing a byte does.
	requestMS     = 0.04
	hashMSPerByte = 0.7e-6
	// Our server's headers, and what a request takes with its own.
	usualHeaderBytes  = 150
	usualRequestBytes = 150
)

// usualNSPerByte is the time to encode and decode, for each byte of JSON: with a standard JSON library, with
// a fast one, and in a binary format, starting from the application's objects.
var usualNSPerByte = map[string]struct{ today, faster, binary float64 }{
	results.Encode: {1.3, 0.7, 1.3},
	results.Decode: {8.5, 1.5, 0.8},
}

// modelled is a case's figures as the sum of its parts.
type modelled struct {
	bytes, serverMS, clientMS float64
	// free is true where a codec is taken to need no time, and untimed where that is a real library. What doesn't
	// pass the rules even so needn't be timed.
	free, untimed bool
	// shippedServerMS and shippedClientMS are what the library that apps ship would add to a stand-in's time.
	shippedServerMS, shippedClientMS float64
}

// model reports false where the body has no size.
func (l *ledger) model(c call, setup results.Setup) (m modelled, sized bool) {
	m.bytes, sized = l.sizes[bodyOf(c.Payload, setup)]
	var serverTimed, clientTimed bool
	m.serverMS, m.shippedServerMS, serverTimed = l.codecMS(&l.Server, setup.ServerLibrary, c.Endpoint)
	m.clientMS, m.shippedClientMS, clientTimed = l.codecMS(&c.client.End, setup.ClientLibrary, c.Endpoint)
	m.free = !serverTimed || !clientTimed
	m.untimed = !serverTimed && setup.ServerLibrary != "" || !clientTimed && setup.ClientLibrary != ""
	if setup.Validation != "" {
		m.serverMS += hashMSPerByte * l.plainBytes(c.Payload)
	}
	if setup.Validation == results.NotModified {
		m.bytes = 0
	} else if setup.Coding != results.Uncompressed {
		pack, unpack := l.codingMS(l.packMS, c.Payload, setup), l.codingMS(l.unpackMS, c.Payload, setup)
		if c.uploads() {
			pack, unpack = unpack, pack
		}
		m.serverMS, m.clientMS = m.serverMS+pack, m.clientMS+unpack
	}
	return m, sized
}

// operation is the one thing that an end does with a body.
func (t *Today) operation(end *End, e *Endpoint) string {
	if (end == &t.Server) != e.uploads() {
		return results.Encode
	}
	return results.Decode
}

// codecMS returns a library's time for an endpoint, and what the library that apps ship would add to it.
func (l *ledger) codecMS(end *End, name string, e *Endpoint) (ms, shipped float64, timed bool) {
	operation, library := l.operation(end, e), end.find(name)
	work := job{end.Language, name, operation}
	if ms, timed = l.scaled(l.workMS[work], e.Payload); !timed {
		ms, timed = l.scaled(l.benchMS[work], e.Payload)
	}
	usual, megabytes := usualNSPerByte[operation], l.plainBytes(e.Payload)/1e6
	switch {
	case timed:
	case name == end.Library:
		ms, timed = usual.today*megabytes, true
	case l.rough && library.Format == l.Format:
		ms = usual.faster * megabytes
	case l.rough:
		ms = usual.binary * megabytes
	}
	factor := library.DecodeFactor
	if operation == results.Encode {
		factor = library.EncodeFactor
	}
	return ms, ms * max(0, factor-1), timed
}

// codingMS is a compressor's time for a body. Where it wasn't timed on that format, it goes by today's.
func (l *ledger) codingMS(table map[body]map[string]float64, payload string, setup results.Setup) float64 {
	timedOn := setup.Format
	ms, timed := l.scaled(table[body{format: timedOn, Coding: setup.Coding}], payload)
	if !timed {
		timedOn = l.Format
		ms, _ = l.scaled(table[body{format: timedOn, Coding: setup.Coding}], payload)
	}
	own := l.sizes[body{payload, setup.Format, results.Uncompressed, setup.AsSent}]
	return ms * (own + 1) / (l.sizes[body{payload, timedOn, results.Uncompressed, false}] + 1)
}

// scaled returns a payload's time, or else that of the one most like it, in proportion.
func (l *ledger) scaled(times map[string]float64, payload string) (ms float64, found bool) {
	if ms, found = times[payload]; found || len(times) == 0 {
		return ms, found
	}
	nearest := l.nearest(payload, slices.Collect(maps.Keys(times)))
	return times[nearest] * l.scale(payload, nearest), true
}

// onTheWire is the slow-start model's time for a body, on a connection that is warm or has been idle.
func (t *Today) onTheWire(e *Endpoint, bytes, headerBytes float64, idle bool) float64 {
	exchange := link.Exchange{Request: usualRequestBytes, Reply: int(headerBytes), Warm: true, Idle: idle, TLS: t.TLS}
	if e.uploads() {
		exchange.Request += int(bytes)
	} else {
		exchange.Reply += int(bytes)
	}
	return t.Link.Model(exchange).Total().Seconds() * 1e3
}

// What a set-up adds to a reply's headers: Content-Encoding with Vary, and ETag with Cache-Control. HTTP/2 sends
// a header that it has sent before as one byte.
var addedHeaderBytes = map[bool]struct{ coding, etag float64 }{false: {47, 75}, true: {2, 30}}

// headerBytes is the size of a reply's headers: today's, as recorded or as our server sends them, with what the
// set-up adds. A request's headers are received, and cost nothing.
func (l *ledger) headerBytes(c call, setup results.Setup) float64 {
	if c.uploads() {
		return 0
	}
	added := func(s results.Setup) (bytes float64) {
		if s.Coding != results.Uncompressed {
			bytes += addedHeaderBytes[c.HTTP2].coding
		}
		if s.Validation != "" {
			bytes += addedHeaderBytes[c.HTTP2].etag
		}
		return bytes
	}
	base := float64(usualHeaderBytes)
	if row, fetched := lists.First(l.fetches[l.Endpoints[0].Payload], func(row results.Fetch) bool { return row.HeaderBytes > 0 }); fetched {
		base = float64(row.HeaderBytes) - added(row.Setup())
	}
	if c.HeaderBytes > 0 {
		base = float64(c.HeaderBytes) - added(l.now(c).negotiate(c, l.plainBytes(c.Payload)))
	}
	return max(0, base+added(setup))
}
