package advice

import (
	"cmp"
	"maps"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// part is what one call takes.
type part struct {
	// cases has the one that it is, or a whole reply and then the 304 that it is a mix of.
	cases              []Case
	waitMS, cpuUS      figure
	bytes, headerBytes float64
	// whole is true where it has its own measured fetch row and load row. The others are as in modelled.
	whole, free, untimed bool
}

// partOf returns nil where a body has no size.
func (l *ledger) partOf(c call, s settings) *part {
	setup := s.negotiate(c, l.plainBytes(c.Payload))
	full := l.figures(c, setup)
	if full == nil || s.notModified == 0 {
		return full
	}
	setup.Coding, setup.Validation = results.Uncompressed, results.NotModified
	empty, share := l.figures(c, setup), s.notModified
	return &part{
		cases:  slices.Concat(full.cases, empty.cases),
		waitMS: full.waitMS.times(1 - share).plus(empty.waitMS.times(share)), cpuUS: full.cpuUS.times(1 - share).plus(empty.cpuUS.times(share)),
		bytes: full.bytes * (1 - share), headerBytes: full.headerBytes*(1-share) + empty.headerBytes*share,
		whole: full.whole && empty.whole, free: full.free, untimed: full.untimed,
	}
}

// figures gives one set-up's figures. Each is that of the measured row most like it, moved by what the model
// makes of the difference, so that no estimate has a head start on a measurement.
func (l *ledger) figures(c call, setup results.Setup) *part {
	key := partKey{c, setup}
	if known, found := l.parts[key]; found {
		return known
	}
	m, sized := l.model(c, setup)
	if !sized {
		l.parts[key] = nil
		return nil
	}
	p := &part{cases: []Case{{c.Payload, c.client.Language, setup}}, bytes: m.bytes, headerBytes: l.headerBytes(c, setup), free: m.free, untimed: m.untimed}
	// The samples stand for every call, but some of them were sent more often than others.
	if c.SentBytes > 0 && c.WireBytes > 0 {
		p.bytes *= float64(c.WireBytes) / c.SentBytes
	}
	var fetched, loaded bool
	p.waitMS, fetched = l.waitMS(c, setup, m, p.bytes)
	p.cpuUS, loaded = l.cpuUS(c, setup)
	p.waitMS = p.waitMS.plus(exact(l.ownMS[c.Payload] + m.shippedServerMS + m.shippedClientMS)).atLeast(l.Link.RTTMS)
	p.cpuUS = p.cpuUS.plus(exact(1e3 * m.shippedServerMS))
	p.whole = fetched && loaded && len(l.StandIns) == 0 && m.shippedServerMS+m.shippedClientMS == 0
	l.parts[key] = p
	return p
}

// real reports whether both ends have a library, and not the free codec.
func (p *part) real() bool { return p.cases[0].ServerLibrary != "" && p.cases[0].ClientLibrary != "" }

type partKey struct {
	call
	results.Setup
}

func (l *ledger) waitMS(c call, setup results.Setup, m modelled, bytes float64) (wait figure, own bool) {
	sum := func(m modelled, s results.Setup, bytes, headerBytes float64) float64 {
		if s.Validation == results.NotModified {
			m.clientMS = 0
		}
		return m.serverMS + m.clientMS + l.onTheWire(c.Endpoint, bytes, headerBytes, false)
	}
	headerBytes := cmp.Or(float64(c.HeaderBytes), usualHeaderBytes)
	expected := sum(m, setup, bytes, headerBytes)
	if setup.Validation == results.NotModified {
		// The app still decodes the reply, which it gets from its cache. The fetch of a 304 leaves that out.
		expected += m.clientMS
	}
	rows := lists.Keep(l.fetches[c.Payload], func(row results.Fetch) bool { return row.Client == c.client.Language })
	if len(rows) == 0 {
		return exact(requestMS + expected), false
	}
	row := slices.MinFunc(rows, func(a, b results.Fetch) int { return unlikeness(a.Setup(), setup) - unlikeness(b.Setup(), setup) })
	anchor, _ := l.model(c, row.Setup())
	moved := expected - sum(anchor, row.Setup(), float64(row.Bytes), usualHeaderBytes)
	return sampled(row.MedianMS, row.SamplesMS).plus(exact(moved)), row.Setup() == setup && !row.Estimated
}

func (l *ledger) cpuUS(c call, setup results.Setup) (cpu figure, own bool) {
	if l.Compressing.Role == stack.CDN && !c.uploads() {
		setup.Coding = results.Uncompressed // the CDN does that work
	}
	expected := func(c call, s results.Setup) float64 {
		m, _ := l.model(c, s)
		return 1e3 * (requestMS + m.serverMS)
	}
	setup.ClientLibrary = ""
	rows := l.loads[c.Payload]
	if len(rows) == 0 {
		// The model is as far off as it is on the measured payload most like this one.
		loaded := lists.Keep(slices.Collect(maps.Keys(l.loads)), func(payload string) bool { return l.endpoint(payload) != nil })
		if len(loaded) == 0 {
			return exact(expected(c, setup)), false
		}
		other := call{l.endpoint(l.nearest(c.Payload, loaded)), c.client}
		alike := setup
		alike.AsSent = alike.AsSent && other.AsSent
		cpu, _ = l.cpuUS(other, alike)
		return cpu.times(expected(c, setup) / expected(other, alike)), false
	}
	row := slices.MinFunc(rows, func(a, b results.Load) int { return unlikeness(a.Setup(), setup) - unlikeness(b.Setup(), setup) })
	cpu = sampled(row.ServerCPUUS, row.ServerCPUSamplesUS).plus(exact(expected(c, setup) - expected(c, row.Setup())))
	return cpu.atLeast(min(1e3*requestMS, row.ServerCPUUS) / 2), row.Setup() == setup
}

func (t *Today) endpoint(payload string) *Endpoint {
	if at := slices.IndexFunc(t.Endpoints, func(e Endpoint) bool { return e.Payload == payload }); at >= 0 {
		return &t.Endpoints[at]
	}
	return nil
}

// unlikeness ranks how far one set-up's row is from speaking for another. What the model knows least weighs most.
func unlikeness(a, b results.Setup) (distance int) {
	for _, differs := range []bool{
		a.Transport != b.Transport,
		(a.Validation == results.NotModified) != (b.Validation == results.NotModified),
		a.ServerLibrary != b.ServerLibrary,
		a.Compression != b.Compression || a.Compressor != b.Compressor,
		a.ClientLibrary != b.ClientLibrary,
		a.Level != b.Level,
		a.Handling != b.Handling,
	} {
		if distance *= 2; differs {
			distance++
		}
	}
	return distance
}
