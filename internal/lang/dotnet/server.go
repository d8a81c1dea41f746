package dotnet

import (
	"context"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/runner"
)

var server = runner.Server{
	Framework: "ASP.NET Core",
	Needs:     "the ASP.NET Core runtime",
	// The middleware's providers default to CompressionLevel.Fastest.
	Codings: []results.Coding{{Compression: "gzip", Level: 1}, {Compression: "br", Level: 1}},
	Undoes:  codings,
	TLS:     true,
	WarmUp:  runner.WarmUp{Time: 5 * time.Second, Calls: 500},
	Build:   buildServer,
}

func buildServer(ctx context.Context, req runner.Request, _ runner.ServerOptions) (*runner.Program, error) {
	sdk, err := findSDK(ctx)
	if err != nil {
		return nil, err
	}
	if !sdk.web {
		return nil, errNoWeb
	}
	program, err := build(ctx, req)
	if err != nil {
		return nil, err
	}
	program.Command = append(program.Command, "serve")
	// A web project gets the server collector by default. This assembly is the runner too, so it asks here.
	program.Env = append(program.Env, "DOTNET_gcServer=1")
	return program, nil
}
