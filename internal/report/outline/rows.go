package outline

import (
	"slices"

	"whichwire/internal/results"
)

// groups splits rows by key, keeping the order in which keys and rows first appear.
func groups[T any, K comparable](rows []T, key func(T) K) [][]T {
	var all [][]T
	at := map[K]int{}
	for _, row := range rows {
		k := key(row)
		if _, seen := at[k]; !seen {
			at[k] = len(all)
			all = append(all, nil)
		}
		all[at[k]] = append(all[at[k]], row)
	}
	return all
}

// distinct lists the keys in the order in which they first appear.
func distinct[T any, K comparable](rows []T, key func(T) K) []K {
	var keys []K
	for _, group := range groups(rows, key) {
		keys = append(keys, key(group[0]))
	}
	return keys
}

func find[T any](rows []T, wanted func(T) bool) (row T, found bool) {
	if i := slices.IndexFunc(rows, wanted); i >= 0 {
		return rows[i], true
	}
	return row, false
}

func filter[T any](rows []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !wanted(row) })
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
