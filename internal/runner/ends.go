package runner

import (
	"context"

	"whichwire/internal/results"
)

// Client is what a language's HTTP client can do, by its own docs. The zero Client, which a user's whole
// runner has, is tried with every compression over plain HTTP.
type Client struct {
	// Library names it, such as "URLSession".
	Library string
	// Undoes lists the Content-Encodings that it reads in a reply.
	Undoes []string
	// Uploads is true where it honours a request's upload, and Applies lists the Content-Encodings that
	// it can give one.
	Uploads bool
	Applies []string
	// TLS is true where it honours root_ca, Dials where it honours connect_to, GRPC where it honours
	// grpc, and Throttles where it honours cpu_slowdown.
	TLS, Dials, GRPC, Throttles bool
	// Caveats maps a library to what advice that names it must add.
	Caveats map[string]Caveat
}

// Caveat marks a library that stands in for the one that apps ship.
type Caveat struct {
	Text string
	// EncodeFactor and DecodeFactor are how many times longer the shipped library takes.
	EncodeFactor, DecodeFactor float64
}

// Server is a language's server: its usual framework, with that framework's usual compression.
type Server struct {
	Framework string
	// Needs names what it takes beside the language's toolchain, and whichwire can't install.
	Needs string
	// Codings are those that it can give a reply, each at the framework's default level. One with a
	// Compressor is an alternative library.
	Codings []results.Coding
	// FixedLevels is true where the framework has no setting for the level.
	FixedLevels bool
	// Undoes lists the Content-Encodings that it reads in a request's body.
	Undoes    []string
	TLS, GRPC bool
	// WarmUp is the least load that it takes before its CPU per request may count as settled.
	WarmUp WarmUp
	// Build generates and compiles a server that follows docs/runner-protocol.md.
	Build func(ctx context.Context, req Request, options ServerOptions) (*Program, error)
}

// ServerOptions are the choices that change which code a server needs.
type ServerOptions struct {
	Router string // "" for the language's own
	Store  string // memory, file:PATH or mongodb://…
	GRPC   bool
}
