package python

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"whichwire/internal/lang/generating/plain"
	"whichwire/internal/lang/python/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/python"
)

var fastAPI = runner.Server{
	Framework: "FastAPI",
	Codings:   []results.Coding{{Compression: "gzip", Level: 9}, {Compression: "br", Level: 4}, {Compression: "zstd", Level: 4}},
	Undoes:    []string{"gzip"},
	TLS:       true,
	WarmUp:    runner.WarmUp{Time: 100 * time.Millisecond, Calls: 20},
	Build:     buildServer,
}

func buildServer(ctx context.Context, req runner.Request, _ runner.ServerOptions) (*runner.Program, error) {
	framework, err := InstallTool(ctx, strings.Fields(sources.ServerRequirements), req.Progress)
	if err != nil {
		return nil, err
	}
	files, err := codegen.Server(req.Workload)
	if err != nil {
		return nil, err
	}
	files["server.json"], err = json.Marshal(struct {
		plain.Layout
		Packages string `json:"packages"`
	}{plain.LayoutOf(req.Workload), framework.Folder})
	if err != nil {
		return nil, err
	}
	return buildScript(ctx, req, "server.py", files)
}
