package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
)

// unsafeTraits words the traits that can hurt a program that doesn't expect them.
var unsafeTraits = map[string]string{
	"reuses-buffer":    "reuses its output buffer",
	"aliases-input":    "returns values that point into the input",
	"pins-input":       "keeps a whole message in memory for as long as one of its strings",
	"no-control-check": "accepts unescaped control characters",
	"no-utf8-check":    "accepts invalid UTF-8",
	"no-bounds-check":  "can crash or misread on a damaged message",
}

const (
	syntheticCaveat = "The data is synthetic. Real values compress and parse differently, so confirm with your own."
	roughCaveat     = "Times have fewer than six samples, so small differences don't show. Confirm with --thorough."
	noisyCaveat     = "The machine was noisy, which can hide a real gain. Confirm on an idle one."
	failedCaveat    = "What is listed as failed had no part in the advice."
	lossyCaveat     = "The link loses packets, so its times are approximate."

	// noisySpread is the width of a figure's range, as a fraction of it, from which a machine counts as noisy.
	noisySpread = 0.25
)

func (d *decision) caveats() (caveats []string) {
	add := func(applies bool, caveat string) {
		if applies && !slices.Contains(caveats, caveat) {
			caveats = append(caveats, caveat)
		}
	}
	r := d.results
	add(r.Workload.Synthetic, syntheticCaveat)
	add(r.Workload.Inferred, "The schema was inferred from the data, so it is a guess. The one that you write may be smaller or larger in Protobuf and FlatBuffers.")
	add(len(d.holes) > 0, "Leave out --compression and --library, or choose a server that compresses, to have a migration judged.")
	for _, risk := range d.risks(d.advised) {
		add(true, risk)
	}
	for _, standIn := range d.StandIns {
		add(slices.ContainsFunc(d.all, func(c *candidate) bool { return d.uses(c, standIn) }), d.standInCaveat(standIn))
	}
	for _, part := range slices.Concat(slices.Concat(d.today.parts...), slices.Concat(d.advised.parts...)) {
		if part.row.Payload != part.Payload {
			continue
		}
		_, loaded := d.serverCPU(part.row)
		add(part.row.Estimated, "The wait is partly estimated: "+strings.TrimSuffix(part.row.Estimate, ".")+".")
		add(!loaded, "Server CPU is estimated from encoding and compression times, with no load test of its own.")
		add(len(part.row.SamplesMS) < stats.Enough, roughCaveat)
		add(part.row.Approximate, lossyCaveat)
		add(part.Transport == results.GRPC && part.bytes > results.GRPCLimit/2, "A gRPC client refuses a message over 4 MiB unless it is told otherwise, and this one is over half of that.")
	}
	add(d.PriceEgress > 0 && d.outcomeOf(d.today, everyone, everyone).Bytes < 2*headerBytes,
		"Cost counts bodies alone. Headers outweigh such small ones in every format, so a saving is a smaller share of your bill than it looks.")
	own := d.ownMS[d.Payload]
	add(own >= 1, fmt.Sprintf("Your server's own time, %s a call, is in every wait. Its own CPU isn't in the cost, which is that of the built-in %s server.",
		units.Milliseconds(own), d.Framework))
	add(d.noisy(), noisyCaveat)
	add(slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == results.ServerUnsettled }) || slices.ContainsFunc(r.Codecs, d.restsOnUnsettled),
		"A runtime hadn't finished warming up, so its times may be too high. Confirm with --thorough.")
	add(len(r.Failed) > 0, failedCaveat)
	return caveats
}

// restsOnUnsettled reports whether a codec row was still speeding up, and is of a library that the answer weighs.
func (d *decision) restsOnUnsettled(row results.Codec) bool {
	return row.Unsettled && slices.ContainsFunc([]*candidate{d.today, d.advised, d.rival(migrating)}, func(c *candidate) bool {
		return c != nil && slices.ContainsFunc(c.parts[0], func(part estimate) bool {
			return row.Language == d.Server && row.Library == part.ServerLibrary || row.Language == part.Client && row.Library == part.ClientLibrary
		})
	})
}

func (d *decision) noisy() bool {
	return slices.ContainsFunc(d.results.Warnings, isNoise) || slices.ContainsFunc([]*candidate{d.today, d.advised}, func(c *candidate) bool {
		return c.wait.high-c.wait.low > noisySpread*c.wait.value
	})
}

func isNoise(warning results.Warning) bool {
	return strings.HasPrefix(warning.Code, "noisy") || warning.Code == "link-behind"
}

func (d *decision) uses(c *candidate, standIn results.StandIn) bool {
	return slices.ContainsFunc(c.parts[0], func(part estimate) bool {
		server, client := standIn.Ends(part.row)
		return server || client
	})
}

func (d *decision) standInCaveat(standIn results.StandIn) string {
	if standIn.EncodeFactor <= 1 && standIn.DecodeFactor <= 1 {
		return standIn.Text
	}
	return standIn.Text + " The advice was judged at that slower speed."
}

// risks names the unsafe traits that a candidate brings in.
func (d *decision) risks(c *candidate) []string {
	risks := newRisks(d.results, d.Server, d.ServerLibrary, c.ServerLibrary)
	for j, client := range d.Clients {
		risks = append(risks, newRisks(d.results, client.Name, client.Library, c.parts[0][j].ClientLibrary)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(risks)))
}

// newRisks words the unsafe traits of a library that today's lacks.
func newRisks(r *results.Results, language, today, library string) (risks []string) {
	traits := func(library string) []string {
		row, _ := first(r.Codecs, func(row results.Codec) bool { return row.Language == language && row.Library == library })
		return row.Traits
	}
	for _, trait := range traits(library) {
		if harm, unsafe := unsafeTraits[trait]; unsafe && !slices.Contains(traits(today), trait) {
			risks = append(risks, fmt.Sprintf("%s %s (%s).", library, harm, trait))
		}
	}
	return risks
}
