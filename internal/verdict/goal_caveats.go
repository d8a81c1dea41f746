package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

// unsafeTraits words the traits that can hurt a program that doesn't expect them.
var unsafeTraits = map[string]string{
	"reuses-buffer":   "reuses its output buffer",
	"aliases-input":   "returns values that point into the input",
	"no-utf8-check":   "accepts invalid UTF-8",
	"no-bounds-check": "can crash or misread on a damaged message",
}

// noisySpread is the width of a median's interval, as a fraction of it, from which a machine counts as noisy.
const noisySpread = 0.25

func (s situation) caveats(rungs ladder) (caveats []string) {
	if s.rows.Workload.Synthetic {
		caveats = append(caveats, "The data is synthetic. Real values compress and parse differently, so confirm with your own.")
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
		caveats = append(caveats, "Times have fewer than six samples, so small differences don't show. Confirm with --thorough.")
	}
	if spread > noisySpread || slices.ContainsFunc(s.rows.Warnings, isNoise) {
		caveats = append(caveats, "The machine was noisy, which can hide a real gain. Confirm on an idle one.")
	}
	if len(s.rows.Failed) > 0 {
		caveats = append(caveats, "What is listed as failed had no part in the advice.")
	}
	return caveats
}

func isNoise(warning results.Warning) bool {
	return strings.HasPrefix(warning.Code, "noisy") || warning.Code == "link-behind"
}

// risks names the unsafe traits that the option would bring in, and that today's libraries lack.
func (s situation) risks(o option) (risks []string) {
	for _, end := range []struct{ language, library, today string }{
		{s.Server, o.serverLibrary, s.ServerLibrary},
		{s.Client, o.clientLibrary, s.ClientLibrary},
	} {
		for _, trait := range s.traits(end.language, end.library) {
			harm, unsafe := unsafeTraits[trait]
			isNew := !slices.Contains(s.traits(end.language, end.today), trait)
			if risk := fmt.Sprintf("%s %s (%s).", end.library, harm, trait); unsafe && isNew && !slices.Contains(risks, risk) {
				risks = append(risks, risk)
			}
		}
	}
	return risks
}

func (s situation) traits(language, library string) []string {
	row, _ := first(s.rows.Codecs, func(row results.Codec) bool { return row.Language == language && row.Library == library })
	return row.Traits
}
