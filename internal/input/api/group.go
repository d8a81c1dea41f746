package api

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// routed is a call on its way to an endpoint.
type routed struct {
	*Call
	host, path string
	// segments start as the path's own, and end with {id} in place of each of ids.
	segments, ids []string
	// fixed is true where the user has given the route.
	fixed     bool
	operation string
}

func (r *routed) route() string { return "/" + strings.Join(r.segments, "/") }

// Group sorts calls into endpoints by host, method, route and GraphQL operation. A path that fits one
// of the given routes, such as /users/{name}, takes it. The rest have theirs worked out.
func Group(calls []Call, routes []string) *API {
	a := &API{}
	byHost := map[string][]*routed{}
	roundTrips := map[string]float64{}
	members := map[*Endpoint][]*routed{}
	given := newTemplates(routes)
	for i := range calls {
		call := &calls[i]
		address, err := url.Parse(call.URL)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" {
			a.LeaveOut("calls without an HTTP address", 1)
			continue
		}
		host := strings.ToLower(address.Host)
		if call.RoundTripMS > 0 {
			roundTrips[host] = min(call.RoundTripMS, cmp.Or(roundTrips[host], call.RoundTripMS))
		}
		if reason := call.whyLeftOut(); reason != "" {
			a.LeaveOut(reason, 1)
			continue
		}
		r := &routed{Call: call, host: host, path: address.EscapedPath(), segments: split(address.EscapedPath()), operation: operationName(call, address)}
		if r.fixed = given.apply(r); !r.fixed {
			r.hideIDs()
		}
		byHost[host] = append(byHost[host], r)
	}
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		hideSlugs(slices.DeleteFunc(slices.Clone(byHost[host]), func(r *routed) bool { return r.fixed }), 0)
		byName := map[string][]*routed{}
		for _, r := range byHost[host] {
			name := strings.TrimSpace(r.Method + " " + r.route() + " " + r.operation)
			byName[name] = append(byName[name], r)
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			e := endpointOf(name, byName[name], roundTrips[host])
			members[e] = byName[name]
			if len(e.Reply.Samples)+len(e.Request.Samples) == 0 {
				a.LeaveOut("JSON calls saved without their bodies", e.Calls)
			} else {
				a.Endpoints = append(a.Endpoints, e)
			}
		}
	}
	nameHosts(a.Endpoints)
	for e, calls := range members {
		for _, call := range calls {
			call.Endpoint = e.Name
		}
	}
	return a
}

const mostPaths = 1000

func endpointOf(name string, calls []*routed, roundTripMS float64) *Endpoint {
	first := calls[0]
	e := &Endpoint{
		Name: name, Method: first.Method, Route: first.route(), Hosts: []string{first.host},
		Calls: len(calls), Weight: float64(len(calls)), IDs: map[string]bool{},
	}
	var replies, requests []Body
	var waits []float64
	for _, call := range calls {
		replies, requests = append(replies, call.Reply), append(requests, call.Request)
		if call.WaitMS > 0 {
			waits = append(waits, call.WaitMS)
		}
		for _, id := range call.ids {
			e.IDs[id] = true
		}
		if len(e.Paths) < mostPaths {
			e.Paths = append(e.Paths, call.path)
		}
	}
	e.Reply, e.Request = bodiesOf(replies), bodiesOf(requests)
	if len(waits) > 0 {
		slices.Sort(waits)
		median := (waits[(len(waits)-1)/2] + waits[len(waits)/2]) / 2
		e.ServerMS = max(median-roundTripMS, 0)
	}
	return e
}

// bodiesOf takes the coding that carried the most bytes, since servers leave small bodies as they are.
func bodiesOf(all []Body) (bodies Bodies) {
	carried := map[string]int{}
	for _, body := range all {
		content := body.trimmed()
		if len(content) == 0 || !body.IsJSON() {
			continue
		}
		bodies.Samples = append(bodies.Samples, content)
		coding := body.coding()
		if carried[coding] += len(content); carried[coding] > carried[bodies.Compression] {
			bodies.Compression = coding
		}
	}
	return bodies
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
