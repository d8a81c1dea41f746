// Package resultstest makes up results for tests of the reports. Nothing in it was measured.
package resultstest

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

// Samples returns six samples that lie within the given fraction of their median.
func Samples(median, noise float64) []float64 {
	var samples []float64
	for _, offset := range []float64{0.2, -1, 0.6, -0.2, 1, -0.6} {
		samples = append(samples, median*(1+offset*noise))
	}
	return samples
}

// library's times are in microseconds for the headline payload.
type library struct {
	language, name, format string
	encode, decode, peek   float64
	traits                 []string
	// fastest marks the libraries that the fetch and load rows cover.
	fastest bool
}

var libraries = []library{
	{"go", "encoding/json", "json", 390, 2650, 1900, nil, true},
	{"go", "json/v2", "json", 542, 967, 610, nil, false},
	{"go", "goccy/go-json", "json", 172, 382, 210, []string{"no-utf8-check"}, true},
	{"go", "sonic", "json", 183, 385, 12, []string{"aliases-input", "no-utf8-check"}, false},
	{"go", "protojson", "protojson", 1470, 3270, 3270, nil, false},
	{"go", "protobuf-go", "protobuf", 227, 340, 340, nil, false},
	{"go", "vtprotobuf", "protobuf", 64, 212, 212, []string{"no-utf8-check"}, true},
	{"go", "flatbuffers", "flatbuffers", 176, 238, 0.03, []string{"reuses-buffer"}, true},
	{"go", "fxamacker/cbor", "cbor", 175, 593, 400, nil, true},
	{"go", "vmihailenco/msgpack", "msgpack", 410, 718, 520, nil, true},
	{"python", "json", "json", 1900, 1500, 1500, []string{"untyped"}, false},
	{"python", "orjson", "json", 260, 700, 700, []string{"untyped"}, false},
	{"python", "protobuf", "protobuf", 150, 1100, 170, nil, false},
	{"browser", "JSON", "json", 500, 900, 900, nil, false},
	{"browser", "protobufjs", "protobuf", 700, 800, 800, nil, false},
}

func libraryOf(language, name string) library {
	for _, l := range libraries {
		if l.language == language && l.name == name {
			return l
		}
	}
	return library{}
}

var fourG = results.Link{DownKbps: 9000, UpKbps: 1500, RTTMS: 60}

func coding(compression string) results.Coding {
	return results.Coding{Compression: compression, Level: levels[compression]}
}

var (
	formats      = []string{"json", "protojson", "protobuf", "flatbuffers", "cbor", "msgpack"}
	compressions = []string{"none", "gzip", "zstd", "br"}
	levels       = map[string]int{"gzip": 6, "zstd": 3, "br": 4}
	// kilobytes is by format, then compression.
	kilobytes = [][]float64{{311, 70, 69, 66}, {317, 71, 70, 66}, {156, 67, 66, 64}, {227, 82, 84, 77}, {280, 73, 71, 68}, {279, 73, 71, 68}}
	// compressNSPerByte is by compression.
	compressNSPerByte = []float64{0.03, 12, 4, 15}
)

func bytesOf(format, compression string) float64 {
	return 1e3 * kilobytes[slices.Index(formats, format)][slices.Index(compressions, compression)]
}

func compressNS(format, compression string) float64 {
	return bytesOf(format, "none") * compressNSPerByte[slices.Index(compressions, compression)]
}

// Full returns results with every stage, and several payloads, languages and networks. It has a question
// and no recommendation.
func Full() *results.Results {
	r := described()
	for _, records := range []int{1000, 10, 250} {
		addPayload(r, records)
	}
	for _, l := range libraries {
		if !l.fastest {
			continue
		}
		setup := results.Setup{Format: l.format, Transport: results.HTTP1, Coding: results.Uncompressed, ServerLibrary: l.name, ClientLibrary: l.name}
		addLoad(r, setup)
		for _, compression := range compressions[:2] {
			setup.Coding = coding(compression)
			addFetches(r, "go", setup, "4g", fourG)
			addFetches(r, "go", setup, "slow-4g", results.Link{DownKbps: 1600, UpKbps: 750, RTTMS: 150})
		}
	}
	for _, format := range []string{"json", "protobuf"} {
		addLoad(r, results.Setup{Format: format, Transport: results.HTTP1, Coding: results.Uncompressed, ServerLibrary: results.FloorLibrary})
	}
	return r
}

// described returns results with no figures yet.
func described() *results.Results {
	r := &results.Results{
		Version: results.Version,
		Workload: results.Workload{
			Name: "statements", Message: "bank.Account", Records: 1000, Synthetic: true,
			Proto: "syntax = \"proto3\";\n\nmessage Account {\n  uint64 id = 1;\n}\n", FBS: "table Account {\n  id:ulong;\n}\n",
		},
		Environment: results.Environment{
			Whichwire: "v0.0.0", Time: "2026-01-02T03:04:05Z", OS: "linux", Arch: "amd64", CPU: "Example CPU", Cores: 2,
			Command: "whichwire run statements.yaml --traffic 500", Effort: "default", Seed: 1,
		},
		Question: &results.Question{
			Payload: "all", Server: "go", Client: "go", Network: "4g",
			ServerLibrary: "encoding/json", ClientLibrary: "encoding/json", Compression: "none", Traffic: 500, Margin: 0.1,
		},
	}
	r.Runtimes = []results.Runtime{
		{Language: "go", Version: "1.26", Standard: "encoding/json", Source: "~/.cache/whichwire/go-5f2c"},
		{Language: "python", Version: "3.13", Standard: "json", Source: "~/.cache/whichwire/python-91ab"},
	}
	r.Skipped = []results.Skipped{{What: "swift", Reason: "no toolchain found", Remedy: "install Swift 6"}}
	r.Failed = []results.Failed{{What: "python/cbor2", Reason: "amount came back as 12.5, not 12.51"}}
	r.Warnings = []results.Warning{{Code: "unsettled", Message: "python/json was still speeding up"}}
	return r
}

func addPayload(r *results.Results, records int) {
	payload := results.Payload{Name: fmt.Sprint(records), Records: records, Peek: "name"}
	if records == r.Workload.Records {
		payload.Name = "all"
	}
	r.Workload.Payloads = append(r.Workload.Payloads, payload)
	addSizes(r, payload.Name, float64(records)/1000)
	addCodecs(r, payload.Name, float64(records)/1000)
}

func addSizes(r *results.Results, payload string, scale float64) {
	for _, format := range formats {
		for _, compression := range compressions {
			ns := compressNS(format, compression) * scale
			r.Sizes = append(r.Sizes, results.Size{Payload: payload, Format: format, Compression: compression, Level: levels[compression], Bytes: int(bytesOf(format, compression) * scale)})
			r.Compressors = append(r.Compressors, results.Compressor{Payload: payload, Format: format, Compression: compression, Level: levels[compression], CompressNS: ns, DecompressNS: ns / 6})
		}
		for i, field := range []string{"transactions.details", "transactions.beneficiaryAccount", "transactions.amount", "(other)"} {
			if payload == "all" {
				r.FieldSizes = append(r.FieldSizes, results.FieldSize{Payload: payload, Format: format, Field: field, Bytes: int(bytesOf(format, "none")) * (4 - i) / 10})
			}
		}
	}
}

func addCodecs(r *results.Results, payload string, scale float64) {
	for _, language := range []string{"go", "python"} {
		for i, operation := range []string{results.Encode, results.Decode, results.Peek, results.Total} {
			var samples [][]float64
			start := len(r.Codecs)
			for _, l := range libraries {
				if l.language != language {
					continue
				}
				ns := 1e3 * scale * []float64{l.encode, l.decode, l.peek, l.encode + l.decode}[i]
				allocs := math.Round(ns / 400)
				samples = append(samples, Samples(ns, 0.04))
				r.Codecs = append(r.Codecs, results.Codec{
					Payload: payload, Language: language, Library: l.name, Version: "1.0.0", Format: l.format, Operation: operation, Traits: l.traits,
					MedianNS: ns, LowNS: ns * 0.96, HighNS: ns * 1.04, SamplesNS: Samples(ns, 0.04), FirstCallNS: 3 * ns, Allocs: &allocs,
				})
			}
			for j, rank := range stats.Ranks(samples) {
				r.Codecs[start+j].Rank = rank
			}
		}
	}
}

func addFetches(r *results.Results, client string, s results.Setup, network string, link results.Link) {
	bytes, squeezeMS := bytesOf(s.Format, s.Compression), compressNS(s.Format, s.Compression)/1e6
	decodeMS := libraryOf(client, s.ClientLibrary).decode / 1e3
	if s.Validation == results.NotModified {
		bytes, decodeMS = 0, 0
	}
	for _, connection := range []string{"cold", "warm"} {
		p := results.Phases{
			EncodeMS: libraryOf("go", s.ServerLibrary).encode/1e3 + squeezeMS, TransferMS: link.RTTMS + 8*bytes/link.DownKbps,
			DecompressMS: squeezeMS / 6, DecodeMS: decodeMS,
		}
		if connection == "cold" {
			p.ConnectMS, p.TransferMS = link.RTTMS, p.TransferMS+link.RTTMS
		}
		ms := p.ConnectMS + p.EncodeMS + p.TransferMS + p.DecompressMS + p.DecodeMS
		r.Fetches = append(r.Fetches, results.Fetch{
			Payload: "all", Format: s.Format, Library: s.ClientLibrary, ServerLibrary: s.ServerLibrary, Compression: s.Compression, Level: s.Level,
			Handling: s.Handling, Transport: s.Transport, Direction: results.Reply, Network: network,
			Connection: connection, Server: "go", Client: client, Bytes: int(bytes), Link: link,
			MedianMS: ms, LowMS: ms * 0.99, HighMS: ms * 1.01, SamplesMS: Samples(ms, 0.01), Phases: p,
		})
	}
}

// addLoad adds a row for a set-up's server, unless it has one.
func addLoad(r *results.Results, s results.Setup) {
	s.ClientLibrary = ""
	if slices.ContainsFunc(r.Loads, func(row results.Load) bool { return row.Setup() == s }) {
		return
	}
	cpu := 120 + libraryOf("go", s.ServerLibrary).encode
	if s.Coding != results.Uncompressed {
		cpu += compressNS(s.Format, s.Compression) / 1e3
	}
	p50, rate := cpu*12/1e3, 1.3e6/cpu
	row := results.Load{
		Payload: "all", Format: s.Format, Library: s.ServerLibrary, Compression: s.Compression, Level: s.Level, Handling: s.Handling,
		Transport: s.Transport, Operation: "list", Engine: "builtin", Server: "go",
		Users: 16, DurationS: 5, Requests: int(5 * rate), Rate: rate,
		MinMS: p50 / 8, MeanMS: p50 * 1.2, P50MS: p50, P90MS: p50 * 2, P95MS: p50 * 2.5, P98MS: p50 * 3, P99MS: p50 * 3.6, P999MS: p50 * 5, MaxMS: p50 * 8,
		ServerCPUUS: cpu, ServerCPUSamplesUS: Samples(cpu, 0.03), GeneratorCPUUS: 70,
	}
	for ms := 0.125; ms < row.MaxMS; ms *= math.Sqrt2 {
		row.Distribution = append(row.Distribution, results.Bucket{UpToMS: ms, Count: int(rate * math.Exp(-math.Pow(math.Log(ms/p50), 2)))})
	}
	for second, wobble := range Samples(1, 0.05)[:5] {
		row.Timeline = append(row.Timeline, results.Second{Second: second + 1, Users: 16, Rate: rate * wobble, P50MS: p50 / wobble, P99MS: row.P99MS / wobble})
	}
	r.Loads = append(r.Loads, row)
}
