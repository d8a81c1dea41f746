package plan

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/advice"
	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

// findEndpoints describes each body as it is sent today. given is the coding that --baseline names, if any.
func (p *Plan) findEndpoints(t *today, given results.Coding) {
	payloads, endpoints := p.workload.Payloads, p.workload.Endpoints
	if len(endpoints) == 0 {
		payloads = p.common.Payloads[:1]
		endpoints = []results.Endpoint{{Payload: payloads[0].Name, Direction: cmp.Or(payloads[0].Direction, results.Reply), Weight: 1}}
	}
	described := p.workload.Describe().Payloads
	// A server has one level for each compression, which its heaviest reply shows best.
	codings, fact := map[string]results.Coding{}, results.Fact{Value: "none", Source: results.Assumed}
	for i, row := range endpoints {
		payload := payloads[i]
		shape, _ := lists.First(described, func(d results.Payload) bool { return d.Name == payload.Name })
		e := advice.Endpoint{Endpoint: row, Values: len(payload.Values), Records: max(shape.Records, shape.Items), Messages: countMessages(payload.Message)}
		e.Message = string(payload.Message.Desc.Name())
		e.Cacheable = row.Direction == results.Reply && cmp.Or(payload.Method, http.MethodGet) == http.MethodGet

		sent, source := cmp.Or(row.Compression, compress.None), results.Assumed
		if len(payload.Sent) > 0 {
			sent, source = cmp.Or(row.Compression, payload.Sent[0].Compression, compress.None), results.Observed
		}
		if row.Direction == results.Reply && t.onTarget != (results.Coding{}) && len(payload.Sent) == 0 {
			sent, source = t.onTarget.Compression, results.Observed
		}
		key := row.Direction + " " + sent
		if _, known := codings[key]; !known {
			codings[key] = p.fitCoding(t, sent, payload)
		}
		e.Coding = codings[key]
		if given != (results.Coding{}) && row.Direction == endpoints[0].Direction {
			e.Coding, source = t.withUsualLevel(given), results.Given
		}
		if t.Format == format.JSON {
			describeText(&e, payload)
		}
		if i == 0 || fact.Value == "none" && e.Coding != results.Uncompressed && row.Direction == results.Reply {
			fact.Value, fact.Source = advice.CodingInWords(e.Coding), source
		}
		t.Endpoints = append(t.Endpoints, e)
	}
	t.note("compression", fact.Value, fact.Source)
}

// describeText says what the recorded bodies show of their size on the wire, white space and escapes.
func describeText(e *advice.Endpoint, payload workload.Payload) {
	if len(payload.Sent) == 0 {
		return
	}
	json, _ := format.Named(format.JSON)
	minified, _ := json.EncodeAll(payload.Message, payload.Values) // the size stage reports a failure
	e.AsSent = !slices.EqualFunc(payload.SentTexts(), minified, bytes.Equal)

	var text, compact, plain, wire int
	for _, sent := range payload.Sent {
		value := jsontext.Value(bytes.Clone(bytes.TrimSpace(sent.Text)))
		text, wire = text+len(value), wire+sent.WireBytes
		// Text that isn't one JSON value stays as it is, and so shows no saving.
		_ = value.Compact()
		compact += len(value)
		_ = value.Compact(jsontext.PreserveRawStrings(false))
		plain += len(value)
	}
	// A stray space or escape in a user's text isn't the server's habit.
	const habit = 0.99
	e.Spaced, e.Escaped = float64(compact) < habit*float64(text), float64(plain) < habit*float64(compact)

	travelledOtherwise := func(sent api.Sent) bool {
		return sent.WireBytes == 0 || cmp.Or(sent.Compression, compress.None) != e.Coding.Compression
	}
	if !slices.ContainsFunc(payload.Sent, travelledOtherwise) {
		e.SentBytes = float64(wire) / float64(len(payload.Sent))
	}
}

// countMessages counts the types that a schema needs for a message.
func countMessages(root *schema.Message) int {
	seen := map[*schema.Message]bool{}
	var visit func(*schema.Message)
	visit = func(m *schema.Message) {
		if m == nil || m.WellKnown || seen[m] {
			return
		}
		seen[m] = true
		for _, field := range m.Fields {
			visit(field.Message)
		}
	}
	visit(root)
	return len(seen)
}
