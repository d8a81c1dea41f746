package codegen

import (
	"strings"

	"whichwire/internal/workload"
)

// Client generates the workload's two reads, as methods of the URLSession client.
func Client(w *workload.Workload) []byte {
	routes, paging := w.Service.Routes, w.Service.Paging
	root, record := qualified(w.Root), qualified(w.Record)
	s := newSource("Foundation", "Wire", "WireClient")
	s.line("")
	s.line("extension WireClient.Client {")
	s.line("/// Fetches a page. What is left out takes the server's default.")
	s.line("public func list(start: Int? = nil, limit: Int? = nil) async throws -> Fetched<%s> {", root)
	s.line("try await fetch(")
	s.line("%s.self, path: %s,", root, segments(routes.List))
	s.line("query: [(%s, start), (%s, limit)]", Literal(paging.Start), Literal(paging.Limit))
	s.line(")")
	s.line("}")
	s.line("")
	s.line("/// Fetches one record by its key.")
	s.line("public func get(_ key: String) async throws -> Fetched<%s> {", record)
	s.line("try await fetch(%s.self, path: %s)", record, segments(routes.Get))
	s.line("}")
	s.line("}")
	return s.text.Bytes()
}

func segments(route string) string {
	var list []string
	for segment := range strings.SplitSeq(strings.TrimPrefix(route, "/"), "/") {
		if segment == "{id}" {
			list = append(list, "key")
		} else {
			list = append(list, Literal(segment))
		}
	}
	return "[" + strings.Join(list, ", ") + "]"
}
