package advice

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// world is a made-up team, with the true figures of anything that could be measured for it.
type world struct {
	Today
	rows results.Rows
	// nsPerByte is each library's time.
	nsPerByte map[string]float64
	noise     float64
}

type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// between is spread evenly over the orders of magnitude.
func (d dice) between(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

var (
	testHop    = stack.Find(stack.Server, "other")
	testCoding = []results.Coding{results.Uncompressed, {Compression: "gzip", Level: 1}, usualGzip, {Compression: "zstd", Level: 3}}
)

func newWorld(seed uint64) *world {
	d := dice{rand.New(rand.NewPCG(seed, 1))}
	w := &world{nsPerByte: map[string]float64{"std": d.between(1, 40), "fast": d.between(0.3, 10), "pb": d.between(0.1, 10)}, noise: pick(d, 0.002, 0.02, 0.2)}
	w.Terms = Terms{Goal: pick(d, "", "", "", results.GoalWait, results.GoalCost), Traffic: d.between(1, 1e5), Margin: DefaultMargin, PriceCPU: DefaultPriceCPU}
	w.PriceEgress = pick(d, DefaultPriceEgress, DefaultPriceEgress, 0)
	w.Link = link.Network{Name: "made up", Link: results.Link{DownKbps: d.between(500, 1e6), UpKbps: d.between(500, 1e5), RTTMS: d.between(1, 200)}}
	w.Format, w.Formats, w.App, w.Compressing, w.Offers = "json", []string{"protobuf"}, testHop, testHop, testCoding
	w.Server = newEnd(d, "server")
	for i := range 1 + d.IntN(2) {
		asks := pick(d, nil, []string{"gzip"}, []string{"gzip", "zstd"})
		name := fmt.Sprint("client", i)
		w.Clients = append(w.Clients, Client{End: newEnd(d, name), Kind: &stack.Client{Name: name, Title: name, Caches: d.chance(0.7)}, Share: 1, Asks: asks})
	}
	if len(w.Clients) == 2 {
		w.Clients[0].Share = d.between(0.5, 0.95)
		w.Clients[1].Share = 1 - w.Clients[0].Share
	}
	today := pick(d, testCoding...)
	for i := range 1 + d.IntN(2) {
		w.addEndpoint(d, fmt.Sprint("reply ", i), today)
	}
	switch {
	case d.chance(0.05):
		w.Holes = []string{"a faster JSON library"}
	case d.chance(0.05):
		w.Server.Unknown = "Rails"
	case d.chance(0.05) && today == results.Uncompressed:
		w.Offers, w.Holes = testCoding[:1], []string{Compression}
	}
	return w
}

func newEnd(d dice, language string) End {
	end := End{Language: language, Library: "std", Libraries: []Library{{Name: "std", Format: "json"}}}
	if d.chance(0.5) {
		end.Libraries = append(end.Libraries, Library{Name: "fast", Format: "json"})
	}
	if d.chance(0.9) {
		end.Libraries = append(end.Libraries, Library{Name: "pb", Format: "protobuf"})
	}
	return end
}

func (w *world) addEndpoint(d dice, name string, today results.Coding) {
	e := Endpoint{Endpoint: results.Endpoint{Name: name, Payload: name, Direction: results.Reply, Weight: d.between(0.01, 1)}, Coding: today, Cacheable: true, Values: 1}
	if d.chance(0.15) {
		e.Unchanged = new(d.Float64())
	}
	e.AsSent = d.chance(0.15)
	e.Spaced = e.AsSent
	w.Endpoints = append(w.Endpoints, e)

	plain, shrinks := d.between(50, 200_000), d.between(0.05, 0.7)
	for _, text := range []struct {
		format     string
		asSent     bool
		raw, coded float64
	}{{"json", false, 1, 1}, {"json", true, d.between(1.1, 2), d.between(1, 1.3)}, {"protobuf", false, d.between(0.2, 0.9), d.between(0.5, 1.1)}} {
		for i, c := range testCoding {
			bytes := 20 + plain*text.coded*shrinks*[]float64{0, 1.3, 1, 0.95}[i]
			if c == results.Uncompressed {
				bytes = plain * text.raw
			}
			w.rows.Sizes = append(w.rows.Sizes, results.Size{Payload: name, Format: text.format, Compression: c.Compression, Level: c.Level, AsSent: text.asSent, Bytes: int(bytes)})
		}
	}
	for _, c := range testCoding {
		ns := packNSPerByte(c) * plain
		w.rows.Compressors = append(w.rows.Compressors, results.Compressor{Payload: name, Format: "json", Compression: c.Compression, Level: c.Level, CompressNS: ns, DecompressNS: ns / 8})
	}
}

func packNSPerByte(c results.Coding) float64 {
	return []float64{0, 5, 14, 3}[slices.Index(testCoding, c)]
}

func (w *world) size(b body) float64 {
	row, _ := lists.First(w.rows.Sizes, func(row results.Size) bool { return bodyOfSize(row) == b })
	return float64(row.Bytes)
}

func (w *world) samples(value float64) []float64 {
	return []float64{value * (1 - w.noise), value, value * (1 + w.noise)}
}

// measure adds a fetch row and a load row for each case that has none.
func (w *world) measure(cases []Case, done map[Case]bool) (added bool) {
	for _, c := range cases {
		if done[c] {
			continue
		}
		plain, bytes := w.size(body{c.Payload, "json", results.Uncompressed, false}), w.size(bodyOf(c.Payload, c.Setup))
		// The real compressor is slower than the one that was timed.
		phases := results.Phases{EncodeMS: plain * (w.nsPerByte[c.ServerLibrary] + 1.2*packNSPerByte(c.Coding)) / 1e6, DecodeMS: 3 * plain * w.nsPerByte[c.ClientLibrary] / 1e6}
		if c.Validation == results.NotModified {
			bytes, phases.DecodeMS = 0, 0
		}
		ms := w.Link.RTTMS + 8*(bytes+200)/w.Link.DownKbps + phases.EncodeMS + phases.DecodeMS
		w.rows.Fetches = append(w.rows.Fetches, results.Fetch{
			Payload: c.Payload, Format: c.Format, Library: c.ClientLibrary, ServerLibrary: c.ServerLibrary, Compression: c.Compression, Level: c.Level, Handling: c.Handling,
			Transport: c.Transport, Direction: results.Reply, Network: w.Link.Name, Connection: "warm", Server: "server", Client: c.Client,
			Bytes: int(bytes), MedianMS: ms, SamplesMS: w.samples(ms), Phases: phases,
		})
		served := c
		served.Client, served.ClientLibrary = "", ""
		if us := 30 + 1e3*phases.EncodeMS; !done[served] {
			w.rows.Loads = append(w.rows.Loads, results.Load{
				Payload: c.Payload, Format: c.Format, Library: c.ServerLibrary, Compression: c.Compression, Level: c.Level, Handling: c.Handling, Transport: c.Transport,
				Requests: 100, ServerCPUUS: us, ServerCPUSamplesUS: w.samples(us),
			})
		}
		done[c], done[served], added = true, true, true
	}
	return added
}

// settle measures what each decision asks for, as a run does.
func (w *world) settle() *Decision {
	for _, end := range []string{"server", "client0", "client1"} {
		for library, ns := range w.nsPerByte {
			ns *= w.size(body{w.Endpoints[0].Payload, "json", results.Uncompressed, false})
			w.rows.Codecs = append(w.rows.Codecs,
				results.Codec{Payload: w.Endpoints[0].Payload, Language: end, Library: library, Operation: results.Encode, MedianNS: ns},
				results.Codec{Payload: w.Endpoints[0].Payload, Language: end, Library: library, Operation: results.Decode, MedianNS: 3 * ns})
		}
	}
	for done := map[Case]bool{}; ; {
		if d := Decide(&w.Today, w.rows); !w.measure(append(d.Essential(), d.Evidence()...), done) {
			return d
		}
	}
}
