package outline

import (
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// Mark points out a figure, such as that of today's set-up or of the advised one. Most figures have none.
type Mark string

// The marks.
const (
	Today   Mark = "today"
	Advised Mark = "advised"
	Both    Mark = "today, advised"
)

// place ranks today's before the advised, and both before whatever has no mark.
func place(marks ...Mark) int {
	return slices.IndexFunc([]Mark{Today, Both, Advised, ""}, func(mark Mark) bool { return mark == "" || slices.Contains(marks, mark) })
}

// change is today's set-up and the advised one. The zero change marks nothing.
type change struct{ today, advised results.Setup }

// changeFor returns what the recommendation means for one payload and client. An empty client is the main one.
func changeFor(r *results.Results, payload, client string) change {
	advice := r.Recommendation
	if advice == nil {
		return change{}
	}
	c := change{advice.Today.Setup, advice.Advised.Setup}
	if part, found := lists.First(advice.Clients, func(part results.ClientAdvice) bool { return part.Client == client }); found {
		c = change{part.Today.Setup, part.Advised.Setup}
	}
	if e, found := endpointOf(r, payload); found && e.Today != nil && e.Advised != nil {
		c.today = atEndpoint(c.today, advice.Today.Setup, e.Today.Setup)
		c.advised = atEndpoint(c.advised, advice.Advised.Setup, e.Advised.Setup)
		if e.Advised.Format != advice.Advised.Format {
			c.advised.ClientLibrary = c.today.ClientLibrary
		}
	}
	return c
}

// atEndpoint returns a client's set-up at one endpoint. That is the endpoint's own, but for where the client
// differs from the main one.
func atEndpoint(client, main, endpoint results.Setup) results.Setup {
	if client.Format != main.Format {
		return client
	}
	if client.ClientLibrary != main.ClientLibrary {
		endpoint.ClientLibrary = client.ClientLibrary
	}
	if client.Coding != main.Coding && endpoint.Compression != uncompressed {
		endpoint.Coding = client.Coding
	}
	return endpoint
}

func (c change) mark(matches func(results.Setup) bool) Mark {
	if c == (change{}) {
		return ""
	}
	return markOf(matches(c.today), matches(c.advised))
}

func markOf(today, advised bool) Mark {
	switch {
	case today && advised:
		return Both
	case today:
		return Today
	case advised:
		return Advised
	}
	return ""
}

func (c change) markFormat(format string) Mark {
	return c.mark(func(s results.Setup) bool { return s.Format == format })
}

func (c change) markBody(row results.Size) Mark {
	return c.mark(func(s results.Setup) bool {
		return s.Format == row.Format && s.Coding == row.Coding() && s.AsSent == row.AsSent
	})
}

func (c change) markCompressor(row results.Compressor) Mark {
	return c.mark(func(s results.Setup) bool { return s.Format == row.Format && s.Coding == row.Coding() })
}

// markSetup ignores the client's library for a row that has none, as in a load test. A server that
// validates sends both whole replies and 304s, so it has a row for each.
func (c change) markSetup(server string, row results.Setup) Mark {
	if server == results.TargetServer {
		return markOf(c.today.Format == row.Format && c.today.Compression == row.Compression && c != change{}, false)
	}
	return c.mark(func(s results.Setup) bool {
		if row.ClientLibrary == "" {
			s.ClientLibrary = ""
		}
		if s.Validation == results.ETag && row.Validation == results.NotModified {
			s.Validation, s.Coding = results.NotModified, results.Uncompressed
		}
		return s == row
	})
}

// markLibrary marks a library that the server or any client uses in that language.
func markLibrary(r *results.Results, payload, language, library string) Mark {
	if r.Recommendation == nil || r.Question == nil {
		return ""
	}
	var today, advised bool
	if language == r.Question.Server {
		c := changeFor(r, payload, "")
		today, advised = c.today.ServerLibrary == library, c.advised.ServerLibrary == library
	}
	for _, part := range r.Recommendation.Clients {
		if c := changeFor(r, payload, part.Client); part.Client == language {
			today = today || c.today.ClientLibrary == library
			advised = advised || c.advised.ClientLibrary == library
		}
	}
	return markOf(today, advised)
}
