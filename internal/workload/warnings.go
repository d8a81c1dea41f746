package workload

import (
	"cmp"
	"fmt"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// countFields counts the schema's fields whose keys pass a test. Until there is a schema, there are none.
func (l *loader) countFields(test func(key string) bool) (count int) {
	if l.w.Schema == nil {
		return 0
	}
	for _, m := range l.w.Schema.Messages {
		for _, f := range m.Fields {
			if test(f.Key) {
				count++
			}
		}
	}
	return count
}

func (l *loader) isField(key string) bool {
	return l.countFields(func(other string) bool { return other == key }) > 0
}

func (l *loader) warnOfFieldNames() {
	if !l.w.Inferred {
		return
	}
	if count := l.countFields(input.IsDataKey); count > 0 {
		l.warn("names-like-data", "some field names (%d) look like data, such as addresses, ids or dates, and results and reports show field names; "+
			"check them with whichwire schema before you share either, or give a .proto that makes their object a map", count)
	}
}

func (l *loader) warnOfParts(parts []*part) {
	var indented []string
	synthetic, uncounted := 0, 0
	for _, p := range parts {
		if p.indented {
			indented = append(indented, p.payloadName())
		}
		if p.observed.LostFields {
			l.warn("keys-are-data", "%s has an object in which some keys look like ids; it is measured as a map, so its other keys go on the wire in every format", p.payloadName())
		}
		if p.endpoint.Calls == 0 {
			uncounted++
		}
		if p.bodies.Synthetic {
			synthetic++
		}
	}
	if len(indented) > 0 {
		l.warn("pretty-printed", "the JSON is sent pretty-printed by %s; it is measured without the white space, which you can save today by turning that off", shortList(indented))
	}
	if uncounted > 1 && !l.isWeighted() {
		l.warn("equal-weights", "an OpenAPI document doesn't say how often each endpoint is called, so each counts once; give weights in a workload file")
	}
	if synthetic > 0 && synthetic < len(parts) {
		l.warn("synthetic", "%d of the %d payloads have no example, so their data is synthetic; give a capture for figures to act on", synthetic, len(parts))
	}
}

// warnOfGuesses can't name the words, since they may be a user's.
func (l *loader) warnOfGuesses(parts []*part) {
	var names []string
	example := ""
	for _, e := range endpointsOf(parts) {
		if e.Guessed > 0 {
			names = append(names, fmt.Sprintf("%s (%s)", e.Name, units.Plural(e.Guessed, "word")))
			example = cmp.Or(example, e.Guess)
		}
	}
	if len(names) > 0 {
		l.warn("guessed-ids", "words that may be names are hidden as ids, and merged where their replies are alike, in %s; "+
			"if they are routes, show and part them as with --route '%s'", shortList(names), example)
	}
}

// foldWarnings keeps the first few of each kind, since a large API can have hundreds. Every endpoint
// that is left out stays named.
func foldWarnings(all []results.Warning) (kept []results.Warning) {
	const most = 3
	total, seen, last := map[string]int{}, map[string]int{}, map[string]int{}
	for _, warning := range all {
		total[warning.Code]++
		if seen[warning.Code] < most || warning.Code == api.EndpointLeftOut {
			seen[warning.Code]++
			last[warning.Code] = len(kept)
			kept = append(kept, warning)
		}
	}
	for code, at := range last {
		if more := total[code] - seen[code]; more > 0 {
			kept[at].Message += fmt.Sprintf(" (and %d more like this)", more)
		}
	}
	return kept
}
