package codegen

import (
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Every method takes these after its own parameters, and passes them on.
const (
	extraParameters = "query: Query = [], headers: [String: String] = [:]"
	extraArguments  = "query: query, headers: headers"
)

// Client generates the methods of the URLSession client: one for each endpoint of an API, or else the
// service's list, get and save.
func Client(w *workload.Workload) []byte {
	s := newSource("Foundation", "Wire", "WireClient")
	s.line("")
	s.line("extension WireClient.Client {")
	if len(w.Endpoints) == 0 {
		s.serviceMethods(w)
	}
	var names schema.Namer
	for _, member := range []string{"fetch", "send", "format", "headers", "session"} {
		names.Take(member, "")
	}
	for _, e := range endpointsOf(w) {
		s.endpointMethod(e, names.Take(strings.ToLower(e.method)+parameter.ReplaceAllString(strings.TrimPrefix(e.name, e.method), " by $1 "), "call"))
	}
	s.line("}")
	return s.text.Bytes()
}

func (s *source) serviceMethods(w *workload.Workload) {
	routes, paging := w.Service.Routes, w.Service.Paging
	root, record := qualified(w.Root), qualified(w.Record)
	key := func(string) string { return "key" }
	s.line("/// Fetches a page. What is left out takes the server's default.")
	s.line("public func list(start: Int? = nil, limit: Int? = nil, %s) async throws -> Fetched<%s> {", extraParameters, root)
	s.line("let paging: Query = [(%s, start), (%s, limit)]", Literal(paging.Start), Literal(paging.Limit))
	s.line("return try await fetch(%s.self, path: %s, query: paging + query, headers: headers)", root, segments(routes.List, key))
	s.line("}")
	s.line("")
	s.line("/// Fetches one record by its key.")
	s.line("public func get(_ key: String, %s) async throws -> Fetched<%s> {", extraParameters, record)
	s.line("try await fetch(%s.self, path: %s, %s)", record, segments(routes.Get, key), extraArguments)
	s.line("}")
	s.line("")
	s.line("/// Sends one record.")
	s.line("@discardableResult")
	s.line("public func save(_ record: %s, %s) async throws -> WireClient.Reply {", record, extraParameters)
	s.line(`try await send(method: "POST", path: %s, %s, body: record)`, segments(routes.Save, key), extraArguments)
	s.line("}")
}

// endpoint joins the two payloads of one call. Either message may be nil.
type endpoint struct {
	name, method, route string
	request, reply      *schema.Message
}

func endpointsOf(w *workload.Workload) (all []*endpoint) {
	byName := map[string]*endpoint{}
	for i, described := range w.Endpoints {
		payload, e := w.Payloads[i], byName[described.Name]
		if payload.Route == "" { // a data file has no route
			continue
		}
		if e == nil {
			e = &endpoint{name: described.Name, method: payload.Method, route: payload.Route}
			byName[e.name], all = e, append(all, e)
		}
		if payload.Direction == results.Request {
			e.request = payload.Message
		} else {
			e.reply = payload.Message
		}
	}
	slices.SortFunc(all, func(a, b *endpoint) int { return strings.Compare(a.name, b.name) })
	return all
}

func (s *source) endpointMethod(e *endpoint, name schema.Ident) {
	var names schema.Namer
	for _, taken := range []string{"body", "query", "headers", "fetch", "send"} {
		names.Take(taken, "")
	}
	parameters := ""
	path := segments(e.route, func(placeholder string) string {
		name := "`" + names.Take(placeholder, "id").Camel + "`"
		parameters += "_ " + name + ": String, "
		return name
	})
	arguments := "method: " + Literal(e.method) + ", path: " + path + ", " + extraArguments
	if e.request != nil {
		parameters, arguments = parameters+"body: "+qualified(e.request)+", ", arguments+", body: body"
	}
	s.line("")
	if e.reply == nil {
		s.line("@discardableResult")
		s.line("public func `%s`(%s%s) async throws -> WireClient.Reply {", name.Camel, parameters, extraParameters)
		s.line("try await send(%s)", arguments)
	} else {
		s.line("public func `%s`(%s%s) async throws -> Fetched<%s> {", name.Camel, parameters, extraParameters, qualified(e.reply))
		s.line("try await fetch(%s.self, %s)", qualified(e.reply), arguments)
	}
	s.line("}")
}

var parameter = regexp.MustCompile(`\{([^{}]*)\}`)

// segments spells a route as an array, with a variable for each {placeholder}.
func segments(route string, variable func(placeholder string) string) string {
	var list []string
	for segment := range strings.SplitSeq(strings.TrimPrefix(route, "/"), "/") {
		var pieces []string
		for {
			at := parameter.FindStringSubmatchIndex(segment)
			if at == nil {
				break
			}
			if at[0] > 0 {
				pieces = append(pieces, Literal(segment[:at[0]]))
			}
			pieces, segment = append(pieces, variable(segment[at[2]:at[3]])), segment[at[1]:]
		}
		if segment != "" || len(pieces) == 0 {
			pieces = append(pieces, Literal(segment))
		}
		list = append(list, strings.Join(pieces, " + "))
	}
	return "[" + strings.Join(list, ", ") + "]"
}
