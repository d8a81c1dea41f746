package verdict_test

import (
	"math/rand/v2"
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/verdict"
)

// option is a set-up with made-up figures for one payload and client.
type option struct {
	results.Setup
	waitMS, cpuUS float64
	bytes         int
}

var gzip = results.Coding{Compression: "gzip", Level: 6}

// setup has the same library at both ends.
func setup(library string, coding results.Coding) results.Setup {
	return results.Setup{Format: formatOf[library], Transport: results.HTTP1, Coding: coding, ServerLibrary: library, ClientLibrary: library}
}

func plain(library string, waitMS, cpuUS float64, bytes int) option {
	return option{setup(library, results.Uncompressed), waitMS, cpuUS, bytes}
}

func gzipped(library string, waitMS, cpuUS float64, bytes int) option {
	return option{setup(library, gzip), waitMS, cpuUS, bytes}
}

// world returns results in which a Go client and server run std uncompressed today.
func world(noise float64, options ...option) *results.Results {
	r := asked()
	q := r.Question
	q.Format, q.Objects, q.Direction, q.Clients = "json", results.Plain, results.Reply, []results.Client{{Name: "go", Share: 1, Library: "std"}}
	q.PriceCPU, q.PriceEgress = verdict.DefaultPriceCPU, verdict.DefaultPriceEgress
	addRows(r, "all", "go", noise, options...)
	return r
}

// addRows gives each option a size, a fetch and a load.
func addRows(r *results.Results, payload, client string, noise float64, options ...option) {
	network, _ := link.ParseAll([]string{"4g"})
	for _, o := range options {
		addSize(r, payload, o)
		r.Fetches = append(r.Fetches, results.Fetch{
			Payload: payload, Network: "4g", Link: network[0].Link, Server: "go", Client: client, Connection: "warm", Format: o.Format, Transport: o.Transport,
			Library: o.ClientLibrary, ServerLibrary: o.ServerLibrary, Compression: o.Compression, Level: o.Level, Bytes: o.bytes,
			MedianMS: o.waitMS, SamplesMS: resultstest.Samples(o.waitMS, noise), Phases: results.Phases{EncodeMS: o.cpuUS / 2e3, DecodeMS: o.waitMS / 10},
		})
		r.Loads = append(r.Loads, results.Load{
			Payload: payload, Server: "go", Format: o.Format, Transport: o.Transport, Library: o.ServerLibrary, Compression: o.Compression, Level: o.Level,
			Objects: results.Plain, Requests: 1000, ServerCPUUS: o.cpuUS, ServerCPUSamplesUS: resultstest.Samples(o.cpuUS, noise),
		})
	}
}

func addSize(r *results.Results, payload string, o option) {
	size := results.Size{Payload: payload, Format: o.Format, Compression: o.Compression, Level: o.Level, Bytes: o.bytes}
	if !slices.Contains(r.Sizes, size) {
		r.Sizes = append(r.Sizes, size)
	}
}

// randomOptions draws figures for every library, plain and gzipped. They follow no law, so that the rules
// meet orders that real codecs seldom give.
func randomOptions(random *rand.Rand) (options []option) {
	wait, cpu, bytes := 2+500*random.Float64(), 20+5000*random.Float64(), 50+random.IntN(500_000)
	spread := []float64{0.15, 0.5, 0.95}[random.IntN(3)]
	vary := func() float64 { return 1 - spread*random.Float64() }
	for _, coding := range []results.Coding{results.Uncompressed, gzip} {
		sizes := map[string]int{"json": int(float64(bytes) * vary()), "protobuf": int(float64(bytes) * vary()), "flatbuffers": int(float64(bytes) * vary())}
		for _, library := range []string{"std", "fast", "other", "pb", "fb"} {
			options = append(options, option{setup(library, coding), wait * vary(), cpu * vary(), sizes[formatOf[library]]})
		}
	}
	return options
}

var byEffort = []string{results.Stay, results.Compress, results.SwitchLibrary, results.Migrate}

func (o option) effort() int {
	switch {
	case o.Format != "json":
		return 3
	case o.ServerLibrary != "std":
		return 2
	case o.Coding != results.Uncompressed:
		return 1
	}
	return 0
}

func (o option) costPerMillion() float64 { return o.cpuUS*0.04/3600 + float64(o.bytes)*0.09/1000 }
