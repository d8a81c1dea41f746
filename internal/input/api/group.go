package api

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/results"
)

// routed is a call on its way to an endpoint.
type routed struct {
	*Call
	host string
	// segments start as the path's own, and end with {id} in place of each of ids.
	segments, ids []string
	// fixed is true where the user has given the route.
	fixed bool
	// guesses has the words that were taken for ids without proof, by their place in segments.
	guesses   map[int]string
	operation string
}

func (r *routed) route() string { return "/" + strings.Join(r.segments, "/") }

func (r *routed) name() string {
	return strings.TrimSpace(r.Method + " " + r.route() + " " + r.operation)
}

// Group sorts calls into endpoints by host, method, route and operation. A path that fits one of the given
// routes, such as /users/{name} or /reports/*, takes it. The rest have theirs worked out.
func Group(calls []Call, routes []string) *API {
	a := &API{}
	byHost := map[string][]*routed{}
	roundTrips := map[string]float64{}
	given := newTemplates(routes)
	for i := range calls {
		call := &calls[i]
		address, err := url.Parse(call.URL)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" {
			a.LeaveOut("calls without an HTTP address", 1)
			continue
		}
		host := strings.ToLower(address.Host)
		if call.Cached {
			a.LeaveOut("calls answered from a cache", 1)
			continue
		}
		if call.RoundTripMS > 0 {
			roundTrips[host] = min(call.RoundTripMS, cmp.Or(roundTrips[host], call.RoundTripMS))
		}
		if reason := call.whyLeftOut(); reason != "" {
			a.LeaveOut(reason, 1)
			a.stray(host, 1)
			continue
		}
		r := &routed{Call: call, host: host, segments: split(address.EscapedPath()), operation: operationName(call, address)}
		if r.fixed = given.apply(r); !r.fixed {
			r.hideIDs()
		}
		byHost[host] = append(byHost[host], r)
	}
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		hideSlugs(slices.DeleteFunc(slices.Clone(byHost[host]), func(r *routed) bool { return r.fixed }), 0)
		for _, alike := range groupBy(byHost[host], (*routed).name) {
			partUnlike(alike)
		}
		byName := groupBy(byHost[host], (*routed).name)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			a.addEndpoint(name, byName[name], roundTrips[host])
		}
	}
	nameHosts(a.Endpoints)
	for _, e := range a.Endpoints {
		for _, call := range e.Recorded {
			call.Endpoint = e.Name
		}
	}
	return a
}

func groupBy(calls []*routed, keyOf func(*routed) string) map[string][]*routed {
	groups := map[string][]*routed{}
	for _, r := range calls {
		key := keyOf(r)
		groups[key] = append(groups[key], r)
	}
	return groups
}

func (a *API) addEndpoint(name string, calls []*routed, roundTripMS float64) {
	first := calls[0]
	e := &Endpoint{
		Name: name, Method: first.Method, Route: first.route(), Hosts: []string{first.host},
		Calls: len(calls), Weight: float64(len(calls)), IDs: map[string]bool{},
	}
	for _, call := range calls {
		e.Recorded = append(e.Recorded, call.Call)
		for _, id := range call.ids {
			e.IDs[id] = true
		}
	}
	e.Reply, e.Request = a.bodiesOf(e.Recorded, results.Reply), a.bodiesOf(e.Recorded, results.Request)
	e.Name = nameDocument(name, e.Reply.Samples)
	e.Guess, e.Guessed = guessOf(calls)
	e.ServerMS = max(medianWait(e.Recorded)-roundTripMS, 0)
	if e.Reply.Exist() || e.Request.Exist() {
		a.Endpoints = append(a.Endpoints, e)
		return
	}
	a.stray(first.host, e.Calls)
	if slices.ContainsFunc(e.Recorded, (*Call).HasJSON) {
		a.LeaveOut("JSON calls saved without their bodies", e.Calls)
	} else {
		a.LeaveOut(notJSON, e.Calls)
	}
}

func medianWait(calls []*Call) float64 {
	var waits []float64
	for _, call := range calls {
		if call.WaitMS > 0 {
			waits = append(waits, call.WaitMS)
		}
	}
	if len(waits) == 0 {
		return 0
	}
	slices.Sort(waits)
	return (waits[(len(waits)-1)/2] + waits[len(waits)/2]) / 2
}

// nameHosts puts the host in the names that would otherwise be the same.
func nameHosts(endpoints []*Endpoint) {
	uses := map[string]int{}
	for _, e := range endpoints {
		uses[e.Name]++
	}
	for _, e := range endpoints {
		if uses[e.Name] > 1 {
			e.Name = strings.Replace(e.Name, " /", " "+e.Hosts[0]+"/", 1)
		}
	}
}
