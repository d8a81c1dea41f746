// Package python holds the source of the Python runner and server.
package python

import "embed"

// Sources is the harness and the server, and under adapters/ one file for each library.
//
//go:embed *.py adapters/*.py
var Sources embed.FS

// ServerRequirements pins FastAPI, uvicorn and all that they need.
//
//go:embed server-requirements.txt
var ServerRequirements string
