package stack

import (
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
)

// onlyCompresses gives the steps of a hop that passes bodies on, and so can make no other change.
func onlyCompresses(on func(Change) results.Step, off results.Step) func(Change) []results.Step {
	return func(change Change) []results.Step {
		switch {
		case change.Kind != results.Compress || change.Upload:
			return nil
		case len(change.Codings) == 0:
			return []results.Step{off}
		}
		return []results.Step{on(change)}
	}
}

// compressedTypes are the media types to list for a compressor. Those of streams are left out, so
// that no event waits in a compressor.
func compressedTypes(change Change) []string {
	types := []string{
		"application/json", "application/problem+json", "application/vnd.api+json",
		"application/hal+json", "application/ld+json", "application/graphql-response+json",
	}
	for added := range strings.FieldsSeq(change.MediaType) {
		if !slices.Contains(types, added) {
			types = append(types, added)
		}
	}
	return types
}

// leastLength is never 0, which Caddy and Traefik take to mean their default.
func leastLength(change Change) string { return strconv.Itoa(max(change.MinBytes, 1)) }

const breachRisk = " A reply that holds both a secret and the caller's own input can leak the secret when compressed (BREACH)."

// proxyNotes are the sentences that every proxy's step ends with. leaveOut says how that proxy spares a route.
func proxyNotes(change Change, leaveOut string) string {
	notes := breachRisk + " " + leaveOut
	if change.Compresses {
		notes += " These lines replace today's: carry over any other media types that you compress, such as CSS. " +
			"If the application compresses too, turn that off, since a compressed reply is passed on as it is."
	}
	return notes
}

// encodingCheck says how to see that a compress change is live.
func encodingCheck(change Change) string {
	coding := change.Codings[0].Compression
	return "`curl -s -o /dev/null -D - -H 'Accept-Encoding: " + coding + "' URL` shows `Content-Encoding: " + coding + "` for a large reply."
}

const plainCheck = "`curl -s -o /dev/null -D - -H 'Accept-Encoding: gzip' URL` shows no `Content-Encoding`."
