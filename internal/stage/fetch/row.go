package fetch

import (
	"fmt"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

// row joins a trial's waiting with its route's work. A trial with no visit waits as the model says.
func (t *trial) row(warm bool, o Options) results.Fetch {
	row := results.Fetch{
		Payload: t.payload, Format: t.Format, Library: t.ClientLibrary, ServerLibrary: t.ServerLibrary,
		Compression: t.compression, Network: t.network.Name, Connection: "cold", TLS: t.tls,
		Server: o.Server, Client: o.Client, Link: t.network.Link, Approximate: t.network.LossPercent > 0,
	}
	var waits []sample
	for _, v := range t.visits {
		waits = append(waits, v.cold)
		if warm {
			waits[len(waits)-1] = v.warm
		}
	}
	if warm {
		row.Connection = "warm"
	}

	var estimates []string
	if len(waits) == 0 {
		estimates = append(estimates, "the network's time is from the slow-start model, as waiting for it didn't fit the time budget")
		for range min(len(t.direct), o.Effort.Fetches) {
			waits = append(waits, t.model(t.network, warm))
		}
	}
	if t.encodeMS > 0 {
		estimates = append(estimates, fmt.Sprintf("%s has no server here, so its measured encoding time replaces Go's", o.Server))
	}
	if o.CPUSlowdown != 1 {
		estimates = append(estimates, fmt.Sprintf("decompressing and decoding are scaled by %g", o.CPUSlowdown))
	}
	row.Estimated, row.Estimate = len(estimates) > 0, strings.Join(estimates, "; ")

	works := t.works(o.CPUSlowdown)
	for i, wait := range waits {
		row.SamplesMS = append(row.SamplesMS, wait.waiting()+typical(dealt(works, i, len(waits))).work())
	}
	summary, work := stats.Summarize(row.SamplesMS), typical(works)
	row.Bytes, row.MedianMS, row.LowMS, row.HighMS, row.Rough = work.bytes, summary.Median, summary.Low, summary.High, summary.Rough
	row.Phases = split(row.MedianMS, typical(waits), work)
	row.RequestMS = row.MedianMS - row.Phases.DecompressMS - row.Phases.DecodeMS
	return row
}

// works returns the direct samples, as the server and the client that the user asked about would have them.
func (r *route) works(slowdown float64) []sample {
	works := make([]sample, len(r.direct))
	for i, s := range r.direct {
		s.decompress, s.decode = s.decompress*slowdown, s.decode*slowdown
		if r.encodeMS > 0 {
			s.encode = r.encodeMS
		}
		works[i] = s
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
