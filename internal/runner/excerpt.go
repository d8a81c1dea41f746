package runner

import (
	"fmt"
	"strings"
)

// Excerpt returns the lines of one of our own sources that lie between the comments "step: NAME" and
// "end of step", without their common indent. Advice that quotes them is thus code that the tests run.
// The replacements are pairs of old and new text.
func Excerpt(source []byte, name string, replacements ...string) string {
	_, rest, found := strings.Cut(string(source), "step: "+name+"\n")
	body, _, ended := strings.Cut(rest, "end of step")
	if !found || !ended {
		panic(fmt.Sprintf("the embedded source has no step %q", name))
	}
	body = "\n" + body[:strings.LastIndex(body, "\n")]
	indent := body[:len(body)-len(strings.TrimLeft(body, "\n\t "))]
	return strings.NewReplacer(replacements...).Replace(strings.ReplaceAll(body, indent, "\n")[1:])
}
