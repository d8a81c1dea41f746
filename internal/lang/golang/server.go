package golang

import (
	"context"
	"fmt"
	"os"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/lang/golang/servergen"
	"whichwire/internal/runner"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/child"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// buildServer shares the runner's generated packages, unless gRPC needs further messages.
func buildServer(ctx context.Context, req runner.Request, options runner.ServerOptions) (*runner.Program, error) {
	if options.Router != "" && options.Router != "net/http" && options.Router != servergen.GinRouter {
		return nil, badinput.Errorf("--router %s: no such router; use net/http or %s", options.Router, servergen.GinRouter)
	}
	var methods []workload.Method
	if options.GRPC {
		var err error
		if methods, err = req.Workload.Methods(); err != nil {
			return nil, err
		}
		req.Workload = servergen.WithMethods(req.Workload, methods)
	}
	main := Main{
		Name: "server", Check: startsSilently,
		Generate: func(m *codegen.Model) (runner.Files, error) { return servergen.Generate(m, methods, options) },
	}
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

func startsSilently(ctx context.Context, program *runner.Program) error {
	printed, err := child.Output(ctx, "", nil, program.Command[0], contract.StartOnly)
	if err == nil && printed != "" {
		return fmt.Errorf("it prints %.80q as it starts, but stdout is for the protocol; print to stderr", printed)
	}
	return err
}
