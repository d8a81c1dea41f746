package advice

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// asides are the warnings that change no value and nothing that the answer rests on, or that the caveats word
// anew. Every other warning is a caveat, so that a new one can't be missed.
var asides = []string{
	"synthetic", "formats-lacking", "fewer-launches", "fewer-rows", "fbs-differs", "pretty-printed", "not-compressed",
	"generator-limited", "approximate", "noisy-machine", "link-behind", "unsettled", results.ServerUnsettled,
}

// noisySpread is the width of a wait's range, as a fraction of it, from which a machine counts as noisy. It
// could then hide a gain of twice the margin.
const noisySpread = 0.25

// noisy reports whether the machine was too busy for the times to be trusted.
func (d *Decision) noisy() bool {
	spread := d.today.waitMS.high - d.today.waitMS.low
	return d.warned("noisy-machine") || d.warned("link-behind") || spread > noisySpread*d.today.waitMS.value
}

func (d *Decision) warned(code string) bool {
	return slices.ContainsFunc(d.rows.Warnings, func(w results.Warning) bool { return w.Code == code })
}

// caveats come with the most important first.
func (d *Decision) caveats(w results.Workload) (caveats []string) {
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	add(w.Synthetic, "The data is synthetic. Real values compress and parse differently, so confirm with your own.")
	caveats = append(caveats, d.StandIns...)
	for _, warning := range d.rows.Warnings {
		add(!slices.Contains(asides, warning.Code), strings.TrimSuffix(warning.Message, ".")+".")
	}
	for _, change := range d.advised.changes {
		caveats = append(caveats, change.risks...)
	}
	add(len(d.Holes) > 0, "Leave out --compression and --library to have a migration judged.")
	own := d.ownMS[d.Endpoints[0].Payload]
	add(own >= 1, fmt.Sprintf("Your server's own time, %s a call, is in the wait. Its own CPU isn't in the cost or the capacity, which are for sending the reply.",
		units.Milliseconds(own)))

	for _, c := range d.Essential() {
		for _, row := range d.fetches[c.Payload] {
			if row.Client == c.Client && row.Setup() == c.Setup {
				add(row.Estimated, "The wait is partly estimated: "+strings.TrimSuffix(row.Estimate, ".")+".")
				add(row.Approximate, "The link loses packets, so its times are approximate.")
				add(len(row.SamplesMS) < stats.Enough, "Times have fewer than six samples, so small differences don't show.")
			}
		}
	}
	add(d.warned(results.ServerUnsettled), "The server hadn't finished warming up, so its times may be too high. Confirm with --thorough.")
	add(len(d.rows.Failed) > 0, "What is listed as failed had no part in the advice.")
	for _, library := range d.measuredLibraries() {
		add(library.Caveat != "", library.Caveat)
	}
	add(w.Inferred, "The schema was inferred, so Protobuf's size is a guess. The one that you write may be larger or smaller.")
	return lists.Unique(caveats)
}

func (d *Decision) measuredLibraries() (libraries []Library) {
	for _, row := range d.fetches[d.Endpoints[0].Payload] {
		libraries = append(libraries, d.Server.find(row.ServerLibrary))
		for _, client := range lists.Keep(d.Clients, func(c Client) bool { return c.Language == row.Client }) {
			libraries = append(libraries, client.find(row.Library))
		}
	}
	return libraries
}
