// Package api is what every reader of an API yields: endpoints with sample bodies. It also groups
// recorded calls into endpoints.
package api

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/input/infer"
	"whichwire/internal/results"
)

// Limits on what is read. Both are far above a long browsing session.
const (
	MaxCalls     = 500_000
	MaxEndpoints = 5000
)

// API is a list of endpoints, with an account of what became none.
type API struct {
	Endpoints []*Endpoint
	LeftOut   []results.LeftOut
	Warnings  []results.Warning
	// Strays counts, for each host, the calls that reached it and belong to no endpoint.
	Strays map[string]int
	// Remedy is what the user can do if there turns out to be no body at all.
	Remedy string
}

// Endpoint is one operation of an API.
type Endpoint struct {
	// Name is such as "GET /orders/{id}" or "POST /graphql Basket".
	Name string
	// Method and Route are empty for data files.
	Method, Route string
	Hosts         []string
	// Bases are the paths that a document's servers put before Route.
	Bases []string
	// Guess is the --route that would show and part the words that were taken for ids without proof, and
	// Guessed counts them.
	Guess   string
	Guessed int
	// Calls counts the successful calls that were recorded.
	Calls int
	// Weight is how often it is called, beside the other endpoints.
	Weight   float64
	ServerMS float64

	Reply, Request Bodies
	// IDs holds what stood in its paths in place of {id}. Like the samples, they must reach no output.
	IDs map[string]bool
	// Recorded holds its calls in order, and is empty unless they were recorded or made.
	Recorded []*Call
}

// Host is the one that its calls went to, or empty.
func (e *Endpoint) Host() string {
	if len(e.Recorded) == 0 {
		return ""
	}
	return e.Hosts[0]
}

// Bodies are an endpoint's replies, or its request bodies.
type Bodies struct {
	// Samples hold JSON.
	Samples [][]byte
	// Sent has each of Samples as it travelled. It is nil unless they were recorded.
	Sent []Sent
	// AsWritten has each of a document's examples before it was respelled in its declared types.
	AsWritten [][]byte
	// Declared is what a document says that they hold, or nil.
	Declared *infer.Declared
	// Compression is the coding that they travelled in, or empty.
	Compression string
	// WireBytes and HeaderBytes are means over the calls that show them.
	WireBytes, HeaderBytes int
	// Unjudged says why Samples can't stand for the bodies that were sent, and what to do about it.
	Unjudged  string
	Synthetic bool
}

// PayloadName tells an endpoint's request body from its reply.
func PayloadName(endpoint, direction string) string {
	if direction == results.Request {
		return endpoint + " (request)"
	}
	return endpoint
}

// LeaveOut counts calls, files or endpoints that aren't measured.
func (a *API) LeaveOut(reason string, count int) {
	at := slices.IndexFunc(a.LeftOut, func(l results.LeftOut) bool { return l.Reason == reason })
	if at >= 0 {
		a.LeftOut[at].Count += count
	} else if count > 0 {
		a.LeftOut = append(a.LeftOut, results.LeftOut{Reason: reason, Count: count})
	}
}

func (a *API) stray(host string, count int) {
	if a.Strays == nil {
		a.Strays = map[string]int{}
	}
	a.Strays[host] += count
}

// EndpointLeftOut is the code of the warnings that Fail adds.
const EndpointLeftOut = "endpoint-left-out"

// Fail names a reply or a request body that can't be measured. The reason must quote no value.
func (a *API) Fail(name, reason string) {
	a.LeaveOut("endpoints that can't be measured", 1)
	a.Warnings = append(a.Warnings, results.Warning{Code: EndpointLeftOut, Message: name + " is left out: " + reason})
}

// Add takes in another API. An endpoint that is here already stays as it is.
func (a *API) Add(other *API) {
	known := map[string]bool{}
	for _, e := range a.Endpoints {
		known[e.Name] = true
	}
	for _, e := range other.Endpoints {
		if known[e.Name] {
			a.LeaveOut("endpoints that an earlier input has too", 1)
		} else {
			a.Endpoints = append(a.Endpoints, e)
		}
	}
	for _, l := range other.LeftOut {
		a.LeaveOut(l.Reason, l.Count)
	}
	a.Warnings = append(a.Warnings, other.Warnings...)
	for host, count := range other.Strays {
		a.stray(host, count)
	}
	a.Remedy = cmp.Or(a.Remedy, other.Remedy)
}

// Keep leaves out, for the given reason, the endpoints that aren't wanted.
func (a *API) Keep(reason string, wanted func(*Endpoint) bool) {
	before := len(a.Endpoints)
	a.Endpoints = slices.DeleteFunc(a.Endpoints, func(e *Endpoint) bool { return !wanted(e) })
	a.LeaveOut(reason, before-len(a.Endpoints))
}

// Rebase puts before each route the base under which most of the calls were made, so that a document
// and a capture give an endpoint the same name.
func (a *API) Rebase(calls []Call) {
	uses := map[string]int{}
	for _, e := range a.Endpoints {
		best := ""
		for _, base := range e.Bases {
			base = strings.TrimSuffix(base, "/")
			if _, isCounted := uses[base]; !isCounted && base != "" {
				uses[base] = countUnder(calls, base)
			}
			if uses[base] > uses[best] {
				best = base
			}
		}
		e.Name, e.Route = strings.Replace(e.Name, e.Route, best+e.Route, 1), best+e.Route
	}
}

func countUnder(calls []Call, base string) (count int) {
	for i := range calls {
		if address, err := url.Parse(calls[i].URL); err == nil && strings.HasPrefix(address.Path, base+"/") {
			count++
		}
	}
	return count
}
