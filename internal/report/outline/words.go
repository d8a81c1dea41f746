package outline

import (
	"slices"
	"strings"

	"whichwire/internal/results/units"
)

func when[T ~string](condition bool, text T) T {
	if condition {
		return text
	}
	return ""
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// InWords lists names as a sentence does.
func InWords(names []string) string {
	last := max(0, len(names)-1)
	return join(" and ", strings.Join(names[:last], ", "), strings.Join(names[last:], ""))
}

// firstFew names three, and counts the rest.
func firstFew(names []string) string {
	const few = 3
	if len(names) > few {
		names = append(names[:few:few], units.Count(len(names)-few)+" more")
	}
	return InWords(names)
}

// AtMost cuts a list short, and ends it with where the rest are.
func AtMost(n int, items []string) []string {
	if len(items) <= n+1 {
		return items
	}
	return append(items[:n:n], "and "+units.Count(len(items)-n)+" more, which results.json lists")
}
