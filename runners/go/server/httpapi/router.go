package httpapi

import (
	"net/http"
	"slices"
	"strings"

	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/problem"
)

// KeyName is the path value that holds a record's key, and KeySegment its place in a Route's Path.
const (
	KeyName    = "id"
	KeySegment = "{" + KeyName + "}"
)

// Route is a handler and its place. A GET route takes HEAD too.
type Route struct {
	Method, Path string
	Handler      http.HandlerFunc
}

// Router mounts routes, and gives every other request to otherwise.
type Router func(routes []Route, otherwise http.HandlerFunc) http.Handler

// ServeMux is the Router of net/http.
func ServeMux(routes []Route, otherwise http.HandlerFunc) http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes {
		if route.Path == "/" {
			route.Path = "/{$}"
		}
		mux.Handle(route.Method+" "+route.Path, route.Handler)
	}
	mux.Handle("/", otherwise)
	return mux
}

func splitAtKey(path string) (prefix, suffix string) {
	prefix, suffix, _ = strings.Cut(path, KeySegment)
	return prefix, suffix
}

// unmatched tells a wrong method from a wrong path, so that every router answers alike.
func unmatched(routes []Route) handler {
	return func(w http.ResponseWriter, r *http.Request, _ *exchange) error {
		var allowed []string
		for _, route := range routes {
			if route.matches(r.URL.EscapedPath()) {
				allowed = append(allowed, route.Method)
			}
		}
		if len(allowed) == 0 {
			return problem.New(http.StatusNotFound, "there is no such route; GET %s lists them", contract.PagePath)
		}
		if slices.Contains(allowed, http.MethodGet) {
			allowed = append(allowed, http.MethodHead)
		}
		slices.Sort(allowed)
		allowed = slices.Compact(allowed)
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return problem.Offering(http.StatusMethodNotAllowed, "the route doesn't take this method", allowed)
	}
}

func (r Route) matches(path string) bool {
	return slices.EqualFunc(strings.Split(r.Path, "/"), strings.Split(path, "/"), func(want, got string) bool {
		return want == got || want == KeySegment && got != ""
	})
}
