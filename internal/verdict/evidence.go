package verdict

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

// modelOptimism is how far the slow-start model can fall short of the emulated link. It is added to an
// estimate, which would otherwise have a head start on a set-up that was measured.
const modelOptimism = 0.02

// Case is one payload, sent to or from one client with one set-up.
type Case struct {
	Payload, Client string
	results.Setup
}

// estimate is what one request of a Case takes.
type estimate struct {
	Case
	waitMS, cpuUS figure
	bytes         float64
	// standInMS and standInUS are what the library that apps ship would add to a stand-in's wait and CPU.
	standInMS, standInUS float64
	// whole is true where the case has a measured fetch row and a load row of its own.
	whole bool
	// row is the fetch that it comes from, which may be another endpoint's.
	row results.Fetch
}

// evidence looks up what the rows say about any Case.
type evidence struct {
	results.Question
	endpoints []results.Endpoint
	fetches   map[Case]results.Fetch
	loads     map[Case]results.Load // with no client, and no client library
	sizes     map[sizeKey]float64
	// serverWorks has the milliseconds that the server worked in each fetch row, keyed as loads is.
	serverWorks map[Case][]float64
	// timed lists the payloads that have fetch rows, and setups each client's set-ups for the first.
	timed  []string
	setups map[string][]results.Setup
	// ownMS is the time that the user's server takes beyond encoding, by payload.
	ownMS map[string]float64
	// idle restarts slow start on every fetch.
	idle bool
}

type sizeKey struct {
	payload, format, compression string
	level                        int
}

func gather(r *results.Results, connection string) *evidence {
	e := &evidence{
		Question: *r.Question, endpoints: slices.Clone(r.Endpoints), fetches: map[Case]results.Fetch{}, loads: map[Case]results.Load{},
		sizes: map[sizeKey]float64{}, setups: map[string][]results.Setup{}, ownMS: map[string]float64{}, serverWorks: map[Case][]float64{},
	}
	if len(e.endpoints) == 0 {
		e.endpoints = []results.Endpoint{{Payload: e.Payload, Direction: cmp.Or(e.Direction, results.Reply), Weight: 1}}
	}
	for _, row := range r.Sizes {
		e.sizes[sizeKey{row.Payload, row.Format, row.Compression, row.Level}] = float64(row.Bytes)
	}
	var target []results.Fetch
	for _, row := range r.Fetches {
		switch {
		case row.Network != e.Network || row.Connection != connection:
		case row.Server == outsideServer:
			target = append(target, row)
		default:
			e.addFetch(row)
		}
	}
	e.addLoads(r.Loads)
	e.learnOwnTimes(target)
	return e
}

func (e *evidence) addFetch(row results.Fetch) {
	e.fetches[Case{row.Payload, row.Client, row.Setup()}] = row
	e.serverWorks[serverSide(row)] = append(e.serverWorks[serverSide(row)], serverWork(row))
	if !slices.Contains(e.timed, row.Payload) {
		e.timed = append(e.timed, row.Payload)
	}
	if row.Payload == e.Payload {
		e.setups[row.Client] = append(e.setups[row.Client], row.Setup())
	}
}

// addLoads keeps the rows that were driven as today's was, so that only the set-up differs.
func (e *evidence) addLoads(rows []results.Load) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row results.Load) bool { return !costsARequest(row, e.Question) })
	for _, payload := range e.timed {
		today := e.today(payload, results.Client{}).Setup
		isToday := func(row results.Load) bool {
			return row.Payload == payload && row.Library == today.ServerLibrary && row.Setup().Coding == today.Coding
		}
		base, found := first(rows, func(row results.Load) bool { return isToday(row) && row.Transport == results.HTTP1 })
		if !found {
			base, _ = first(rows, isToday)
		}
		for _, row := range rows {
			setup, setting := row.Setup(), row.Setting()
			switch row.Transport {
			case base.Transport:
				setup.Transport = results.HTTP1 // the user has said that this is how they serve
			case results.GRPC:
				setting.Transport = base.Transport
			}
			if setting == base.Setting() {
				e.loads[Case{Payload: payload, Setup: setup}] = row
			}
		}
	}
}

// costsARequest reports whether a load row shows what a request costs the server that was asked about.
func costsARequest(row results.Load, q results.Question) bool {
	// A failed request costs less than a served one, and would flatter its row.
	mostlyServed := row.Failed*100 <= row.Requests
	return row.Server == q.Server && row.Objects == q.Objects && row.Library != results.FloorLibrary && row.ServerCPUUS > 0 && mostlyServed
}

// learnOwnTimes finds what the user's server spends on its own work: from a capture's timings, or as
// what a target's fetch takes beyond the built-in service's.
func (e *evidence) learnOwnTimes(target []results.Fetch) {
	for _, endpoint := range e.endpoints {
		today, found := e.find(e.today(endpoint.Payload, e.Clients[0]), endpoint.Direction)
		if !found {
			continue
		}
		own := endpoint.ServerMS - serverWork(today.row)*e.scale(endpoint.Payload, today.row.Payload)
		if row, found := first(target, func(row results.Fetch) bool { return row.Payload == endpoint.Payload }); found {
			own = row.RequestMS - e.onTheWire(row, float64(row.Bytes), false) - (today.row.RequestMS - e.onTheWire(today.row, today.bytes, false))
		}
		e.ownMS[endpoint.Payload] = max(0, own)
	}
}

// today returns what a client runs now.
func (e *evidence) today(payload string, client results.Client) Case {
	coding, differs := e.Codings[payload]
	if !differs {
		coding = results.Coding{Compression: e.Compression, Level: e.Level, Compressor: e.Compressor}
	}
	return Case{payload, client.Name, results.Setup{
		Format: e.Format, Transport: results.HTTP1, Coding: coding, ServerLibrary: e.ServerLibrary, ClientLibrary: client.Library,
	}}
}

// find returns a case's figures: from its own rows, or else modelled from the timed endpoint most like it.
func (e *evidence) find(c Case, direction string) (estimate, bool) {
	if row, own := e.fetches[c]; own {
		return e.model(c, direction, row, float64(row.Bytes)), true
	}
	bytes, sized := e.sizes[sizeKey{c.Payload, c.Format, c.Compression, c.Level}]
	row, found := e.nearest(c, direction)
	if !found || !sized {
		return estimate{}, false
	}
	modelled := e.model(c, direction, row, bytes)
	// Today may be known from a nearer endpoint. The model's error on today is then taken out of the
	// other set-ups too, or it would pass for a gain or a loss.
	client, _ := first(e.Clients, func(client results.Client) bool { return client.Name == c.Client })
	today := e.today(c.Payload, client)
	if alike, has := e.fetches[Case{row.Payload, c.Client, today.Setup}]; has && c != today {
		if known, found := e.find(today, direction); found {
			guessed := e.model(today, direction, alike, known.bytes)
			modelled.waitMS = modelled.waitMS.plus(exact(known.waitMS.value - guessed.waitMS.value))
			modelled.cpuUS = modelled.cpuUS.times((known.cpuUS.value + rounding) / (guessed.cpuUS.value + rounding))
		}
	}
	return modelled, true
}

// model moves a row's figures to a case with a body of that size. For a measured row's own case, it changes nothing.
func (e *evidence) model(c Case, direction string, row results.Fetch, bytes float64) estimate {
	scale, moved := e.scale(c.Payload, row.Payload), row
	moved.Direction = direction
	cpu, loaded := e.serverCPU(row)
	fixed := exact(e.overheadUS() * (1 - scale))
	ownWire := e.onTheWire(row, float64(row.Bytes), false)
	change := (scale-1)*work(row) + e.onTheWire(moved, bytes, e.idle) - ownWire
	if row.Estimated {
		change += modelOptimism * ownWire
	}
	modelled := estimate{
		Case: c, row: row, bytes: bytes, whole: row.Payload == c.Payload && loaded && !row.Estimated,
		waitMS: sampled(row.MedianMS, row.SamplesMS).plus(exact(change + e.ownMS[c.Payload])), cpuUS: cpu.times(scale).plus(fixed),
	}
	for _, standIn := range e.StandIns {
		server, client := standIn.Slower(row)
		modelled.standInMS, modelled.standInUS = modelled.standInMS+(server+client)*scale, modelled.standInUS+1e3*server*scale
	}
	return modelled
}

func (e *evidence) nearest(c Case, direction string) (nearest results.Fetch, found bool) {
	least := math.Inf(1)
	for _, payload := range e.timed {
		row, has := e.fetches[Case{payload, c.Client, c.Setup}]
		distance := math.Abs(math.Log(e.scale(c.Payload, payload)))
		if cmp.Or(row.Direction, results.Reply) != direction {
			distance += 100 // any endpoint of the same direction is nearer
		}
		if has && distance < least {
			nearest, found, least = row, true, distance
		}
	}
	return nearest, found
}

// scale is how many times the work of one payload another takes, going by their sizes today.
func (e *evidence) scale(payload, from string) float64 {
	return (e.plainBytes(payload) + 1) / (e.plainBytes(from) + 1)
}

func (e *evidence) plainBytes(payload string) float64 {
	return e.sizes[sizeKey{payload, e.Format, uncompressed, 0}]
}

// serverCPU returns the load row's figure. Without one it adds the fetch's work to the fixed cost of a request.
func (e *evidence) serverCPU(row results.Fetch) (cpu figure, loaded bool) {
	if load, found := e.loads[serverSide(row)]; found {
		return sampled(load.ServerCPUUS, load.ServerCPUSamplesUS), true
	}
	return sampled(e.overheadOf(row.Payload)+e.serverWorkUS(row), nil), false
}

func serverSide(row results.Fetch) Case {
	c := Case{Payload: row.Payload, Setup: row.Setup()}
	c.ClientLibrary = ""
	return c
}

// serverWorkUS pools the fetches of every client, since the client can't change what the server does.
func (e *evidence) serverWorkUS(row results.Fetch) float64 {
	return 1e3 * stats.Summarize(e.serverWorks[serverSide(row)]).Median
}

// overheadOf is what today's load row for a payload costs beyond its encoding, or 0 where there is none.
func (e *evidence) overheadOf(payload string) float64 {
	row, fetched := e.fetches[e.today(payload, e.Clients[0])]
	if !fetched {
		return 0
	}
	return max(0, e.loads[serverSide(row)].ServerCPUUS-e.serverWorkUS(row))
}

// overheadUS is the part of a request's CPU that doesn't grow with its body.
func (e *evidence) overheadUS() float64 {
	least := e.overheadOf(e.Payload)
	for _, payload := range e.timed {
		least = min(least, cmp.Or(e.overheadOf(payload), least))
	}
	return least
}

// onTheWire is the slow-start model's time for a body of that size on a row's link.
func (e *evidence) onTheWire(row results.Fetch, bytes float64, idle bool) float64 {
	exchange := link.Exchange{Request: headerBytes, Reply: headerBytes, Warm: row.Connection == "warm", Idle: idle, TLS: row.TLS}
	if row.Direction == results.Request {
		exchange.Request += int(bytes)
	} else {
		exchange.Reply += int(bytes)
	}
	return link.Network{Link: row.Link}.Model(exchange).Total().Seconds() * 1e3
}

func work(row results.Fetch) float64 {
	return row.Phases.EncodeMS + row.Phases.DecompressMS + row.Phases.DecodeMS
}

func serverWork(row results.Fetch) float64 {
	if row.Direction == results.Request {
		return row.Phases.DecompressMS + row.Phases.DecodeMS
	}
	return row.Phases.EncodeMS
}
