package httpapi

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/problem"
)

// none is the position of a payload that an endpoint lacks.
const none = -1

// endpoint is one of the user's own, with the positions of its payloads.
type endpoint struct {
	// operation tells apart the endpoints on one route, as GraphQL's are.
	operation      string
	request, reply int
}

// ownRoute is a method and a path of the user's API. No router matches it, since they refuse templates
// that overlap, and parameters within a segment.
type ownRoute struct {
	method, path string
	segments     []string
	endpoints    []*endpoint
	handler      http.HandlerFunc
}

func ownRoutes(payloads []contract.Payload) (routes []*ownRoute) {
	for i, p := range payloads {
		if p.Method == "" {
			continue
		}
		at := slices.IndexFunc(routes, func(r *ownRoute) bool { return r.method == p.Method && r.path == p.Path })
		if at < 0 {
			at, routes = len(routes), append(routes, &ownRoute{method: p.Method, path: p.Path, segments: segmentsOf(p.Path)})
		}
		if e := routes[at].endpoint(p.Operation); p.Direction == contract.RequestDirection {
			e.request = i
		} else {
			e.reply = i
		}
	}
	return routes
}

// endpoint finds or adds the endpoint with that operation.
func (r *ownRoute) endpoint(operation string) *endpoint {
	for _, e := range r.endpoints {
		if e.operation == operation {
			return e
		}
	}
	e := &endpoint{operation: operation, request: none, reply: none}
	r.endpoints = append(r.endpoints, e)
	return e
}

func segmentsOf(path string) []string { return strings.Split(strings.Trim(path, "/"), "/") }

func (r *ownRoute) parameters() int { return strings.Count(r.path, "{") }

func (r *ownRoute) matches(method string, segments []string) bool {
	sameMethod := method == r.method || method == http.MethodHead && r.method == http.MethodGet
	return sameMethod && slices.EqualFunc(r.segments, segments, func(want, got string) bool {
		before, _, isParameter := strings.Cut(want, "{")
		if !isParameter {
			return want == got
		}
		after := want[strings.LastIndex(want, "}")+1:]
		return len(got) > len(before)+len(after) && strings.HasPrefix(got, before) && strings.HasSuffix(got, after)
	})
}

// withOwnRoutes puts the user's routes ahead of the service's, except that no parameter stands for one of
// the service's own pages.
func (a *api) withOwnRoutes(service http.Handler) http.Handler {
	routes := ownRoutes(a.Config.Payloads)
	if len(routes) == 0 {
		return service
	}
	for _, route := range routes {
		route.handler = a.observed("endpoint", func(w http.ResponseWriter, r *http.Request, x *exchange) error { return a.answer(w, r, x, route) })
	}
	// So /users/me goes ahead of /users/{id}, and /jobs/{id}:cancel ahead of /jobs/{id}.
	slices.SortStableFunc(routes, func(a, b *ownRoute) int { return cmp.Or(a.parameters()-b.parameters(), len(b.path)-len(a.path)) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path := r.URL.EscapedPath(); !strings.HasPrefix(path, contract.PayloadsPath) {
			segments, ours := segmentsOf(path), path == healthPath || path == metricsPath
			for _, route := range routes {
				if route.matches(r.Method, segments) && (!ours || route.parameters() == 0) {
					route.handler(w, r)
					return
				}
			}
		}
		service.ServeHTTP(w, r)
	})
}

// answer reads a body that the endpoint is known to take, and replies with one of its samples.
func (a *api) answer(w http.ResponseWriter, r *http.Request, x *exchange, route *ownRoute) error {
	body := buffers.Get()
	defer buffers.Put(body)
	takesBody := r.ContentLength != 0 && slices.ContainsFunc(route.endpoints, func(e *endpoint) bool { return e.request != none })
	if takesBody {
		if _, err := a.receive(w, r, x, body, a.Config.Limits.BodyBytes); err != nil {
			return err
		}
	}
	e, err := route.named(r, string(*body))
	if err != nil {
		return err
	}
	if takesBody && e.request != none {
		if _, err := x.format.Payloads[e.request].Accept(*body); err != nil {
			return err
		}
	}
	if e.reply != none {
		return a.read(w, r, x, e)
	}
	x.Status = http.StatusNoContent
	w.WriteHeader(x.Status)
	return nil
}

var (
	explicitName = regexp.MustCompile(`"(?:operationName|method)"\s*:\s*"([^"]+)"`)
	documentID   = regexp.MustCompile(`[\w:./-]+`)
)

// named returns the endpoint whose operation the request names outright, or else the one that it mentions
// first. The body may be in any format, so it is searched and not parsed.
func (r *ownRoute) named(request *http.Request, body string) (*endpoint, error) {
	if len(r.endpoints) == 1 {
		return r.endpoints[0], nil
	}
	var stated []string
	for _, match := range explicitName.FindAllStringSubmatch(body, -1) {
		stated = append(stated, match[1])
	}
	slices.Sort(stated)
	name := cmp.Or(request.URL.Query().Get("operationName"), strings.Join(slices.Compact(stated), "+"))
	text := request.Header.Get("X-Amz-Target") + " " + request.URL.RawQuery + " " + body
	var best *endpoint
	var operations []string
	first := len(text) + 1
	for _, e := range r.endpoints {
		if name != "" && e.operation == name {
			return e, nil
		}
		if at := e.mention(text); at >= 0 && (at < first || at == first && len(e.operation) > len(best.operation)) {
			best, first = e, at
		}
		operations = append(operations, e.operation)
	}
	if best == nil {
		return nil, problem.Offering(http.StatusBadRequest, "the request names no operation of this route; give one as operationName", operations)
	}
	return best, nil
}

// mention is where a text first names the endpoint, or -1. One with no operation comes last, and a
// persisted document is known by the digest of its id.
func (e *endpoint) mention(text string) int {
	_, digest, persisted := strings.Cut(e.operation, "#")
	switch {
	case e.operation == "":
		return len(text)
	case !persisted:
		return strings.Index(text, e.operation)
	}
	for _, word := range documentID.FindAllStringIndex(text, -1) {
		if fmt.Sprintf("%.3x", sha256.Sum256([]byte(text[word[0]:word[1]]))) == digest {
			return word[0]
		}
	}
	return -1
}

func (e *endpoint) output(f *backend.Format) *backend.Output { return f.Payloads[e.reply].Output }

// value depends on the URL alone, so that one URL carries the same values in every format.
func (e *endpoint) value(_ *api, r *http.Request, f *backend.Format) (any, error) {
	p := f.Payloads[e.reply]
	return p.Sample(strconv.Itoa(int(crc32.ChecksumIEEE([]byte(r.URL.RequestURI())) % uint32(p.Samples()))))
}
