package server

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Route is something that a running service answers.
type Route struct {
	// Name is an operation's, such as list, or an endpoint's.
	Name string
	// Method and Path are where it is found, which isn't its own route where Elsewhere is set.
	Method, Path string
	Elsewhere    bool
	// Request and Reply are nil where it has no such body.
	Request, Reply *Body
	// example is a path and query that it answers.
	example string
}

// Body is a sample of what a route takes or gives.
type Body struct {
	Message *schema.Message
	// Path is where a GET finds the sample.
	Path  string
	value schema.Value
}

// Routes lists an API's endpoints or, for any other workload, the operations on its records.
func (i Info) Routes(w *workload.Workload) []Route {
	if len(w.Endpoints) > 0 {
		return endpointRoutes(w, slices.Contains(i.Features, contract.FeatureEndpoints))
	}
	paths, paging := w.Service.Routes, w.Service.Paging
	const shown = 10
	page := fmt.Sprintf("%s?%s=0&%s=%d", paths.List, url.QueryEscape(paging.Start), url.QueryEscape(paging.Limit), shown)
	routes := []Route{{Name: contract.List, Method: http.MethodGet, Path: paths.List, example: page, Reply: &Body{Message: w.Root, Path: page}}}
	if len(w.Records) > 0 {
		record := &Body{Message: w.Record, Path: strings.Replace(paths.Get, "{id}", url.PathEscape(w.Keys()[0]), 1), value: w.Records[0]}
		routes = append(routes,
			Route{Name: contract.Get, Method: http.MethodGet, Path: paths.Get, example: record.Path, Reply: record},
			Route{Name: contract.Save, Method: http.MethodPost, Path: paths.Save, example: paths.Save, Request: record},
			Route{Name: contract.Validate, Method: http.MethodPost, Path: paths.Validate, example: paths.Validate, Request: record})
	}
	return slices.DeleteFunc(routes, func(r Route) bool { return !slices.Contains(i.Operations, r.Name) })
}

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

func endpointRoutes(w *workload.Workload, atOwnRoutes bool) (routes []Route) {
	for _, e := range w.Endpoints {
		position := slices.IndexFunc(w.Served, func(p workload.Payload) bool { return p.Name == e.Payload })
		if position < 0 {
			continue
		}
		p := w.Served[position]
		route := Route{Name: e.Name, Method: p.Method, Path: p.Route, example: pathParameter.ReplaceAllString(p.Route, "1")}
		if operation := operationOf(w, p); operation != "" {
			route.example += "?operationName=" + url.QueryEscape(operation)
		}
		if p.Method == "" || !atOwnRoutes {
			method := map[string]string{results.Request: http.MethodPost}[p.Direction]
			route = Route{Name: p.Name, Method: cmp.Or(method, http.MethodGet), Path: p.Paths[0], example: p.Paths[0], Elsewhere: true}
		}
		at := slices.IndexFunc(routes, func(r Route) bool { return r.Name == route.Name })
		if at < 0 {
			at, routes = len(routes), append(routes, route)
		}
		body := &Body{Message: p.Message, Path: fmt.Sprintf("%s/%d/0", contract.PayloadsPath, position), value: p.Values[0]}
		if p.Direction == results.Request {
			routes[at].Request = body
		} else {
			routes[at].Reply = body
		}
	}
	return routes
}
