package compare

import (
	"fmt"
	"slices"

	"whichwire/internal/results"
)

// The codes of the ways in which the user's server can get worse with the same data.
const (
	stoppedCompressing = "stopped-compressing"
	prettyPrinted      = "pretty-printed"
)

const uncompressed = "none"

func serverChanges(before, after *results.Results) []results.Warning {
	return slices.Concat(endpointChanges(before.Endpoints, after.Endpoints), targetChanges(before, after))
}

func endpointChanges(before, after []results.Endpoint) (changes []results.Warning) {
	olds := map[string]results.Endpoint{}
	for _, e := range before {
		olds[e.Payload] = e
	}
	for _, now := range after {
		old, found := olds[now.Payload]
		if found && old.Compression != uncompressed && now.Compression == uncompressed {
			changes = append(changes, noLongerCompressed(now.Payload, old.Compression))
		}
		if found && !old.PrettyPrinted && now.PrettyPrinted {
			changes = append(changes, nowPrettyPrinted(now.Payload))
		}
	}
	return changes
}

// targetChanges reads the rows of a --target, which exist only for what it did answer.
func targetChanges(before, after *results.Results) (changes []results.Warning) {
	const what = "your server's reply"
	olds, news := targetRows(before), targetRows(after)
	compressed := func(row results.Fetch) bool { return row.Compression != uncompressed }
	if i := slices.IndexFunc(olds, compressed); i >= 0 && len(news) > 0 && !slices.ContainsFunc(news, compressed) {
		changes = append(changes, noLongerCompressed(what, olds[i].Compression))
	}
	grew := slices.ContainsFunc(news, func(now results.Fetch) bool {
		return slices.ContainsFunc(olds, func(old results.Fetch) bool {
			return old.Payload == now.Payload && old.Format == now.Format && old.Compression == now.Compression && old.Bytes < now.Bytes
		})
	})
	if grew && warnsOf(after, prettyPrinted) && !warnsOf(before, prettyPrinted) {
		changes = append(changes, nowPrettyPrinted(what))
	}
	return changes
}

func targetRows(r *results.Results) []results.Fetch {
	return slices.DeleteFunc(slices.Clone(r.Fetches), func(row results.Fetch) bool { return row.Server != "target" })
}

func warnsOf(r *results.Results, code string) bool {
	return slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == code })
}

func noLongerCompressed(what, compression string) results.Warning {
	return results.Warning{Code: stoppedCompressing, Message: fmt.Sprintf("%s is no longer compressed; it was sent with %s", what, compression)}
}

func nowPrettyPrinted(what string) results.Warning {
	return results.Warning{Code: prettyPrinted, Message: what + " is now pretty-printed"}
}
