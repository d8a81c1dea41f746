// Package server is the Go server: everything in it that isn't generated. A generated main joins it
// to a workload's types, the libraries, a router and a store. docs/service.md describes what it answers.
package server

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/httpapi"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/store"
)

const protocol = 1

// Parts is what a generated main provides.
type Parts struct {
	Workload  binding.Workload
	Libraries []codec.Library
	// Listing is the runner protocol's description of Libraries.
	Listing []contract.Library
	Router  httpapi.Router
	Store   store.Opener
	// GRPC is nil in a build without it. secure is nil where TLS is off.
	GRPC func(b *backend.Backend, m *metrics.Metrics, secure *tls.Config) (GRPCServer, error)
}

// Main runs `server CONFIG` until stdin closes or a signal comes.
func Main(parts Parts) {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: server CONFIG")
		os.Exit(contract.BadInputStatus)
	}
	if os.Args[1] == contract.StartOnly {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// With the parent gone, a write to the log must not end the service before its requests do.
	signal.Ignore(syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	running, err := start(ctx, parts, os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(contract.BadInputStatus)
	}
	if err := running.serve(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// start loads the data, listens, and prints the ready line.
func start(ctx context.Context, parts Parts, configPath string) (*listeners, error) {
	config, data, err := readConfig(configPath)
	if err != nil {
		return nil, err
	}
	var secure *tls.Config
	if config.TLS != nil {
		pair, err := tls.X509KeyPair([]byte(config.TLS.Certificate), []byte(config.TLS.Key))
		if err != nil {
			return nil, err
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	l, err := listen(config, slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	if err != nil {
		return nil, err
	}
	b, err := backend.New(ctx, config, parts.Workload, parts.Libraries, data, parts.Store)
	if err != nil {
		return nil, err
	}
	counts := metrics.New(l.log, config.LogRequests, b.Store.Count)
	l.store, l.http.Handler, l.http.TLSConfig = b.Store, httpapi.New(b, counts, parts.Router), secure.Clone()
	if config.GRPC != nil {
		if l.grpc, err = parts.GRPC(b, counts, secure); err != nil {
			return nil, err
		}
	}
	// What loading left behind would otherwise be collected on the first requests' time.
	debug.FreeOSMemory()
	return l, announce(l, b, parts.Listing)
}

func readConfig(path string) (config *contract.Config, data []byte, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &config)
	}
	if err == nil {
		data, err = os.ReadFile(config.Data["protobuf"])
	}
	return config, data, err
}

func announce(l *listeners, b *backend.Backend, listing []contract.Library) error {
	ready := contract.Ready{
		Protocol: protocol, Runtime: runtime.Version(), HTTP: l.httpListener.Addr().String(), Libraries: listing, Chosen: map[string]string{},
		Operations:   []string{contract.List, contract.Get, contract.Save, contract.Validate, contract.Accept},
		Transports:   httpapi.Transports,
		Compressions: compress.Names(),
		Features: []string{
			contract.FeatureTLS, contract.FeatureFloor, contract.FeatureStores, contract.FeatureLog,
			contract.FeaturePayloads, contract.FeatureObjects, contract.FeatureEndpoints, contract.FeatureBrowser, contract.FeatureETag, contract.FeatureAsSent,
		},
	}
	if l.grpcListener != nil {
		ready.GRPC, ready.Transports = l.grpcListener.Addr().String(), append(ready.Transports, "grpc")
	}
	for _, f := range b.Formats {
		ready.Chosen[f.Name] = f.Library.Name
	}
	return json.NewEncoder(os.Stdout).Encode(ready)
}
