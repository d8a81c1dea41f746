package api

import (
	"bytes"
	"net/http"
	"slices"
)

// Repeats is what an endpoint's GETs show of replies that their client already had.
type Repeats struct {
	// Unchanged is the share of calls whose reply equals that client's last one for the URL, 304s among
	// them. It is nil where the calls can't show it. NotModified is the share that were 304s.
	Unchanged   *float64
	NotModified float64
	// ETag is true where the server sends one.
	ETag bool
	// Changed holds each reply that differs from that client's last one.
	Changed []Change
}

// Change is two replies in a row to one client, from one URL.
type Change struct{ Before, After []byte }

// Repeats is empty unless the endpoint is a recorded GET.
func (e *Endpoint) Repeats() (r Repeats) {
	if e.Method != http.MethodGet {
		return r
	}
	r.ETag = slices.ContainsFunc(e.Recorded, func(c *Call) bool { return c.etag() != "" })
	type visit struct{ client, url string }
	last := map[visit]*Call{}
	var calls, unchanged, notModified float64
	for _, call := range e.Recorded {
		if call.NoHistory {
			continue
		}
		calls++
		at := visit{call.Client, call.URL}
		before := last[at]
		switch {
		case call.Status == http.StatusNotModified:
			unchanged++
			notModified++
		case before == nil:
		case len(before.Reply.Content) == 0 || len(call.Reply.Content) == 0:
			if call.etag() != "" && call.etag() == before.etag() {
				unchanged++
			}
		case bytes.Equal(before.Reply.Content, call.Reply.Content):
			unchanged++
		default:
			r.Changed = append(r.Changed, Change{before.Reply.Content, call.Reply.Content})
		}
		if call.Status != http.StatusNotModified || before == nil {
			last[at] = call
		}
	}
	if calls > 0 {
		r.Unchanged, r.NotModified = new(unchanged/calls), notModified/calls
	}
	return r
}

func (c *Call) etag() string { return c.ReplyHeader.Get("Etag") }
