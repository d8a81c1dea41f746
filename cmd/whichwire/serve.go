package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/network/link"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/scratch"
	"whichwire/internal/workload"
)

const mebibyte = 1 << 20

var servedObjects = []string{results.Plain, results.Generated}

type serveFlags struct {
	inputFlags
	service            server.Options
	network            string
	compressions       []string
	maxBody, maxMemory int
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve INPUT...",
		Short: "Run the workload as an HTTP and gRPC service",
		Long:  "Serves list, get, save and validate, or an API's own endpoints, in every format, until Ctrl-C.\nIts page, at /whichwire, has a command for each route, and the schema.\n\n" + inputHelp,
		Example: `  whichwire serve reply.json
  whichwire serve documents --store file:documents.db
  whichwire serve beers --listen 0.0.0.0:8080 --network 3g`,
		RunE: f.serve,
	}
	f.register(cmd)
	f.registerAdapters(cmd)
	flags, o := cmd.Flags(), &f.service
	flags.StringVar(&o.Listen, "listen", "127.0.0.1:8080", "`HOST:PORT` for HTTP; port 0 picks a free one")
	flags.StringVar(&o.GRPCListen, "grpc-listen", "127.0.0.1:0", "`HOST:PORT` for gRPC, or off")
	flags.StringVar(&o.Store, "store", "", "the `STORE`: memory, file:PATH or mongodb://… (default: $WHICHWIRE_STORE, or memory)")
	flags.StringSliceVar(&o.Libraries, "library", nil, "the library that serves its format, by `NAME`; one for each format")
	flags.StringSliceVar(&f.compressions, "compression", nil, "the `LEVELS` for clients that ask for compression, as gzip:1,br:5 or klauspost-gzip")
	flags.StringVar(&o.Objects, "objects", "", "the `KIND` of objects that the server holds: plain (default) or generated")
	flags.StringVar(&o.Router, "router", "", "the Go server's `ROUTER`: net/http (default) or gin")
	flags.StringVar(&o.Language, "server", lang.Default, "the server's `LANG`")
	flags.StringVar(&f.network, "network", "loopback", "emulate this `NETWORK` in front of the service: DOWN/UP/RTT[/LOSS] or "+link.Names())
	flags.BoolVar(&o.TLS, "tls", false, "use TLS, with a certificate made for this run")
	flags.StringVar(&o.CertFile, "tls-cert", "", "use TLS, with the certificate in this PEM `FILE`")
	flags.StringVar(&o.KeyFile, "tls-key", "", "the PEM `FILE` with that certificate's key")
	flags.BoolVar(&o.LogRequests, "log-requests", false, "log each request to stderr, as JSON")
	flags.IntVar(&f.maxBody, "max-body", server.DefaultMaxBodyBytes/mebibyte, "the largest request body, in `MiB`")
	flags.IntVar(&f.maxMemory, "max-memory", server.DefaultMaxMemoryBytes/mebibyte, "what saves may add to the memory store, in `MiB`")
	complete(cmd, "objects", servedObjects)
	complete(cmd, "server", lang.Names(nil))
	return cmd
}

func (f *serveFlags) options() (o server.Options, err error) {
	if f.maxBody < 1 || f.maxBody > 1024 {
		return o, badinput.Errorf("--max-body: %d is out of range; give 1 to 1024 MiB", f.maxBody)
	}
	if f.maxMemory < 1 || f.maxMemory > 1<<30 {
		return o, badinput.Errorf("--max-memory: %d is out of range; give a number of MiB, 1 or more", f.maxMemory)
	}
	o = f.service
	if err := checkChoices("objects", servedObjects, cmp.Or(o.Objects, results.Plain)); err != nil {
		return o, err
	}
	o.MaxBodyBytes, o.MaxMemoryBytes = f.maxBody*mebibyte, int64(f.maxMemory)*mebibyte
	o.Store, o.Seed, o.Progress, o.Log = cmp.Or(o.Store, os.Getenv("WHICHWIRE_STORE")), f.Seed, display.Report, os.Stderr
	if o.GRPCListen == "off" {
		o.GRPCListen = ""
	}
	o.Network, err = link.Parse(f.network)
	return o, err
}

// codings refuses what the server would quietly ignore.
func (f *serveFlags) codings(o server.Options) (codings []results.Coding, err error) {
	language, err := lang.Find(o.Language, o.Adapters)
	if err != nil || language.Server == nil {
		return nil, err
	}
	for _, text := range f.compressions {
		var c results.Coding
		if c.Compression, c.Level, c.Compressor, err = compress.Parse(text); err != nil {
			return nil, badinput.Errorf("--compression: %w", err)
		}
		offered := slices.ContainsFunc(language.Server.Codings, func(d results.Coding) bool {
			return d.Compression == c.Compression && d.Compressor == c.Compressor
		})
		switch {
		case c.Compression == compress.None:
			return nil, badinput.Errorf("--compression none: each client chooses; send Accept-Encoding: identity")
		case !offered || c.Level > 0 && language.Server.FixedLevels:
			return nil, badinput.Errorf("--compression %s: the %s server lacks that; use --server go", c, language.Name)
		case slices.ContainsFunc(codings, func(d results.Coding) bool { return d.Compression == c.Compression }):
			return nil, badinput.Errorf("--compression: %s is there twice; a server has one level for each", c.Compression)
		}
		codings = append(codings, c)
	}
	return codings, nil
}

func (f *serveFlags) serve(cmd *cobra.Command, inputs []string) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	f.Mask = beyondLoopback(options.Listen) || beyondLoopback(options.GRPCListen)
	w, err := f.load(cmd, inputs)
	if err != nil {
		return err
	}
	if options.Adapters, err = f.adapters(w); err != nil {
		return err
	}
	if options.Codings, err = f.codings(options); err != nil {
		return err
	}
	files, err := scratch.New()
	if err != nil {
		return err
	}
	defer files.Remove()
	options.PageDir = files.Path
	// Ctrl-C kills a service that is still starting, and lets one that runs finish its requests.
	life, kill := context.WithCancel(context.Background())
	defer kill()
	spare := context.AfterFunc(cmd.Context(), kill)
	process, err := server.Start(life, w, options)
	if spare(); err != nil {
		return err
	}
	defer context.AfterFunc(cmd.Context(), func() { _ = process.Stop() })()
	display.Clear()
	report.Warnings(cmd.ErrOrStderr(), w.Warnings)
	if process.GRPCAddress == "" && options.GRPCListen != "" && cmd.Flags().Changed("grpc-listen") {
		return errors.Join(badinput.Errorf("--grpc-listen: the %s server has no gRPC; use --server go", options.Language), process.Stop())
	}

	describeService(cmd.OutOrStdout(), w, process.Info, options.Network)
	return process.Wait()
}

// beyondLoopback reports whether other machines may reach an address. One with no host means loopback.
func beyondLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host != "" && host != "localhost" && !net.ParseIP(host).IsLoopback()
}

func describeService(out io.Writer, w *workload.Workload, info server.Info, network link.Network) {
	var libraries []string
	for _, name := range format.Names() {
		if library := info.Chosen[name]; library != "" {
			libraries = append(libraries, fmt.Sprintf("%s (%s)", name, library))
		}
	}
	text := fmt.Sprintf("Serving %s at %s\n", report.Visible(w.Name), info.URL)
	line := func(label, value string) {
		if value != "" {
			text += fmt.Sprintf("  %-12s %s\n", label, value)
		}
	}
	line("page", info.PageURL)
	line("gRPC", info.GRPCAddress)
	heading := "endpoints"
	for _, route := range info.Routes(w) {
		place := report.Visible(route.Method + " " + route.Path)
		switch {
		case len(w.Endpoints) == 0:
			line(route.Name, place)
		case route.Elsewhere:
			line(heading, report.Visible(route.Name)+" at "+place)
		default:
			line(heading, report.Visible(route.Name))
		}
		heading = ""
	}
	line("formats", strings.Join(libraries, ", "))
	line("certificate", info.CertificateFile)
	if network.Emulated() {
		line("network", network.Name)
	}
	_, _ = io.WriteString(out, text+"Press Ctrl-C to stop.\n")
}
