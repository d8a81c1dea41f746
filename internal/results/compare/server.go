package compare

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

const uncompressed = "none"

// sending is how the user's server sends a body.
type sending struct {
	compression  string
	pretty, etag bool
	// wireBytes is 0 where the input, or the release that read it, didn't show it.
	wireBytes float64
}

func sendingOf(group []results.Endpoint) sending {
	s := sending{compression: uncompressed}
	for _, e := range group {
		if s.compression == uncompressed {
			s.compression = e.Compression
		}
		s.pretty, s.etag = s.pretty || e.PrettyPrinted, s.etag || e.ETag
		s.wireBytes += float64(e.WireBytes) * share(e, group)
	}
	if s.wireBytes = math.Round(s.wireBytes); slices.ContainsFunc(group, func(e results.Endpoint) bool { return e.WireBytes == 0 }) {
		s.wireBytes = 0
	}
	return s
}

// sendingOfTarget reads the rows of a --target, which exist only for what it did answer.
func sendingOfTarget(r *results.Results) (s sending, asked bool) {
	s.compression = uncompressed
	s.pretty = slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == "pretty-printed" })
	for _, row := range r.Fetches {
		if row.Server == "target" {
			asked = true
			if s.compression == uncompressed {
				s.compression = row.Compression
			}
		}
	}
	return s, asked
}

// noteServer says what a server now does otherwise with the same data.
func (c *Comparison) noteServer(what string, old, now sending) {
	sizes, known := "", old.wireBytes > 0 && now.wireBytes > 0
	if known {
		sizes = fmt.Sprintf(" (%s on the wire, then %s)", units.Bytes(old.wireBytes), units.Bytes(now.wireBytes))
	}
	note := func(list *[]results.Warning, code, text string) {
		*list = append(*list, results.Warning{Code: code, Message: what + " " + text})
	}
	switch {
	case old.compression == now.compression:
	case old.compression == uncompressed:
		note(&c.Improved, "started-compressing", "is now compressed with "+now.compression+sizes)
	case known && now.wireBytes > old.wireBytes && now.compression != uncompressed:
		// Its growth is among the figures.
	case now.compression != uncompressed:
		note(&c.Improved, "changed-compression", fmt.Sprintf("is now compressed with %s in place of %s%s", now.compression, old.compression, sizes))
	case !known || now.wireBytes > old.wireBytes: // else it only fell below the size from which the server compresses
		note(&c.Server, "stopped-compressing", "is no longer compressed; it was sent with "+old.compression+sizes)
	}
	switch {
	case now.pretty && !old.pretty:
		note(&c.Server, "pretty-printed", "is now pretty-printed")
	case old.pretty && !now.pretty:
		note(&c.Improved, "minified", "is no longer pretty-printed")
	}
	switch {
	case old.etag && !now.etag:
		note(&c.Server, "lost-etag", "has lost its ETag, so a reply that hasn't changed is sent again in full")
	case now.etag && !old.etag && old.wireBytes > 0: // a file that lacks the one figure lacks the other too
		note(&c.Improved, "gained-etag", "now has an ETag")
	}
}
