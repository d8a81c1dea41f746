package api

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input"
)

const placeholder = "{id}"

var (
	// word matches what programmers write in a route: orders, order-lines, oauth2, $batch, shop.v1.Orders.
	word = regexp.MustCompile(`^[$_.]{0,2}[A-Za-z]+(\d{1,2}([A-Za-z]+\d?)?)?([._-][A-Za-z]+(\d{1,2}([a-z]+\d?)?)?)*$|^[23][a-z]{1,3}$|^-$`)
	// notWord matches the words that no one would choose: hex, capitals, and letters that can't be said.
	notWord = regexp.MustCompile(`^[a-f]*\d[a-f\d]{5,}$|^[a-f\d]{8,}$|^[A-Z\d_-]+$|[A-Z]{6}|[a-z]{28}|[b-df-hj-np-tv-xz]{6}`)
	version = regexp.MustCompile(`(?i)^(api|v\d{1,2}(\.\d{1,2})*((alpha|beta)\d?)?|\d\.\d)$`)
	// ending matches what may follow an id in its segment: a file type, or a custom method such as :cancel.
	ending = regexp.MustCompile(`(\.json|\.geojson|:(cancel|[a-z]+[A-Z][a-z]+))$`)
)

// split drops empty segments and ;parameters, which hold session ids.
func split(path string) []string {
	var segments []string
	for segment := range strings.SplitSeq(path, "/") {
		if segment, _, _ = strings.Cut(segment, ";"); segment != "" {
			segments = append(segments, segment)
		}
	}
	return segments
}

// isID takes for data whatever doesn't read as a word, so that a mistake hides a name and shows no secret.
func isID(text string) bool {
	const longestWord, shortestToken, scraps = 64, 6, 3
	if version.MatchString(text) {
		return false
	}
	return len(text) > longestWord || !word.MatchString(text) || notWord.MatchString(text) || input.IsRandom(text, shortestToken, scraps)
}

func (r *routed) hideIDs() {
	for i, segment := range r.segments {
		if isID(strings.TrimSuffix(segment, ending.FindString(segment))) {
			r.hide(i)
		}
	}
}

func (r *routed) hide(i int) {
	end := ending.FindString(r.segments[i])
	r.ids = append(r.ids, unescaped(strings.TrimSuffix(r.segments[i], end)))
	r.segments[i] = placeholder + end
}

func unescaped(segment string) string {
	text, _ := url.PathUnescape(segment) // url.Parse has checked it
	return text
}

func isParameter(segment string) bool { return strings.Contains(segment, "{") }

// templates are the routes that the user has given, in segments.
type templates [][]string

// newTemplates puts /users/me ahead of /users/{name}.
func newTemplates(routes []string) (all templates) {
	for _, route := range routes {
		all = append(all, split(route))
	}
	parameters := func(segments []string) int { return strings.Count(strings.Join(segments, ""), "{") }
	slices.SortStableFunc(all, func(a, b []string) int { return cmp.Compare(parameters(a), parameters(b)) })
	return all
}

// apply gives the call the first route that fits it, if any does.
func (all templates) apply(r *routed) bool {
	for _, template := range all {
		if !slices.EqualFunc(template, r.segments, func(want, got string) bool { return want == got || isParameter(want) }) {
			continue
		}
		for i, segment := range template {
			if isParameter(segment) {
				r.ids = append(r.ids, unescaped(r.segments[i]))
			}
		}
		r.segments = template
		return true
	}
	return false
}
