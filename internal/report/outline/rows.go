package outline

import (
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// distinct lists the keys in the order in which they first appear.
func distinct[T any, K comparable](rows []T, key func(T) K) []K {
	return lists.Unique(lists.Map(rows, key))
}

// endpointOrder lists an API's payloads as they are ranked, but with the one that was measured most fully first.
func endpointOrder(r *results.Results) (payloads []string) {
	for _, e := range r.Endpoints {
		if e.Payload == mainPayload(r) {
			payloads = slices.Insert(payloads, 0, e.Payload)
		} else if e.Payload != "" {
			payloads = append(payloads, e.Payload)
		}
	}
	return payloads
}

// inEndpointOrder sorts groups of rows by their endpoint. Other payloads come first, as they were.
func inEndpointOrder[T any](r *results.Results, all [][]T, payload func(T) string) [][]T {
	places := map[string]int{}
	for i, name := range endpointOrder(r) {
		places[name] = i + 1
	}
	slices.SortStableFunc(all, func(a, b []T) int { return places[payload(a[0])] - places[payload(b[0])] })
	return all
}
