// Package whichwire holds the sources from which an installed binary builds its generated Go programs.
package whichwire

import "embed"

// Sources is this module as far as the runner and the service need it. Test files are never built.
//
//go:embed go.mod go.sum internal/compress/*.go runners/go/*/*.go runners/go/adapters/*/*.go
//go:embed internal/service/*.go internal/service/*/*.go internal/service/*/*/*.go internal/service/httpapi/index.*
var Sources embed.FS
