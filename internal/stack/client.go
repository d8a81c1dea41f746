package stack

import (
	"slices"
	"strings"

	"whichwire/internal/results"
)

// Client is one kind of caller.
type Client struct {
	// Name is the language whose runner is measured for it. Title is what people call it.
	Name, Title string
	// Agents recognise it: its User-Agent holds one of them, in any case.
	Agents []string
	// Asks lists the compressions that it asks for by default.
	Asks []string
	// Caches is true where it keeps replies and revalidates them by default.
	Caches bool
	// Steps say how to have it ask for gzip, compress an upload, keep a cache, or change its library or format.
	Steps func(Change) []results.Step
}

// Clients lists every client. Of those that a User-Agent fits, the first is taken, and a language's first
// is the one that --client takes for it.
var Clients = []*Client{
	{Name: "go", Title: "net/http", Agents: []string{"Go-http-client/"}, Asks: []string{"gzip"}},
	{Name: "swift", Title: "URLSession", Agents: []string{"CFNetwork/"}, Asks: []string{"gzip", "br"}, Caches: true},
	{Name: "dotnet", Title: "HttpClient"},
	{Name: "js", Title: "node:http"},
	{Name: "jvm", Title: "java.net.http", Agents: []string{"Java-http-client/"}},
	{Name: "python", Title: "urllib", Agents: []string{"Python-urllib/"}},
	{Name: "browser", Title: "the browser", Agents: []string{"Mozilla/"}, Asks: []string{"gzip", "br"}, Caches: true},
}

// FindClient returns a language's usual client, or nil.
func FindClient(language string) *Client {
	for _, client := range Clients {
		if client.Name == language {
			return client
		}
	}
	return nil
}

// RecogniseClient returns the client that a User-Agent names, or nil.
func RecogniseClient(userAgent string) *Client {
	named := func(agent string) bool { return strings.Contains(strings.ToLower(userAgent), strings.ToLower(agent)) }
	for _, client := range Clients {
		if slices.ContainsFunc(client.Agents, named) {
			return client
		}
	}
	return nil
}
