package stack

import (
	"embed"
	"strings"
)

//go:embed steps
var stepFiles embed.FS

// code returns a file of the steps folder. The file holds sample values, so that it can be linted as it
// stands; swaps are pairs of such a text and what takes its place.
func code(name string, swaps ...string) string {
	text, err := stepFiles.ReadFile("steps/" + name)
	if err != nil {
		panic(err) // the name is a constant, and a test prints every step
	}
	return strings.NewReplacer(swaps...).Replace(strings.TrimSpace(string(text)))
}
