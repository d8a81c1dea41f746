// Package lists has the operations on slices that the standard library lacks. Each keeps the items' order,
// and leaves its argument as it was.
package lists

import "slices"

// First returns the first item that is wanted.
func First[T any](items []T, wanted func(T) bool) (item T, found bool) {
	if at := slices.IndexFunc(items, wanted); at >= 0 {
		return items[at], true
	}
	return item, false
}

// Keep returns the items that are wanted.
func Keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// Map returns something of each item.
func Map[T, U any](items []T, of func(T) U) (mapped []U) {
	for _, item := range items {
		mapped = append(mapped, of(item))
	}
	return mapped
}

// Unique leaves out the repeats.
func Unique[T comparable](items []T) (kept []T) {
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// GroupBy gathers the items that have the same key.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// Or returns the items, or the fallback where there are none.
func Or[T any](items []T, fallback ...T) []T {
	if len(items) == 0 {
		return fallback
	}
	return items
}
