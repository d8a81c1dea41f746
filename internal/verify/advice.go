package verify

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/input"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
)

// everyEndpoint heads the checks that are about the whole API.
const everyEndpoint = "All endpoints"

// advised returns what the run expected of an endpoint, or nil.
func (j Job) advised(name string) *results.Endpoint {
	if j.Advice == nil {
		return nil
	}
	for i, e := range j.Advice.Endpoints {
		if e.Payload == name && e.Today != nil && e.Advised != nil {
			return &j.Advice.Endpoints[i]
		}
	}
	// A run of one saved reply has no endpoints, and stands for the one URL.
	if advice := j.Advice.Recommendation; len(j.Advice.Endpoints) == 0 && len(j.Before.Endpoints) == 1 && j.Before.Endpoints[0].Payload == name {
		return &results.Endpoint{Name: name, Weight: 1, Today: &advice.Today, Advised: &advice.Advised}
	}
	return nil
}

// follower holds one endpoint to the advice.
type follower struct {
	*negotiation
	expected *results.Endpoint
	// growth is the size of the data now, over its size in the capture.
	growth float64
	real   figures
}

// follow takes the plain replies of the endpoint's URLs.
func (n *negotiation) follow(expected *results.Endpoint, plain []reply) {
	f := &follower{negotiation: n, expected: expected}
	var now, before float64
	for i, u := range n.urls {
		now += float64(u.weight * minifiedSize(jsonText(plain[i])))
		before += float64(u.weight * minifiedSize(u.bodies[len(u.bodies)-1]))
	}
	f.growth = now / max(before, 1)
	f.measure()
	for i, change := range n.Advice.Recommendation.Changes {
		if !f.takes(change) {
			continue
		}
		n.seen[i] = true
		if missing := f.missing(change); missing != "" {
			n.report(change.Kind, fmt.Sprintf("not live, since %s: %s", missing, change.Text), "")
		} else {
			n.report(change.Kind, "", "live: "+change.Text)
		}
	}
	f.reportFigures()
}

func minifiedSize(content []byte) int {
	doc, err := input.ParseJSON("reply", content)
	if err != nil {
		return len(content)
	}
	return len(doc.Root.AppendJSON(nil))
}

func concerns(change results.Change, endpoint string) bool {
	return len(change.Endpoints) == 0 || slices.Contains(change.Endpoints, endpoint)
}

// takes reports whether this endpoint's replies can show a change.
func (f *follower) takes(change results.Change) bool {
	today, advised := f.expected.Today, f.expected.Advised
	if !concerns(change, f.expected.Name) || isClient(change.Where) {
		return false
	}
	switch change.Kind {
	case results.Compress:
		largest := len(f.plain[0].Reply.Content)
		return today.Coding != advised.Coding && largest >= f.Advice.Recommendation.MinBytes
	case results.Migrate:
		return today.Format != advised.Format && advised.Transport != results.GRPC
	default:
		return change.Kind != results.SwitchLibrary
	}
}

func isClient(where string) bool {
	isHop := slices.ContainsFunc(stack.Hops, func(hop *stack.Hop) bool { return hop.Name == where })
	return !isHop && stack.FindClient(where) != nil
}

// missing says what shows that a change wasn't made, and is empty where it was.
func (f *follower) missing(change results.Change) string {
	switch change.Kind {
	case results.Compress:
		return f.missingCompression()
	case results.Minify:
		sent, recorded := jsonText(f.plain[0]), f.urls[len(f.urls)-1].bodies[0]
		if now := padding(sent); now > 0.01 && now > padding(recorded)/2 {
			return units.Percent(now) + " of the reply is still white space and escapes"
		}
	case results.Revalidate:
		if !f.revalidates {
			return "no ETag gives a 304"
		}
	case results.Migrate:
		wanted := f.expected.Advised.Format
		if !slices.ContainsFunc(f.binary, func(r reply) bool { return r.format() == wanted }) {
			return titles[wanted] + " isn't on offer"
		}
	}
	return ""
}

// padding is the share of a JSON text that minifying would remove, beyond a last line break.
func padding(content []byte) float64 {
	return float64(len(content)-minifiedSize(content)-len("\r\n")) / float64(len(content))
}

func (f *follower) missingCompression() string {
	today, advised := f.expected.Today, f.expected.Advised
	if advised.Compression == compress.None {
		if len(f.compressed) > 0 {
			return "the reply is still compressed"
		}
		return ""
	}
	for _, coding := range append([]results.Coding{advised.Coding}, f.Advice.Recommendation.Codings...) {
		offered := slices.ContainsFunc(f.compressed, func(r reply) bool { return r.coding() == coding.Compression })
		if !offered && advised.Format == format.JSON {
			return "a client that asks for " + coding.Compression + " doesn't get it"
		}
	}
	// Only its size shows a reply's level, and only where the two levels differ by more than compressors do.
	const telling = 0.05
	distance := func(o *results.Outcome) float64 { return math.Abs(f.real.bytes/f.growth - float64(o.Bytes)) }
	apart := math.Abs(float64(today.Bytes-advised.Bytes)) > telling*float64(today.Bytes)
	if today.Compression == advised.Compression && apart && distance(today) < distance(advised) {
		return "the reply is nearer its old size than the predicted one"
	}
	return ""
}

// reportUnseen names the changes that no reply could show, so that none passes for live unseen.
func (a *audit) reportUnseen() {
	for i, change := range a.Advice.Recommendation.Changes {
		if a.seen[i] {
			continue
		}
		why := "none of these replies can show it"
		if isClient(change.Where) {
			why = "it is made in the client"
		}
		text := fmt.Sprintf("not checked, since %s: %s", why, change.Text)
		a.checks = append(a.checks, results.Check{Endpoint: everyEndpoint, Name: change.Kind, Passed: true, Text: text})
	}
}
