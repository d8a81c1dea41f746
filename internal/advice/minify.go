package advice

import (
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/stack"
)

// minify proposes to stop pretty-printing replies, and escaping what plain UTF-8 can carry.
func minify(l *ledger) []*change {
	wanted := stack.Change{
		Kind:    results.Minify,
		Spaced:  slices.ContainsFunc(l.Endpoints, func(e Endpoint) bool { return e.Spaced && !e.uploads() }),
		Escaped: slices.ContainsFunc(l.Endpoints, func(e Endpoint) bool { return e.Escaped && !e.uploads() }),
	}
	var actions, risks []string
	if wanted.Spaced {
		actions = append(actions, "stop pretty-printing")
	}
	if wanted.Escaped {
		actions = append(actions, "write plain UTF-8")
		risks = append(risks, `JSON that is pasted into an HTML page must keep its escapes for < and /. Change only what the API sends.`)
	}
	if len(actions) == 0 {
		return nil
	}
	steps := stepsIn(l.App, wanted)
	return []*change{{
		kind: results.Minify, effort: aSetting, slots: []string{"text"}, where: l.App.Name,
		topic: "minified JSON", action: "minify your JSON", text: sentence("in " + l.App.Title + ", " + list(actions)),
		work: workOf(steps), steps: whatever(steps), risks: risks,
		apply: func(c call, s settings) settings {
			if !c.uploads() && (c.Spaced || c.Escaped) {
				s.AsSent = false
			}
			return s
		},
	}}
}
