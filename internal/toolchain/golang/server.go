package golang

import (
	"context"
	"os"

	"whichwire/internal/badinput"
	gen "whichwire/internal/codegen/golang"
	"whichwire/internal/codegen/goservice"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

// buildServer shares the runner's generated packages, unless gRPC needs further messages.
func buildServer(ctx context.Context, req runner.Request, options runner.ServerOptions) (*runner.Program, error) {
	if options.Router != "" && options.Router != "net/http" && options.Router != goservice.GinRouter {
		return nil, badinput.Errorf("--router %s: no such router; use net/http or %s", options.Router, goservice.GinRouter)
	}
	var methods []workload.Method
	if options.GRPC {
		var err error
		if methods, err = req.Workload.Methods(); err != nil {
			return nil, err
		}
		req.Workload = goservice.WithMethods(req.Workload, methods)
	}
	main := Main{Name: "server", Generate: func(m *gen.Model) (runner.Files, error) { return goservice.Generate(m, methods, options) }}
	if os.Getenv("WHICHWIRE_RACE") == "" {
		return BuildProgram(ctx, req, main)
	}
	main.Flags = []string{"-race"}
	program, err := BuildProgram(ctx, req, main)
	if err == nil {
		program.Env = append(program.Env, "GORACE=halt_on_error=1")
	}
	return program, err
}
