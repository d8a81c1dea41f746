package js

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"time"

	"whichwire/internal/lang/generating/plain"
	"whichwire/internal/lang/js/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/js"
)

const appModule = "express/app.js"

var express = runner.Server{
	Framework: "Express",
	Codings:   []results.Coding{{Compression: "gzip", Level: 6}, {Compression: "br", Level: 4}, {Compression: "zstd", Level: 3}},
	Undoes:    []string{"gzip", "br"},
	TLS:       true,
	WarmUp:    runner.WarmUp{Time: time.Second, Calls: 3000},
	Build:     buildServer,
}

func buildServer(ctx context.Context, req runner.Request, _ runner.ServerOptions) (*runner.Program, error) {
	n, err := FindNode(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := n.Install(ctx, sources.Packages, appModule, req.Progress)
	if err != nil {
		return nil, err
	}
	program := &runner.Program{Env: []string{"NODE_ENV=production"}}
	files, err := n.Sources(ctx, req, "js", program)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, codegen.Server(req.Workload))
	files["server.json"], err = json.Marshal(struct {
		plain.Layout
		App string `json:"app"`
	}{plain.LayoutOf(req.Workload), filepath.Join(folder, "app.js")})
	if err != nil {
		return nil, err
	}
	if program.Source, err = runner.Cached(ctx, "js/"+files.Key(), files, nil); err != nil {
		return nil, err
	}
	program.Command = []string{n.Path, filepath.Join(program.Source, "server.js")}
	return program, nil
}
