package advice

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
)

// ledger is the one source of figures. It indexes the rows, and gives any Case's figures from them.
type ledger struct {
	*Today
	rows results.Rows

	sizes map[body]float64
	// fetches has each payload's warm rows on the network that is judged, and loads its load rows.
	fetches map[string][]results.Fetch
	loads   map[string][]results.Load
	// benchMS has codec rows' times, and workMS what the same work took inside a real server or client, where
	// it starts from the application's objects. Both are by payload.
	benchMS, workMS map[job]map[string]float64
	// packMS and unpackMS are by a body with no payload, and then by payload.
	packMS, unpackMS map[body]map[string]float64
	// rough is true before anything was built, when libraries are taken at their usual speeds.
	rough bool
	// ownMS is the time that the team's server takes beyond what the built-in one does, by payload.
	ownMS map[string]float64
	parts map[partKey]*part
}

// body is what has one size.
type body struct {
	payload, format string
	results.Coding
	asSent bool
}

func bodyOf(payload string, s results.Setup) body { return body{payload, s.Format, s.Coding, s.AsSent} }

func bodyOfSize(row results.Size) body {
	return body{row.Payload, row.Format, results.Coding{Compression: row.Compression, Level: row.Level, Compressor: row.Compressor}, row.AsSent}
}

// job is one library's encoding or decoding.
type job struct{ language, library, operation string }

func newLedger(t *Today, rows results.Rows) *ledger {
	l := &ledger{
		Today: t, rows: rows, sizes: map[body]float64{}, fetches: map[string][]results.Fetch{}, loads: map[string][]results.Load{},
		benchMS: map[job]map[string]float64{}, workMS: map[job]map[string]float64{},
		packMS: map[body]map[string]float64{}, unpackMS: map[body]map[string]float64{}, ownMS: map[string]float64{}, parts: map[partKey]*part{},
	}
	for _, row := range rows.Codecs {
		note(l.benchMS, job{row.Language, row.Library, row.Operation}, row.Payload, row.MedianNS/1e6)
	}
	for _, row := range rows.Compressors {
		key := body{format: row.Format, Coding: results.Coding{Compression: row.Compression, Level: row.Level, Compressor: row.Compressor}}
		note(l.packMS, key, row.Payload, row.CompressNS/1e6)
		note(l.unpackMS, key, row.Payload, row.DecompressNS/1e6)
	}
	for _, row := range rows.Fetches {
		if row.Network == t.Link.Name && row.Connection == "warm" && row.Server == t.Server.Language {
			l.addFetch(row)
		}
	}
	for _, row := range rows.Loads {
		// A failed request costs less than a served one, and would flatter its row.
		if row.Library != results.FloorLibrary && row.ServerCPUUS > 0 && row.Failed*100 <= row.Requests {
			l.loads[row.Payload] = append(l.loads[row.Payload], row)
		}
	}
	l.settleSizes()
	l.learnOwnTimes()
	return l
}

// note keeps the first figure for a key and a payload.
func note[K comparable](table map[K]map[string]float64, key K, payload string, ms float64) {
	if table[key] == nil {
		table[key] = map[string]float64{}
	}
	table[key][payload] = cmp.Or(table[key][payload], ms)
}

func (l *ledger) addFetch(row results.Fetch) {
	l.fetches[row.Payload] = append(l.fetches[row.Payload], row)
	if row.Validation == results.NotModified {
		return
	}
	encoder, decoder := job{row.Server, row.ServerLibrary, results.Encode}, job{row.Client, row.Library, results.Decode}
	if row.Direction == results.Request {
		encoder, decoder = job{row.Client, row.Library, results.Encode}, job{row.Server, row.ServerLibrary, results.Decode}
	}
	note(l.workMS, decoder, row.Payload, row.Phases.DecodeMS)
	// The encoding phase holds the compressing too.
	if row.Setup().Coding == results.Uncompressed {
		note(l.workMS, encoder, row.Payload, row.Phases.EncodeMS)
	}
}

// mostFetched is how many of a payload's values a fetch goes through. With more, its size isn't the payload's.
const mostFetched = 200

// settleSizes gives each body one size. Compressors of one name differ a little, so what was really sent, by the
// team's server or by the hop that we ran, sets right what this program's own compressor gave.
func (l *ledger) settleSizes() {
	for _, row := range l.rows.Sizes {
		l.sizes[bodyOfSize(row)] = float64(row.Bytes)
	}
	byPayload := map[string][]body{}
	for key := range l.sizes {
		byPayload[key.payload] = append(byPayload[key.payload], key)
	}
	for _, e := range l.Endpoints {
		// correct sets one size, and moves the other bodies in that coding along with it.
		correct := func(known body, bytes float64, moves func(body) bool) {
			ratio := bytes / l.sizes[known]
			for _, key := range byPayload[e.Payload] {
				if key == known || key.Coding == known.Coding && known.Coding != results.Uncompressed && moves(key) {
					l.sizes[key] *= ratio
				}
			}
		}
		fetched := map[body]bool{}
		for _, row := range l.fetches[e.Payload] {
			key := bodyOf(e.Payload, row.Setup())
			if !fetched[key] && l.sizes[key] > 0 && row.Bytes > 0 && e.Values <= mostFetched && row.Transport == results.HTTP1 {
				fetched[key] = true
				correct(key, float64(row.Bytes), func(other body) bool { return !fetched[other] })
			}
		}
		if today := (body{e.Payload, l.Format, e.Coding, e.AsSent}); e.SentBytes > 0 && l.sizes[today] > 0 {
			correct(today, e.SentBytes, func(body) bool { return true })
		}
	}
}

// learnOwnTimes finds what the team's server spends on its own work: from a capture's timings, or as what a
// fetch from it takes beyond the network.
func (l *ledger) learnOwnTimes() {
	for _, c := range l.calls() {
		if _, known := l.ownMS[c.Payload]; known {
			continue
		}
		spent := c.ServerMS
		for _, row := range l.rows.Fetches {
			if row.Server == results.TargetServer && row.Payload == c.Payload && row.Network == l.Link.Name && row.Connection == "warm" {
				spent = row.RequestMS - l.onTheWire(c.Endpoint, float64(row.Bytes), usualHeaderBytes, false)
			}
		}
		today, _ := l.model(c, l.now(c).negotiate(c, l.plainBytes(c.Payload)))
		l.ownMS[c.Payload] = max(0, spent-today.serverMS)
	}
}

// plainBytes is a payload's size in today's format, minified and uncompressed.
func (l *ledger) plainBytes(payload string) float64 {
	return l.sizes[body{payload, l.Format, results.Uncompressed, false}]
}

// nearest returns the one of some payloads that is most like another in size.
func (l *ledger) nearest(payload string, others []string) string {
	distance := func(other string) float64 { return math.Abs(math.Log(l.scale(payload, other))) }
	return slices.MinFunc(others, func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b))
	})
}

// scale is how many times the work of another payload one takes, going by their sizes.
func (l *ledger) scale(payload, from string) float64 {
	return (l.plainBytes(payload) + 1) / (l.plainBytes(from) + 1)
}
