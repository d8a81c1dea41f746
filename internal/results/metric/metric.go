// Package metric flattens results into one list of named figures, for the tools that treat every stage
// alike: CSV, the benchmark format and compare.
package metric

import (
	"strconv"

	"whichwire/internal/results"
)

// Metric is one figure of one row.
type Metric struct {
	Stage string
	// Keys tell the row from the others of its stage.
	Keys []Key
	Name string
	// Unit is bytes, ns, us, ms, requests/s, percent or count.
	Unit  string
	Value float64
	// Samples show the figure's noise, where it was measured more than once. Exact marks one with none.
	Samples   []float64
	Exact     bool
	Estimated bool
}

// FailedShare names the percentage of a load test's requests that failed.
const FailedShare = "failed"

// All lists every figure, row by row.
func All(r *results.Results) []Metric {
	var all list
	for _, size := range r.Sizes {
		row := newRow("size", "payload", size.Payload, "format", size.Format).withCoding(size.Coding()).withHandling(results.Handling{AsSent: size.AsSent})
		row.Exact = true
		all.add(row, "size", "bytes", float64(size.Bytes))
	}
	for _, field := range r.FieldSizes {
		all.add(newRow("field", "payload", field.Payload, "format", field.Format, "field", field.Field), "size", "bytes", float64(field.Bytes))
	}
	for _, codec := range r.Codecs {
		all.addCodec(codec)
	}
	for _, c := range r.Compressors {
		row := newRow("compressor", "payload", c.Payload, "format", c.Format).withCoding(c.Coding())
		all.add(row, "compress", "ns", c.CompressNS)
		all.add(row, "decompress", "ns", c.DecompressNS)
	}
	for _, fetch := range r.Fetches {
		all.addFetch(fetch)
	}
	for _, load := range r.Loads {
		all.addLoad(load)
	}
	for _, bundle := range r.Bundles {
		row := newRow("bundle", "language", bundle.Language, "format", bundle.Format, "library", bundle.Library)
		row.Exact = true
		all.add(row, "size", "bytes", float64(bundle.Bytes))
		all.add(row, "gzip-size", "bytes", float64(bundle.GzipBytes))
	}
	return all
}

type list []Metric

func (l *list) add(row Metric, name, unit string, value float64, samples ...float64) {
	row.Name, row.Unit, row.Value, row.Samples = name, unit, value, samples
	*l = append(*l, row)
}

// addKnown adds a figure for which zero means that it wasn't measured.
func (l *list) addKnown(row Metric, name, unit string, value float64, samples ...float64) {
	if value > 0 {
		l.add(row, name, unit, value, samples...)
	}
}

func (l *list) addCodec(c results.Codec) {
	row := newRow("codec", "payload", c.Payload, "language", c.Language, "format", c.Format, "library", c.Library, "operation", c.Operation)
	l.add(row, "time", "ns", c.MedianNS, c.SamplesNS...)
	l.addKnown(row, "first-call", "ns", c.FirstCallNS)
	if c.Allocs != nil {
		l.add(row, "allocs", "count", *c.Allocs)
	}
	if c.AllocBytes != nil {
		l.add(row, "allocated", "bytes", *c.AllocBytes)
	}
}

func (l *list) addFetch(f results.Fetch) {
	row := newRow("fetch", "payload", f.Payload, "network", f.Network, "server", f.Server, "client", f.Client, "format", f.Format,
		"server_library", f.ServerLibrary, "library", f.Library).
		withCoding(f.Setup().Coding).
		with("connection", f.Connection, "tls", strconv.FormatBool(f.TLS)).
		withDefault("transport", f.Setup().Transport, results.HTTP1).
		withDefault("direction", f.Direction, results.Reply).
		withHandling(f.Handling)
	row.Estimated = f.Estimated
	l.add(row, "time", "ms", f.MedianMS, f.SamplesMS...)
	l.add(row, "size", "bytes", float64(f.Bytes))
	l.addKnown(row, "connect", "ms", f.Phases.ConnectMS)
	l.addKnown(row, "tls", "ms", f.Phases.TLSMS)
	l.addKnown(row, "encode", "ms", f.Phases.EncodeMS)
	l.addKnown(row, "transfer", "ms", f.Phases.TransferMS)
	l.addKnown(row, "decompress", "ms", f.Phases.DecompressMS)
	l.addKnown(row, "decode", "ms", f.Phases.DecodeMS)
}

func (l *list) addLoad(load results.Load) {
	row := newRow("load", "payload", load.Payload, "server", load.Server, "format", load.Format, "library", load.Library).
		withCoding(load.Setup().Coding).
		with("transport", load.Transport, "operation", load.Operation, "engine", load.Engine, "scenario", load.Scenario, "pace", load.Setting().Pace()).
		withDefault("objects", load.Objects, results.Plain).
		withHandling(load.Handling)
	var medians []float64
	for _, second := range load.Timeline {
		if second.P50MS > 0 {
			medians = append(medians, second.P50MS)
		}
	}
	l.addKnown(row, "server-cpu", "us", load.ServerCPUUS, load.ServerCPUSamplesUS...)
	l.add(row, "rate", "requests/s", load.Rate)
	l.addKnown(row, "capacity", "requests/s", load.Capacity)
	l.add(row, "requests", "count", float64(load.Requests))
	l.add(row, FailedShare, "percent", 100*float64(load.Failed)/float64(max(1, load.Requests, load.Failed)))
	l.addKnown(row, "p50", "ms", load.P50MS, medians...)
	l.addKnown(row, "p90", "ms", load.P90MS)
	l.addKnown(row, "p95", "ms", load.P95MS)
	l.addKnown(row, "p98", "ms", load.P98MS)
	l.addKnown(row, "p99", "ms", load.P99MS)
	l.addKnown(row, "max", "ms", load.MaxMS)
	l.addKnown(row, "generator-cpu", "us", load.GeneratorCPUUS)
}
