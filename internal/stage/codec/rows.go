package codec

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/workload"
)

// noisySpread is the width of the usual row's interval, over its median, at which a machine is noisy.
const noisySpread = 0.3

// codecRows sums up the verified entrants' samples, and ranks them.
func codecRows(payload workload.Payload, entrants []*entrant) (rows results.Rows) {
	for _, e := range entrants {
		if e.failed || !e.verified {
			continue
		}
		byOperation := map[string]results.Codec{}
		for _, t := range e.trials {
			if len(t.samples) > 0 {
				byOperation[t.operation] = t.row(payload)
				rows.Codecs = append(rows.Codecs, byOperation[t.operation])
			}
		}
		if encode, decode := byOperation[results.Encode], byOperation[results.Decode]; encode.SamplesNS != nil && decode.SamplesNS != nil {
			rows.Codecs = append(rows.Codecs, total(encode, decode))
		}
	}
	rank(rows.Codecs)
	rows.Warnings = qualityWarnings(payload, rows.Codecs)
	return rows
}

func (t *trial) row(payload workload.Payload) results.Codec {
	row := results.Codec{
		Payload: payload.Name, Language: t.runner.Language.Name, Library: t.library.Name, Version: t.library.Version,
		Format: t.library.Format, Operation: t.operation, Traits: append([]string{}, t.library.Traits...),
		FirstCallNS: stats.Summarize(t.firstCalls).Median,
	}
	var allocs, allocBytes []float64
	unsettled := 0
	for _, s := range t.samples {
		row.SamplesNS = append(row.SamplesNS, s.ns)
		if s.allocs != nil {
			allocs = append(allocs, *s.allocs)
		}
		if s.allocBytes != nil {
			allocBytes = append(allocBytes, *s.allocBytes)
		}
		if s.unsettled {
			unsettled++
		}
	}
	// One odd launch is noise, which the interval shows. Most of them is the library.
	row.Unsettled, row.Allocs, row.AllocBytes = 2*unsettled > len(t.samples), median(allocs), median(allocBytes)
	return summarized(row)
}

func median(figures []float64) *float64 {
	if len(figures) == 0 {
		return nil
	}
	return new(stats.Summarize(figures).Median)
}

func summarized(row results.Codec) results.Codec {
	s := stats.Summarize(row.SamplesNS)
	row.MedianNS, row.LowNS, row.HighNS, row.Rough = s.Median, s.Low, s.High, s.Rough
	return row
}

func total(encode, decode results.Codec) results.Codec {
	sum := func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a + *b)
	}
	row := encode
	row.Operation, row.SamplesNS = results.Total, make([]float64, min(len(encode.SamplesNS), len(decode.SamplesNS)))
	for i := range row.SamplesNS {
		for _, half := range []results.Codec{encode, decode} {
			if len(half.SamplesNS) > len(row.SamplesNS) {
				row.SamplesNS[i] += half.MedianNS // its further launches count too
			} else {
				row.SamplesNS[i] += half.SamplesNS[i]
			}
		}
	}
	row.FirstCallNS += decode.FirstCallNS
	row.Unsettled = encode.Unsettled || decode.Unsettled
	row.Allocs, row.AllocBytes = sum(encode.Allocs, decode.Allocs), sum(encode.AllocBytes, decode.AllocBytes)
	return summarized(row)
}

// rank compares like with like: one language and one operation.
func rank(rows []results.Codec) {
	groups := map[[2]string][]int{}
	for i, row := range rows {
		key := [2]string{row.Language, row.Operation}
		groups[key] = append(groups[key], i)
	}
	for _, members := range groups {
		samples := make([][]float64, len(members))
		for i, member := range members {
			samples[i] = rows[member].SamplesNS
		}
		for i, rank := range stats.Ranks(samples) {
			rows[members[i]].Rank = rank
		}
	}
}

func qualityWarnings(payload workload.Payload, rows []results.Codec) (warnings []results.Warning) {
	var spreads []float64
	var unsettled []string
	for _, row := range rows {
		spreads = append(spreads, (row.HighNS-row.LowNS)/row.MedianNS)
		if name := row.Language + " " + row.Library; row.Unsettled && !slices.Contains(unsettled, name) {
			unsettled = append(unsettled, name)
		}
	}
	if len(unsettled) > 0 {
		warnings = append(warnings, results.Warning{Code: "unsettled", Message: fmt.Sprintf(
			"on %s, times were still falling after warm-up for %s; --thorough warms up for longer", payload.InWords(), strings.Join(unsettled, ", "))})
	}
	if spread := median(spreads); spread != nil && *spread > noisySpread {
		warnings = append(warnings, results.Warning{Code: "noisy-machine", Message: fmt.Sprintf(
			"on %s, launches of the same work typically differ by %.0f%%; close other programs, or use --thorough", payload.InWords(), 100**spread)})
	}
	return warnings
}
