package outline

import (
	"cmp"

	"whichwire/internal/results"
)

// Mark points out a figure, such as that of today's set-up or of the advised one. Most figures have none.
type Mark string

// The marks.
const (
	Today   Mark = "today"
	Advised Mark = "advised"
	Both    Mark = "today, advised"
)

// targetServer is the server of the rows that were measured on the user's own.
const targetServer = "target"

// change is today's set-up and the advised one. The zero change marks nothing.
type change struct{ today, advised results.Setup }

// changeFor returns what the recommendation means for one payload and client. An empty client is the main one.
func changeFor(r *results.Results, payload, client string) change {
	advice := r.Recommendation
	if advice == nil {
		return change{}
	}
	c := change{advice.Today.Setup, advice.Advised.Setup}
	if part, found := find(advice.Clients, func(part results.ClientAdvice) bool { return part.Client == client }); found {
		c = change{part.Today.Setup, part.Advised.Setup}
	}
	if e, found := endpointOf(r, payload); found && e.Today != nil && e.Advised != nil {
		// An endpoint that isn't worth migrating keeps today's format, and each has its own compression.
		if e.Advised.Format != advice.Advised.Format {
			c.advised = c.today
			c.advised.ServerLibrary = e.Advised.ServerLibrary
		}
		c.today.Coding, c.advised.Coding = e.Today.Coding, e.Advised.Coding
	}
	return c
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

func (c change) markBody(format string, coding results.Coding) Mark {
	return c.mark(func(s results.Setup) bool { return s.Format == format && sameCompression(s.Coding, coding) })
}

// markCompressor is stricter than markBody: libraries of one coding differ little in size, and much in time.
func (c change) markCompressor(format string, coding results.Coding) Mark {
	return c.mark(func(s results.Setup) bool {
		return s.Format == format && sameCompression(s.Coding, coding) && s.Compressor == coding.Compressor
	})
}

// markSetup ignores the client's library for a row that has none, as in a load test.
func (c change) markSetup(server string, row results.Setup) Mark {
	if server == targetServer {
		return markOf(c.today.Format == row.Format && c.today.Compression == row.Compression && c != change{}, false)
	}
	return c.mark(func(s results.Setup) bool {
		return s.Format == row.Format && s.Transport == row.Transport && sameCompression(s.Coding, row.Coding) && s.Compressor == row.Compressor &&
			s.ServerLibrary == row.ServerLibrary && s.ClientLibrary == cmp.Or(row.ClientLibrary, s.ClientLibrary)
	})
}

// sameCompression takes a level that isn't known for the usual one.
func sameCompression(a, b results.Coding) bool {
	usual := usualLevel(a.Compression)
	return a.Compression == b.Compression && cmp.Or(a.Level, usual) == cmp.Or(b.Level, usual)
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
