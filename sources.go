// Package whichwire holds the sources from which an installed binary builds its generated Go programs.
package whichwire

import "embed"

// Sources is this module as far as the runner and the service need it. Test files are never built.
//
//go:embed go.mod go.sum internal/format/compress/*.go runners/go/*/*.go runners/go/adapters/*/*.go
//go:embed runners/go/server/*/*.go runners/go/server/*/*/*.go
var Sources embed.FS
