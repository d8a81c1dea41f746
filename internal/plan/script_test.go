package plan

import (
	"context"
	"slices"
	"testing"
	"time"

	"whichwire/internal/advice"
	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/lists"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// scriptedLibrary's times are in nanoseconds for each byte of the payload as JSON.
type scriptedLibrary struct {
	name, format   string
	encode, decode float64
}

// script stands in for every compiler, server and clock. Sizes alone are real.
type script struct {
	*Plan
	libraries []scriptedLibrary
	// broken loses a value. hiddenMS is added to a fetch once it is measured, as if its estimate were wrong.
	broken string
	// missing lists the languages with no toolchain.
	missing  []string
	hiddenMS map[results.Coding]float64
	// busy has hiddenMS last for only the first measurement, which then warns of it.
	busy      bool
	fetches   []results.Fetch
	told      []string
	situation Situation
}

func newScript(t *testing.T, input string, options workload.Options, filters Filters) *script {
	t.Helper()
	w, err := workload.Load([]string{input}, options)
	if err != nil {
		t.Fatal(err)
	}
	if len(w.Endpoints) == 0 {
		w.Payloads = w.Payloads[:1]
	}
	stack := Stack{Service: server.Options{Language: "go"}, Clients: []results.Client{{Name: "go", Share: 1}}}
	s := &script{Plan: New(t.Context(), w, stage.Options{Payloads: w.Payloads}, filters, stack), libraries: []scriptedLibrary{
		{"encoding/json", format.JSON, 2, 10}, {"writer", format.JSON, 0.5, 9}, {"reader", format.JSON, 1.5, 2},
		{"protobuf-go", format.Protobuf, 1.5, 1.5}, {"vtprotobuf", format.Protobuf, 1, 1},
	}}
	networks, err := link.ParseAll([]string{"4g"})
	if err != nil {
		t.Fatal(err)
	}
	s.situation = Situation{
		Network: Network{Networks: networks}, Tell: func(line string) { s.told = append(s.told, line) },
		Terms: advice.Terms{Traffic: advice.DefaultTraffic, Margin: advice.DefaultMargin, PriceCPU: advice.DefaultPriceCPU, PriceEgress: advice.DefaultPriceEgress},
	}
	s.stages = stages{
		hasProxy: func(string) bool { return true }, prepare: s.prepare, survey: s.survey, codecs: s.timeCodecs, load: s.load,
		verify:      func(context.Context, *stage.Runner, runner.Library, workload.Payload) error { return nil },
		compressors: s.compressors,
		openFetch: func(context.Context, *workload.Workload, stage.Options, fetch.Options) fetcher {
			return scriptedFetcher{s}
		},
	}
	return s
}

func (s *script) ask(baseline string) (answer Answer, err error) {
	if s.situation.Baseline, err = ParseBaseline(baseline); err != nil {
		return answer, err
	}
	return s.Run(s.situation)
}

func (s *script) listing() (libraries []runner.Library) {
	for _, l := range s.libraries {
		libraries = append(libraries, runner.Library{Name: l.name, Format: l.format, Operations: []string{results.Encode, results.Decode, results.Peek}})
	}
	return libraries
}

func (s *script) prepare(_ context.Context, w *workload.Workload, language runner.Language, _ stage.Options) (*stage.Runner, results.Rows) {
	if slices.Contains(s.missing, language.Name) {
		return nil, results.Rows{}
	}
	return &stage.Runner{Language: language, Program: new(runner.Program), Workload: w, Listing: runner.Listing{Fetch: true, Libraries: s.listing()}}, results.Rows{}
}

func (s *script) survey(_ context.Context, _ *workload.Workload, options server.Options) (offer, error) {
	if slices.Contains(s.missing, options.Language) {
		return offer{}, &runner.Unavailable{Reason: "it isn't on PATH"}
	}
	return offer{Info: server.Info{
		Libraries: s.listing(), Chosen: map[string]string{format.JSON: "encoding/json", format.Protobuf: "protobuf-go"},
		Operations: append([]string{contract.Accept}, workload.Operations...), Transports: workload.Transports, Features: []string{contract.FeatureFloor, contract.FeatureETag, contract.FeatureAsSent},
	}}, nil
}

func (s *script) bytes(payload string, setup results.Setup) float64 {
	row, _ := lists.First(s.Rows.Sizes, func(row results.Size) bool {
		coding := results.Coding{Compression: row.Compression, Level: row.Level, Compressor: row.Compressor}
		return row.Payload == payload && row.Format == setup.Format && coding == setup.Coding && row.AsSent == setup.AsSent
	})
	return float64(row.Bytes)
}

func (s *script) plainBytes(payload, format string) float64 {
	return s.bytes(payload, results.Setup{Format: format, Coding: results.Uncompressed})
}

func (s *script) ns(payload, library, operation string) float64 {
	l, _ := lists.First(s.libraries, func(l scriptedLibrary) bool { return l.name == library })
	return map[string]float64{results.Encode: l.encode, results.Decode: l.decode}[operation] * s.plainBytes(payload, format.JSON)
}

// packNS grows with the level, and is a third with a fast compressor.
func (s *script) packNS(payload, format string, coding results.Coding) float64 {
	perByte := 2 * float64(coding.Level)
	if coding.Compressor == compress.Klauspost || coding.Compression == "zstd" {
		perByte /= 3
	}
	return perByte * s.plainBytes(payload, format)
}

func (s *script) serverNS(payload workload.Payload, setup results.Setup) float64 {
	return s.ns(payload.Name, setup.ServerLibrary, serverWork(payload)) + s.packNS(payload.Name, setup.Format, setup.Coding)
}

func (s *script) compressors(_ context.Context, o stage.Options, formats []format.Format, codings []results.Coding) (rows results.Rows, err error) {
	for _, payload := range o.Payloads {
		for _, f := range formats {
			for _, c := range codings {
				ns := s.packNS(payload.Name, f.Name, c)
				rows.Compressors = append(rows.Compressors, results.Compressor{
					Payload: payload.Name, Format: f.Name, Compression: c.Compression, Level: c.Level, Compressor: c.Compressor, CompressNS: ns, DecompressNS: ns / 10,
				})
			}
		}
	}
	return rows, nil
}

func (s *script) timeCodecs(_ context.Context, _ *workload.Workload, payload workload.Payload, _ stage.Options, _ codec.Options, entries []codec.Entry) (rows results.Rows, err error) {
	for _, entry := range entries {
		if entry.Name == s.broken {
			rows.Failed = append(rows.Failed, results.Failed{What: entry.Runner.What(entry.Library.Library, payload), Reason: "wrong values"})
			continue
		}
		for _, operation := range entry.Operations {
			ns := s.ns(payload.Name, entry.Name, operation)
			rows.Codecs = append(rows.Codecs, results.Codec{
				Payload: payload.Name, Language: entry.Runner.Language.Name, Library: entry.Name, Format: entry.Format, Operation: operation, MedianNS: ns, SamplesNS: resultstest.Samples(ns, 0.01),
			})
		}
	}
	return rows, nil
}

func (s *script) load(_ context.Context, _ *workload.Workload, _ stage.Options, _ load.Options, tests []load.Test) (rows results.Rows, err error) {
	for _, test := range tests {
		for _, v := range test.Variants {
			us := 40 + s.serverNS(test.Setting.Payloads[0], v.Setup)/1e3
			rows.Loads = append(rows.Loads, results.Load{
				Payload: test.Setting.PayloadName(), Operation: test.Setting.Operation, Server: s.stack.Service.Language, Format: v.Format, Library: v.ServerLibrary, Transport: v.Transport,
				Compression: v.Compression, Level: v.Level, Compressor: v.Compressor, Objects: v.Objects, Handling: v.Handling, Users: 8,
				Requests: 1000, ServerCPUUS: us, ServerCPUSamplesUS: resultstest.Samples(us, 0.01),
			})
		}
	}
	return rows, nil
}

type scriptedFetcher struct{ *script }

func (f scriptedFetcher) Measure(batches []fetch.Batch, _ time.Duration) error {
	for _, b := range batches {
		for _, setup := range b.Setups {
			f.fetches = append(f.fetches, f.row(b, setup))
		}
	}
	if f.busy {
		f.hiddenMS = nil
		f.warn("link-behind", "The link fell behind.")
	}
	return nil
}

func (f scriptedFetcher) row(b fetch.Batch, setup results.Setup) results.Fetch {
	network, payload := f.situation.Network.Networks[0], b.Payload
	bytes, decodeNS := f.bytes(payload.Name, setup), f.ns(payload.Name, setup.ClientLibrary, clientWork(payload))
	if setup.Validation == results.NotModified {
		bytes, decodeNS = 0, 0
	}
	exchange := link.Exchange{Request: 150, Reply: 150 + int(bytes), Warm: true, TLS: true}
	phases := results.Phases{
		EncodeMS: f.serverNS(payload, setup) / 1e6, TransferMS: network.Model(exchange).Total().Seconds()*1e3 + f.hiddenMS[setup.Coding], DecodeMS: decodeNS / 1e6,
	}
	if payload.Direction == results.Request {
		phases.EncodeMS, phases.DecodeMS = phases.DecodeMS, phases.EncodeMS
	}
	ms := phases.EncodeMS + phases.TransferMS + phases.DecodeMS
	return results.Fetch{
		Payload: payload.Name, Direction: payload.Direction, Format: setup.Format, Library: setup.ClientLibrary, ServerLibrary: setup.ServerLibrary,
		Transport: setup.Transport, Compression: setup.Compression, Level: setup.Level, Compressor: setup.Compressor, Handling: setup.Handling,
		Server: f.stack.Service.Language, Client: b.Client.Language.Name, Network: network.Name, Link: network.Link, Connection: "warm", TLS: true,
		Bytes: int(bytes), MedianMS: ms, SamplesMS: resultstest.Samples(ms, 0.01), Phases: phases, RequestMS: ms - phases.DecodeMS,
	}
}

func (f scriptedFetcher) Rows() results.Rows { return results.Rows{Fetches: f.fetches} }
func (scriptedFetcher) Release()             {}
func (scriptedFetcher) Close()               {}
