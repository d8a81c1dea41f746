package api

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input"
)

const (
	placeholder = "{id}"
	// anyWord stands in a given route for a word that is no id.
	anyWord = "*"
)

var (
	// word matches what programmers write in a route: orders, order-lines, oauth2, $batch, shop.v1.Orders.
	word = regexp.MustCompile(`^[$_.]{0,2}[A-Za-z]+(\d{1,2}([A-Za-z]+\d?)?)?([._-][A-Za-z]+(\d{1,2}([a-z]+\d?)?)?)*$|^[23][a-z]{1,3}$|^-$`)
	// notWord matches the words that no one would choose: hex, capitals, and letters that can't be said.
	notWord = regexp.MustCompile(`^[a-f]*\d[a-f\d]{5,}$|^[a-f\d]{8,}$|^[A-Z\d_-]+$|[A-Z]{6}|[a-z]{28}|[b-df-hj-np-tv-xz]{6}`)
	version = regexp.MustCompile(`(?i)^(api|v\d{1,2}(\.\d{1,2})*((alpha|beta)\d?)?|\d\.\d)$`)
	// ending matches what may follow an id in its segment: a file type, or a custom method such as :cancel.
	ending = regexp.MustCompile(`(\.json|\.geojson|:(cancel|[a-z]+[A-Z][a-z]+))$`)
	// keyed matches OData's segments, such as Plants(1) and Depots('N1').
	keyed = regexp.MustCompile(`^([\w.]+)(?:\(|%28)(.*)(?:\)|%29)$`)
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
		parts := keyed.FindStringSubmatch(segment)
		switch {
		case parts != nil && !isID(parts[1]):
			if parts[2] != "" {
				r.ids = append(r.ids, strings.Trim(unescaped(parts[2]), "'"))
				r.segments[i] = parts[1] + "(" + placeholder + ")"
			}
		case i > 0 && r.segments[i-1] == "trpc" && !slices.ContainsFunc(strings.Split(unescaped(segment), ","), isID):
			r.segments[i] = unescaped(segment) // a batch of procedures
		case isID(stem(segment)):
			r.hide(i)
		}
	}
}

func stem(segment string) string { return strings.TrimSuffix(segment, ending.FindString(segment)) }

func (r *routed) hide(i int) {
	r.ids = append(r.ids, unescaped(stem(r.segments[i])))
	r.segments[i] = placeholder + ending.FindString(r.segments[i])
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
	parameters := func(segments []string) int {
		route := strings.Join(segments, "")
		return 2*strings.Count(route, "{") + strings.Count(route, anyWord)
	}
	slices.SortStableFunc(all, func(a, b []string) int { return cmp.Compare(parameters(a), parameters(b)) })
	return all
}

// apply gives the call the first route that fits it, if any does.
func (all templates) apply(r *routed) bool {
	at := slices.IndexFunc(all, func(template []string) bool { return slices.EqualFunc(template, r.segments, fits) })
	if at < 0 {
		return false
	}
	for i, want := range all[at] {
		if isParameter(want) {
			id, _ := parameterIn(want, r.segments[i])
			r.ids, r.segments[i] = append(r.ids, id), want
		}
	}
	return true
}

func fits(want, got string) bool {
	if !isParameter(want) {
		return want == got || want == anyWord && !isID(stem(got))
	}
	_, found := parameterIn(want, got)
	return found
}

// parameterIn returns what a segment has in place of the braces of one such as {id} or Plants({key}).
func parameterIn(want, got string) (id string, found bool) {
	before, after := want[:strings.Index(want, "{")], want[strings.LastIndex(want, "}")+1:]
	id, starts := strings.CutPrefix(unescaped(got), before)
	id, ends := strings.CutSuffix(id, after)
	return id, starts && ends
}
