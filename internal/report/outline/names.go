package outline

import (
	"cmp"
	"slices"
	"strconv"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

const uncompressed = "none"

func usualLevel(compression string) int {
	usual, _ := compress.Named(compression)
	return usual.Level
}

// codingName spells a coding as the flags do. It gives the level only where that is unusual, or where
// the codings beside it have another.
func codingName(c results.Coding, beside []results.Coding) string {
	differs := func(other results.Coding) bool { return other.Compression == c.Compression && other.Level != c.Level }
	if c.Level == usualLevel(c.Compression) && !slices.ContainsFunc(beside, differs) {
		c.Level = 0
	}
	return c.String()
}

func codingTitle(c results.Coding, beside []results.Coding) string {
	if c.Compression == uncompressed {
		return "uncompressed"
	}
	return codingName(c, beside)
}

// withCompression labels a library the way --baseline spells it.
func withCompression(library, compression string) string {
	return join("+", library, when(compression != uncompressed, compression))
}

func overTransport(transport string) string { return when(transport == results.GRPC, "over gRPC") }

var validations = map[string]string{results.ETag: "with an ETag", results.NotModified: "as a 304"}

// handling words what is unusual in how a body is sent, besides its coding.
func handling(s results.Setup) string {
	return join(" ", when(s.AsSent, "unminified"), cmp.Or(validations[s.Validation], s.Validation), overTransport(s.Transport))
}

func sentAs(s results.Setup) string {
	return join(" ", withCompression(s.Format, s.String()), handling(s))
}

// endpointOf finds nothing for the empty payload, which is that of every endpoint that wasn't judged.
func endpointOf(r *results.Results, payload string) (results.Endpoint, bool) {
	return lists.First(r.Endpoints, func(e results.Endpoint) bool { return e.Payload == payload && payload != "" })
}

func endpointName(e results.Endpoint) string {
	return e.Name + when(e.Direction == results.Request, " (request)")
}

// body is the reader's word for what a run's payloads are.
func body(r *results.Results) string {
	if r.Question != nil && r.Question.Direction == results.Request ||
		len(r.Workload.Payloads) > 0 && r.Workload.Payloads[0].Direction == results.Request {
		return "request"
	}
	return "reply"
}

// subject names a payload in the reader's words.
func subject(r *results.Results, payload string) string {
	if e, found := endpointOf(r, payload); found {
		return endpointName(e)
	}
	if count, err := strconv.Atoi(payload); err == nil {
		return "a " + body(r) + " of " + units.Plural(count, "record")
	}
	switch {
	case payload == "single":
		return "one record"
	case payload == "all", payload == mainPayload(r) && (len(r.Workload.Payloads) == 1 || r.Recommendation != nil):
		return "the " + body(r)
	}
	return cmp.Or(payload, when(len(r.Endpoints) > 0, "the whole API"))
}

func serverName(server string) string {
	if server == results.TargetServer {
		return "your server"
	}
	return server + " server"
}

// apart makes labels that repeat tell their rows apart, by adding each one's format.
func apart(labels, formats []string) []string {
	uses := map[string]int{}
	for _, label := range labels {
		uses[label]++
	}
	for i, label := range labels {
		if uses[label] > 1 {
			labels[i] += " (" + formats[i] + ")"
		}
	}
	return labels
}
