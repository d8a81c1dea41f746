package verdict

import (
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

func (s situation) caveats(rungs ladder) (caveats []string) {
	if s.rows.Workload.Synthetic {
		caveats = append(caveats, syntheticCaveat)
	}
	caveats = append(caveats, s.risks(rungs.advised().pick)...)
	if rungs.today().exact {
		return caveats
	}

	if rungs.advised().step == results.Migrate && !slices.ContainsFunc(rungs, func(r rung) bool { return r.step == results.SwitchLibrary }) {
		caveats = append(caveats, "No other "+s.format+" library was weighed, and a faster one might close the gap. See the codec times.")
	}
	rough, spread := false, 0.0
	for _, r := range rungs {
		if caveat := "Some waiting times are estimated: " + strings.TrimSuffix(r.pick.estimate, ".") + "."; r.pick.estimate != "" &&
			!slices.Contains(caveats, caveat) {
			caveats = append(caveats, caveat)
		}
		summary := stats.Summarize(r.pick.samples)
		rough = rough || summary.Rough
		if summary.Median > 0 {
			spread = max(spread, (summary.High-summary.Low)/summary.Median)
		}
	}
	if rough {
		caveats = append(caveats, roughCaveat)
	}
	if spread > noisySpread || slices.ContainsFunc(s.rows.Warnings, isNoise) {
		caveats = append(caveats, noisyCaveat)
	}
	if len(s.rows.Failed) > 0 {
		caveats = append(caveats, failedCaveat)
	}
	return caveats
}

// risks names the unsafe traits that the option would bring in.
func (s situation) risks(o option) []string {
	risks := slices.Concat(newRisks(s.rows, s.Server, s.ServerLibrary, o.serverLibrary), newRisks(s.rows, s.Client, s.ClientLibrary, o.clientLibrary))
	return slices.Compact(slices.Sorted(slices.Values(risks)))
}
