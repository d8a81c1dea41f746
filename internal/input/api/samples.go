package api

import (
	"cmp"
	"fmt"
	"math"
	"net/http"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// InvalidBodies is a reason for LeaveOut.
const InvalidBodies = "bodies that are cut off or aren't valid JSON"

// mean leaves out what isn't known, which is 0.
type mean struct{ total, count int }

func (m *mean) add(value int) {
	if value > 0 {
		m.total += value
		m.count++
	}
}

func (m *mean) value() int { return int(math.Round(float64(m.total) / float64(max(m.count, 1)))) }

// weighed is the size of some bodies, decompressed and as sent.
type weighed struct{ plain, wire mean }

func (w *weighed) add(body Body) {
	w.plain.add(max(len(body.Content), body.Size, body.WireBytes))
	w.wire.add(body.wireBytes())
}

// outweighs allows for the chance of which bodies an exporter kept.
func (w *weighed) outweighs(kept weighed) bool {
	const margin = 1.2
	exceeds := func(all, part mean) bool { return float64(all.value()) > margin*float64(part.value()) }
	return exceeds(w.plain, kept.plain) || kept.wire.count > 0 && exceeds(w.wire, kept.wire)
}

// Exist is false where an endpoint has no JSON in this direction.
func (b Bodies) Exist() bool { return len(b.Samples) > 0 || b.Unjudged != "" }

// bodiesOf takes the coding that carried the most bytes, since servers leave small bodies as they are.
func (a *API) bodiesOf(calls []*Call, direction string) (bodies Bodies) {
	var all, kept weighed
	var headers mean
	streams, notModified := 0, 0
	carried := map[string]int{}
	for _, call := range calls {
		body := call.Reply
		if direction == results.Request {
			body = call.Request
		}
		headers.add(cmp.Or(body.PackedHeaderBytes, body.HeaderBytes))
		isStream := body.IsStream()
		if !isStream && !body.IsJSON() {
			continue
		}
		if call.Status == http.StatusNotModified && direction == results.Reply {
			notModified++
			continue
		}
		all.add(body)
		coding := body.coding()
		if carried[coding] += max(len(body.Content), body.Size); carried[coding] > carried[bodies.Compression] {
			bodies.Compression = coding
		}
		switch {
		case isStream:
			streams++
		case bodies.add(body):
			kept.add(body)
		case len(body.Content) > 0:
			a.LeaveOut(InvalidBodies, 1)
		}
	}
	bodies.WireBytes, bodies.HeaderBytes = all.wire.value(), headers.value()
	switch lost := all.plain.count - kept.plain.count; {
	case streams > 0:
		bodies.Unjudged = "it is a stream, whose messages can't be compressed or cached as a whole body can; to size them, save them as an .ndjson file"
		if bodies.WireBytes > 0 {
			bodies.Unjudged = "it sends " + units.Bytes(float64(bodies.WireBytes)) + " a call, but " + bodies.Unjudged
		}
	case notModified > 0 && all.plain.count == 0:
		bodies.Unjudged = "every reply is a 304, which doesn't show how the body is sent; empty the browser's cache, and capture it again"
	case lost > 0 && all.outweighs(kept):
		bodies.Unjudged = whyUnjudged(lost, all, kept)
	}
	return bodies
}

// add reports whether the body is whole, and so is a sample.
func (b *Bodies) add(body Body) bool {
	if !body.looksWhole() {
		return false
	}
	b.Samples = append(b.Samples, body.trimmed())
	b.Sent = append(b.Sent, Sent{Text: body.Text(), Compression: body.coding(), WireBytes: body.wireBytes()})
	return true
}

func whyUnjudged(lost int, all, kept weighed) string {
	const remedy = "capture it with whichwire record, which keeps large bodies"
	if kept.plain.count == 0 {
		return "every body is missing from the capture, cut short or not valid JSON; " + remedy
	}
	return fmt.Sprintf("the capture lacks or cuts short %d of its %d bodies, and those left average %s where all average %s; %s",
		lost, all.plain.count, units.Bytes(float64(kept.plain.value())), units.Bytes(float64(all.plain.value())), remedy)
}
