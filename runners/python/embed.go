// Package python holds the source of the Python runner.
package python

import "embed"

// Sources is the harness, and under adapters/ one file for each library.
//
//go:embed runner.py library.py timing.py fetching.py adapters/*.py
var Sources embed.FS
