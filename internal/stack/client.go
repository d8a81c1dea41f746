package stack

import (
	"slices"
	"strings"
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

	ways ways
}

// Clients lists every client. A language's first is the one that --client takes for it. Of those that a
// User-Agent fits the last is taken, since each browser also names those that came before it.
// Asks is as over TLS, without which browsers ask for gzip alone.
var Clients = []*Client{
	{Name: "go", Title: "Go's http.Client", Agents: []string{"Go-http-client/"}, Asks: []string{"gzip"}, ways: ways{gzip: "`compress/gzip`"}},
	{Name: "go", Title: "curl", Agents: []string{"curl/"}, ways: ways{
		ask: "run it as `curl --compressed`.", gzip: "`gzip`, pass the result with `--data-binary`",
		cache: "run it as `curl --etag-compare FILE --etag-save FILE`, and keep the last body, since a 304 has none.",
	}},
	{Name: "swift", Title: "URLSession", Agents: []string{"CFNetwork/"}, Asks: []string{"gzip", "br"}, Caches: true, ways: ways{gzip: "zlib"}},
	{Name: "dotnet", Title: "HttpClient", ways: ways{
		ask: "set `AutomaticDecompression` to `DecompressionMethods.GZip` on its handler.", gzip: "`GZipStream`",
	}},

	{Name: "js", Title: "node:http", ways: ways{
		ask:     "add this file. Put `askForGzip` among each request's headers, and read each reply with `readBody`, errors too.",
		askFile: "gzip-replies.cjs", gzip: "`zlib.gzip`",
	}},
	{Name: "js", Title: "Node's fetch", Agents: []string{"node", "undici"}, Asks: []string{"gzip", "br"}, ways: ways{gzip: "`zlib.gzip`"}},
	{Name: "js", Title: "axios", Agents: []string{"axios/"}, Asks: []string{"gzip", "br"}, ways: ways{gzip: "`zlib.gzip`"}},

	{Name: "jvm", Title: "java.net.http", Agents: []string{"Java-http-client/"}, ways: ways{
		ask: "add this class. Pass each request's builder through `ask`, send it with `BodyHandlers.ofByteArray()`, " +
			"and read each reply with `body`, errors too.",
		askFile: "GzipReplies.java", gzip: "`GZIPOutputStream`",
	}},
	{Name: "jvm", Title: "OkHttp", Agents: []string{"okhttp/"}, Asks: []string{"gzip"}, ways: ways{
		gzip: "Okio's `GzipSink`", cache: "give the client's builder a `Cache`, and empty it on signing out.",
	}},

	{Name: "python", Title: "http.client", ways: pythonWays},
	{Name: "python", Title: "urllib", Agents: []string{"Python-urllib/"}, ways: pythonWays},
	{Name: "python", Title: "requests", Agents: []string{"python-requests/"}, Asks: []string{"gzip"}, ways: ways{gzip: pythonWays.gzip}},
	{Name: "python", Title: "httpx", Agents: []string{"python-httpx/"}, Asks: []string{"gzip"}, ways: ways{gzip: pythonWays.gzip}},

	{Name: "browser", Title: "the browser", Agents: []string{"Mozilla/"}, Asks: []string{"gzip", "br"}, Caches: true, ways: browserWays},
	{Name: "browser", Title: "Safari", Agents: []string{"Safari/"}, Asks: []string{"gzip", "br"}, Caches: true, ways: browserWays},
	{Name: "browser", Title: "Chromium", Agents: []string{"Chrome/"}, Asks: []string{"gzip", "br", "zstd"}, Caches: true, ways: browserWays},
	{Name: "browser", Title: "Firefox", Agents: []string{"Firefox/"}, Asks: []string{"gzip", "br", "zstd"}, Caches: true, ways: browserWays},
}

var (
	pythonWays = ways{
		ask: "add this file. Put `ASK_FOR_GZIP` among each request's headers, and read each reply with `read_body`, errors too. " +
			"requests and httpx do both by themselves.",
		askFile: "gzip_replies.py", gzip: "`gzip.compress` at level 6",
	}
	browserWays = ways{gzip: "`CompressionStream`, allow the header in any CORS rules"}
)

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
	for _, client := range slices.Backward(Clients) {
		if slices.ContainsFunc(client.Agents, named) {
			return client
		}
	}
	return nil
}
