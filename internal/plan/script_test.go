package plan

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/verdict"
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
	broken   string
	hiddenMS map[results.Coding]float64
	fetches  []results.Fetch
	told     []string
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
	s.stages = stages{
		prepare: s.prepare, survey: s.survey, codecs: s.timeCodecs, load: s.load,
		verify: func(context.Context, *stage.Runner, runner.Library, workload.Payload) error { return nil },
		compressors: func(context.Context, stage.Options, []format.Format, []results.Coding) (results.Rows, error) {
			return results.Rows{}, nil
		},
		openFetch: func(context.Context, *workload.Workload, stage.Options, fetch.Options) fetcher {
			return scriptedFetcher{s}
		},
	}
	return s
}

func (s *script) ask(baseline string) (Answer, error) {
	parsed, err := ParseBaseline(baseline)
	networks, networkErr := link.ParseAll([]string{"4g"})
	if err := errors.Join(err, networkErr); err != nil {
		return Answer{}, err
	}
	return s.Run(Situation{
		Baseline: parsed, Network: Network{Networks: networks}, Tell: func(line string) { s.told = append(s.told, line) },
		Question: results.Question{Margin: verdict.DefaultMargin, PriceCPU: verdict.DefaultPriceCPU, PriceEgress: verdict.DefaultPriceEgress},
	})
}

func (s *script) listing() (libraries []runner.Library) {
	for _, l := range s.libraries {
		libraries = append(libraries, runner.Library{Name: l.name, Format: l.format, Operations: []string{results.Encode, results.Decode, results.Peek}})
	}
	return libraries
}

func (s *script) prepare(_ context.Context, w *workload.Workload, language runner.Language, _ stage.Options) (*stage.Runner, results.Rows) {
	return &stage.Runner{Language: language, Program: new(runner.Program), Workload: w, Listing: runner.Listing{Fetch: true, Libraries: s.listing()}}, results.Rows{}
}

func (s *script) survey(context.Context, *workload.Workload, server.Options) (offer, error) {
	return offer{Info: server.Info{
		Libraries: s.listing(), Chosen: map[string]string{format.JSON: "encoding/json", format.Protobuf: "protobuf-go"},
		Operations: workload.Operations, Transports: workload.Transports, Features: []string{contract.FeatureFloor},
	}}, nil
}

func (s *script) bytes(payload, format string, coding results.Coding) float64 {
	row, _ := first(s.Rows.Sizes, func(row results.Size) bool {
		return row.Payload == payload && row.Format == format && row.Compression == coding.Compression
	})
	return float64(row.Bytes)
}

func (s *script) ns(payload, library, operation string) float64 {
	l, _ := first(s.libraries, func(l scriptedLibrary) bool { return l.name == library })
	return map[string]float64{results.Encode: l.encode, results.Decode: l.decode}[operation] * s.bytes(payload, format.JSON, results.Uncompressed)
}

func (s *script) serverNS(payload workload.Payload, setup results.Setup) float64 {
	ns := s.ns(payload.Name, setup.ServerLibrary, serverWork(payload))
	if setup.Coding != results.Uncompressed {
		ns += 12 * s.bytes(payload.Name, setup.Format, results.Uncompressed)
	}
	return ns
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
				Payload: payload.Name, Language: "go", Library: entry.Name, Format: entry.Format, Operation: operation, MedianNS: ns, SamplesNS: resultstest.Samples(ns, 0.01),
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
				Payload: test.Setting.PayloadName(), Operation: test.Setting.Operation, Server: "go", Format: v.Format, Library: v.ServerLibrary, Transport: v.Transport,
				Compression: v.Compression, Level: v.Level, Compressor: v.Compressor, Objects: v.Objects,
				Requests: 1000, ServerCPUUS: us, ServerCPUSamplesUS: resultstest.Samples(us, 0.01),
			})
		}
	}
	return rows, nil
}

type scriptedFetcher struct{ *script }

func (f scriptedFetcher) Estimate(payload workload.Payload, _ stage.End, setups []results.Setup, _ time.Duration) error {
	return f.fetch(payload, setups, true)
}

func (f scriptedFetcher) Measure(payload workload.Payload, _ stage.End, setups []results.Setup, _ time.Duration) error {
	return f.fetch(payload, setups, false)
}

func (f scriptedFetcher) fetch(payload workload.Payload, setups []results.Setup, estimated bool) error {
	for _, setup := range setups {
		bytes := f.bytes(payload.Name, setup.Format, setup.Coding)
		phases := results.Phases{
			EncodeMS: f.serverNS(payload, setup) / 1e6, TransferMS: 60 + bytes*8/9000, DecodeMS: f.ns(payload.Name, setup.ClientLibrary, clientWork(payload)) / 1e6,
		}
		if !estimated {
			phases.TransferMS += f.hiddenMS[setup.Coding]
		}
		ms := phases.EncodeMS + phases.TransferMS + phases.DecodeMS
		f.fetches = append(slices.DeleteFunc(f.fetches, func(row results.Fetch) bool { return row.Payload == payload.Name && row.Setup() == setup }), results.Fetch{
			Payload: payload.Name, Direction: payload.Direction, Format: setup.Format, Library: setup.ClientLibrary, ServerLibrary: setup.ServerLibrary,
			Transport: setup.Transport, Compression: setup.Compression, Level: setup.Level, Compressor: setup.Compressor, Server: "go", Client: "go",
			Network: "4g", Link: results.Link{DownKbps: 9000, UpKbps: 9000, RTTMS: 60}, Connection: "warm", Estimated: estimated,
			Bytes: int(bytes), MedianMS: ms, SamplesMS: resultstest.Samples(ms, 0.01), Phases: phases,
		})
	}
	return nil
}

func (f scriptedFetcher) Rows() results.Rows { return results.Rows{Fetches: f.fetches} }
func (scriptedFetcher) Release()             {}
func (scriptedFetcher) Close()               {}
