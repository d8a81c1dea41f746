// Package examples embeds the built-in workloads. Each folder is an ordinary workload file and its .proto.
package examples

import (
	"embed"
	"io/fs"
)

// Default is the example that `run` measures when given no input.
const Default = "bank"

// Files holds NAME/workload.yaml for each example.
//
//go:embed */workload.yaml */*.proto
var Files embed.FS

// Names lists the examples.
func Names() []string {
	entries, _ := fs.ReadDir(Files, ".") // an embedded root is always there
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
