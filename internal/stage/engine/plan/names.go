package plan

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// longestSlug keeps a name within what a file system and a report's column take.
const longestSlug = 40

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// Slug reduces the user's text to what means nothing to any engine, and is safe in a file's name.
func Slug(text string) string {
	slug := unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
	return cmp.Or(strings.Trim(slug[:min(len(slug), longestSlug)], "-"), "unnamed")
}

// Names is a set of names that are in use.
type Names map[string]bool

// Take returns the name, with a number if it is taken.
func (taken Names) Take(name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}
