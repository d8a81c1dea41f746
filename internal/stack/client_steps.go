package stack

import (
	"cmp"
	"fmt"
	"slices"

	"whichwire/internal/results"
)

// ways are the sentences that say how one client does what it doesn't by default.
type ways struct {
	// ask is for asking for gzip. askFile, in steps/clients, has its code where a test runs that.
	ask, askFile string
	// gzip names what compresses an upload. cache is empty where the client has none to turn on.
	gzip, cache string
}

// Steps say how to have it ask for gzip, compress an upload, keep a cache, or change its library or format.
func (c *Client) Steps(change Change) []results.Step {
	step := results.Step{Undo: "Take the change back.", Untested: true}
	switch {
	case change.Kind == results.Compress && change.Upload:
		step.Text = fmt.Sprintf("once the server takes them, compress bodies of %s bytes or more with %s, and send `Content-Encoding: gzip`.",
			leastLength(change), cmp.Or(c.ways.gzip, "gzip"))
		step.Check = "The upload gets the same reply as before."
	case change.Kind == results.Compress:
		step.Text = cmp.Or(c.ways.ask, "send `Accept-Encoding: gzip`, and decompress a reply whose `Content-Encoding` is gzip.")
		if slices.Contains(c.Asks, "gzip") {
			step.Text = "take out whatever sets `Accept-Encoding` or turns compression off. Left alone, it asks for gzip and undoes it."
		}
		step.Check = "Your server's log shows fewer bytes for this client's calls."
		if c.ways.askFile != "" {
			step.Code, step.File, step.Untested = code("clients/"+c.ways.askFile), c.ways.askFile, false
		}
	case change.Kind == results.Revalidate && !c.Caches:
		step.Text = cmp.Or(c.ways.cache, "keep the last `ETag` and body of each URL, send that tag as `If-None-Match`, and use the kept body on a 304.") +
			" Never share what is kept between users."
		step.Check = "Your server's log shows 304s for this client's repeated calls."
	case change.Kind == results.SwitchLibrary:
		step.Text, step.Check = "read and write JSON with "+change.Library+".", sameValues
	case change.Kind == results.Migrate:
		step.Text, step.Check = clientMigration(change), sameValues
	default:
		return nil
	}
	step.Text = "Where you call the API with " + c.Title + ", " + step.Text
	return []results.Step{step}
}

const sameValues = "The app sees the same values as before, times, large numbers and absent fields included."

func clientMigration(change Change) string {
	switch {
	case change.Transport == results.GRPC:
		return "call the gRPC service through its generated stub instead, with " + change.Library + ". " +
			"A gRPC client refuses a reply over 4 MiB until its receive limit is raised."
	case change.Upload:
		return "once the server takes them, encode bodies with " + change.Library + " and send `Content-Type: " + change.MediaType + "`."
	}
	return "send `Accept: " + change.MediaType + ", application/json;q=0.5`. Decode with " + change.Library +
		" where the reply has that `Content-Type`, and as JSON otherwise, since errors may stay JSON."
}
