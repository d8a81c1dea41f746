package fetch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

func (s *Session) serverName() string {
	if s.options.Target != nil {
		return target.Name
	}
	return s.options.Server.Language.Name
}

// row joins a trial's waiting with its route's work.
func (s *Session) row(t *trial, warm bool) results.Fetch {
	row := results.Fetch{
		Payload: t.payload.Name, Format: t.Format, Library: t.ClientLibrary, ServerLibrary: t.ServerLibrary,
		Compression: t.Compression, Level: t.Level, Compressor: t.Compressor, Transport: t.Transport, Direction: cmp.Or(t.payload.Direction, results.Reply),
		Handling: t.Handling, HeaderBytes: t.headerBytes,
		Network: t.network.Name, Connection: "cold", TLS: t.tls,
		Server: s.serverName(), Client: t.client.Language.Name, Link: t.network.Link, Approximate: t.network.LossPercent > 0,
	}
	if warm {
		row.Connection = "warm"
	}
	slowdown := s.options.CPUSlowdown
	if t.requests[0].CPUSlowdown > 0 {
		slowdown = 1
	}
	row.Estimate = t.estimates(row.Server, slowdown)
	row.Estimated = row.Estimate != ""

	unreported := s.unreportedCoding(t.route)
	waits, works := t.waits(warm, s.common.Effort.Fetches), t.works(slowdown, unreported)
	hands := make([]sample, len(waits))
	for i := range waits {
		waits[i].transfer, hands[i] = max(0, waits[i].transfer-unreported), typical(dealt(works, i, len(waits)))
		row.SamplesMS = append(row.SamplesMS, waits[i].waiting()+hands[i].work())
	}
	summary := stats.Summarize(row.SamplesMS)
	row.Bytes, row.MedianMS, row.LowMS, row.HighMS, row.Rough = t.meanBytes(), summary.Median, summary.Low, summary.High, summary.Rough
	row.Phases = split(row.MedianMS, typical(waits), typical(hands))
	row.RequestMS = row.MedianMS - row.Phases.DecompressMS - row.Phases.DecodeMS
	return row
}

func (t *trial) estimates(server string, slowdown float64) string {
	var estimates []string
	switch {
	case t.swamped:
		estimates = append(estimates, "the network's time is from the slow-start model, as the machine was too busy to emulate it")
	case len(t.visits) == 0:
		estimates = append(estimates, "the network's time is from the slow-start model, as waiting for it didn't fit the time budget")
	case t.network.TooFast():
		estimates = append(estimates, "the link is too fast to emulate, so its modelled time is added to a fetch on loopback")
	}
	if t.starved {
		estimates = append(estimates, "the work is scaled to a whole core, as the machine was too busy to give it one")
	}
	if t.standInMS > 0 {
		estimates = append(estimates, fmt.Sprintf("%s has no server with this library, so its measured codec time replaces Go's", server))
	}
	if slowdown != 1 {
		estimates = append(estimates, fmt.Sprintf("the client's work is scaled by %g", slowdown))
	}
	return strings.Join(estimates, "; ")
}

// waits returns each visit's waiting, or with no visit the model's. A visit carries one of the payload's
// values, so the model moves it to the mean over them all.
func (t *trial) waits(warm bool, samples int) (waits []sample) {
	mean := t.meanTransfer(t.network, warm)
	visits := t.visits
	if t.swamped {
		visits = nil
	}
	for _, v := range visits {
		wait := v.cold
		if warm {
			wait = v.warm
		}
		if t.network.TooFast() {
			link := t.model(t.network, warm, wait.bytes)
			wait.connect, wait.tls, wait.transfer = wait.connect+link.connect, wait.tls+link.tls, wait.transfer+mean
		} else if len(t.requests) > 1 {
			wait.transfer += mean - t.model(t.network, warm, wait.bytes).transfer
		}
		waits = append(waits, wait)
	}
	for i := 0; len(visits) == 0 && i < min(len(t.direct), samples); i++ {
		// What the direct fetches waited comes on top: the server's time outside its encoder, and the copying.
		wait := t.model(t.network, warm, 0)
		wait.transfer = mean + typical(t.direct).transfer
		waits = append(waits, wait)
	}
	return waits
}

func (r *route) meanBytes() int {
	if len(r.direct) < len(r.requests) {
		return typical(r.direct).bytes
	}
	return typical(r.direct[:len(r.requests)]).bytes
}

// unreportedCoding is the time that a framework spent on compression without saying so: what a direct
// fetch waits beyond the same one uncompressed.
func (s *Session) unreportedCoding(r *route) float64 {
	plain, usual := r.Setup, typical(r.direct)
	plain.Coding = results.Uncompressed
	at := slices.IndexFunc(s.routes, func(other *route) bool {
		return other.Setup == plain && other.pool == r.pool && len(other.direct) > 0
	})
	reported := usual.compress
	if r.uploads() {
		reported = usual.decompress
	}
	if r.Compression == compress.None || reported > 0 || at < 0 || s.options.Target != nil {
		return 0
	}
	return max(0, usual.transfer-typical(s.routes[at].direct).transfer)
}

// works returns the direct samples, as the server and the client that the user asked about would have them.
func (r *route) works(slowdown, unreported float64) []sample {
	works, mean := slices.Clone(r.direct), float64(r.meanBytes())
	for i := range works {
		s := &works[i]
		clientCodec, clientCoding, serverCodec, serverCoding := &s.decode, &s.decompress, &s.encode, &s.compress
		if r.uploads() {
			clientCodec, clientCoding, serverCodec, serverCoding = serverCodec, serverCoding, clientCodec, clientCoding
		}
		// A median would speak of the middle record, and a reply's cost is that of the mean one.
		toMean := 1.0
		if len(r.requests) > 1 {
			toMean = (mean + 1) / float64(s.bytes+1)
		}
		*clientCodec, *clientCoding = *clientCodec*slowdown*toMean, *clientCoding*slowdown*toMean
		*serverCodec, *serverCoding = cmp.Or(r.standInMS, *serverCodec*toMean), *serverCoding*toMean+unreported
	}
	return works
}

// dealt returns one of the hands that samples make when dealt out in turn. No hand is empty.
func dealt(samples []sample, hand, hands int) []sample {
	var picked []sample
	for i := hand % len(samples); i < len(samples); i += hands {
		picked = append(picked, samples[i])
	}
	return picked
}

// split shares a median out. The medians of parts needn't add up to the median of the whole, so the
// transfer takes what is left; where nothing is, the other parts shrink to fit.
func split(median float64, wait, work sample) results.Phases {
	others := wait.connect + wait.tls + work.work()
	scale := 1.0
	if others > median {
		scale = median / others
	}
	return results.Phases{
		ConnectMS: wait.connect * scale, TLSMS: wait.tls * scale, EncodeMS: (work.encode + work.compress) * scale,
		TransferMS: max(0, median-others), DecompressMS: work.decompress * scale, DecodeMS: work.decode * scale,
	}
}
