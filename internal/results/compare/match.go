package compare

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/metric"
)

// An endpoint's name depends on the capture: two users make /users/{id} of what one user left as
// /users/ada, and a name has a host and port where two servers share a route.

var port = regexp.MustCompile(`:\d+/`)

// match is the same calls in two runs. It mostly has one endpoint on each side.
type match struct{ old, now []results.Endpoint }

func (m match) regrouped() bool { return len(m.old)+len(m.now) > 2 }

// name is that of the new run.
func (m match) name() string { return payloadNames(m.now) }

func payloadNames(endpoints []results.Endpoint) string {
	var names []string
	for _, e := range endpoints {
		names = append(names, e.Payload)
	}
	return strings.Join(names, ", ")
}

// matchEndpoints leaves out the endpoints whose calls only one run has.
func matchEndpoints(before, after []results.Endpoint) (matches []match) {
	unjudged := func(e results.Endpoint) bool { return e.Payload == "" }
	olds, news := slices.DeleteFunc(slices.Clone(before), unjudged), slices.DeleteFunc(slices.Clone(after), unjudged)
	pair := func(same func(old, now results.Endpoint) bool) {
		news = slices.DeleteFunc(news, func(now results.Endpoint) bool {
			i := slices.IndexFunc(olds, func(old results.Endpoint) bool { return same(old, now) })
			if i >= 0 {
				matches = append(matches, match{[]results.Endpoint{olds[i]}, []results.Endpoint{now}})
				olds = slices.Delete(olds, i, i+1)
			}
			return i >= 0
		})
	}
	// One that kept its name may still have gained or lost calls to a neighbour that only one run has.
	vanished, appeared := without(olds, news), without(news, olds)
	pair(func(old, now results.Endpoint) bool {
		if old.Payload != now.Payload {
			return false
		}
		merged := old.Calls != now.Calls && overlapsAny(now, vanished)
		split := old.Calls > now.Calls && overlapsAny(now, appeared)
		return !merged && !split
	})
	// Both runs list the heaviest first, which tells apart two servers that differ only in their ports.
	pair(func(old, now results.Endpoint) bool {
		return old.Payload != now.Payload && port.ReplaceAllString(old.Payload, "/") == port.ReplaceAllString(now.Payload, "/")
	})
	for len(news) > 0 {
		m := match{now: []results.Endpoint{news[0]}}
		news = news[1:]
		for take(&m.old, &olds, m.now) && take(&m.now, &news, m.old) {
			continue
		}
		if len(m.old) > 0 {
			matches = append(matches, m)
		}
	}
	return matches
}

func without(these, others []results.Endpoint) []results.Endpoint {
	return slices.DeleteFunc(slices.Clone(these), func(e results.Endpoint) bool {
		return slices.ContainsFunc(others, func(other results.Endpoint) bool { return other.Payload == e.Payload })
	})
}

// take moves the endpoints that overlap any of others, and reports whether there were some.
func take(to, from *[]results.Endpoint, others []results.Endpoint) (took bool) {
	*from = slices.DeleteFunc(*from, func(e results.Endpoint) bool {
		overlaps := overlapsAny(e, others)
		if overlaps {
			*to, took = append(*to, e), true
		}
		return overlaps
	})
	return took
}

// overlapsAny reports whether one call could be filed under both e and one of the others, on any host.
func overlapsAny(e results.Endpoint, others []results.Endpoint) bool {
	method, segments, operation := parseName(e.Name)
	return slices.ContainsFunc(others, func(other results.Endpoint) bool {
		otherMethod, otherSegments, otherOperation := parseName(other.Name)
		return e.Direction == other.Direction && method == otherMethod &&
			(operation == otherOperation || operation == "" || otherOperation == "") &&
			slices.EqualFunc(segments, otherSegments, func(a, b string) bool { return a == b || strings.Contains(a+b, "{") })
	})
}

// parseName reads "METHOD [HOST]/PATH [OPERATION]". A file's name comes back whole, as the method.
func parseName(name string) (method string, segments []string, operation string) {
	method, rest, _ := strings.Cut(name, " ")
	_, rest, isRoute := strings.Cut(rest, "/")
	if !isRoute {
		return name, nil, ""
	}
	path, operation, _ := strings.Cut(rest, " ")
	return method, strings.Split(path, "/"), operation
}

// align gives a run's figures the payload names of the new run. Regrouped endpoints become one figure for
// each size of JSON, since their other formats have different schemas and their times different bodies.
func align(figures []metric.Metric, matches []match, side func(match) []results.Endpoint) (aligned []metric.Metric) {
	type part struct {
		match
		share float64
	}
	parts := map[string]part{}
	for _, m := range matches {
		for _, e := range side(m) {
			parts[e.Payload] = part{m, share(e, side(m))}
		}
	}
	sums := map[string]int{}
	for _, figure := range figures {
		p, matched := parts[figure.Payload()]
		if matched {
			figure = figure.WithPayload(p.name())
		}
		if !p.regrouped() {
			aligned = append(aligned, figure)
			continue
		}
		if figure.Stage != "size" || figure.Key("format") != "json" || figure.Key("as_sent") == "true" {
			continue
		}
		// Each mean is rounded, and is of a choice of the samples.
		figure.Value, figure.Exact = figure.Value*p.share, false
		if at, seen := sums[rowID(figure)]; seen {
			aligned[at].Value += figure.Value
		} else {
			sums[rowID(figure)], aligned = len(aligned), append(aligned, figure)
		}
	}
	for _, at := range sums {
		aligned[at].Value = math.Round(aligned[at].Value)
	}
	return aligned
}

// share is an endpoint's part of the bodies of its group.
func share(e results.Endpoint, group []results.Endpoint) float64 {
	total := 0
	for _, other := range group {
		total += cmp.Or(other.Samples, 1)
	}
	return float64(cmp.Or(e.Samples, 1)) / float64(total)
}
