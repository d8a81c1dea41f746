package server

import (
	"bufio"
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/runner"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/scratch"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Start builds the service, or finds it in the cache, and returns once it listens. It is killed when
// ctx ends. The error is a *runner.Unavailable where the language has no server, or its server lacks
// something that the options ask for.
func Start(ctx context.Context, w *workload.Workload, options Options) (*Process, error) {
	options.Language = cmp.Or(options.Language, lang.Default)
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove()
	config, err := newConfig(w, options)
	if err != nil {
		return nil, err
	}
	secured := config.TLS
	front, err := newProxy(config, options)
	if err != nil {
		return nil, err
	}
	program, err := Build(ctx, w, options)
	if err != nil {
		return nil, err
	}
	for _, name := range options.Libraries {
		if failure, failed := program.FailureOf(options.Language, name); failed {
			return nil, fmt.Errorf("--library %s: %s", name, failure.Reason)
		}
	}
	expose := func(*Process, *contract.Ready) error { return nil }
	if options.Network.Emulated() {
		expose = behindNetwork(config, options)
	}
	path, err := writeConfig(dir.Path, w, config)
	if err != nil {
		return nil, err
	}
	process, ready, err := launch(ctx, program, path, options.Log, readyLimit)
	if err != nil {
		return nil, err
	}
	err = checkOffer(ready, config, options.Language)
	if err == nil && front != nil {
		err = front.start(ctx, process, &ready)
	}
	if err == nil {
		err = expose(process, &ready)
	}
	if process.describe(ready, secured); err == nil && config.Browser != nil {
		err = process.writePage(w, config)
	}
	if err != nil {
		_ = process.Stop()
		return nil, err
	}
	return process, nil
}

// Build compiles the service without starting it.
func Build(ctx context.Context, w *workload.Workload, options Options) (*runner.Program, error) {
	if contract.StoreKind(options.Store) == "" {
		// The value isn't shown: a mistyped URI may hold a password.
		return nil, badinput.Errorf("--store: no such store; use memory, file:PATH or mongodb://HOST/DATABASE")
	}
	language, err := lang.Find(options.Language, options.Adapters)
	if err != nil {
		return nil, err
	}
	if language.Server == nil {
		return nil, &runner.Unavailable{Reason: "there is no " + language.Name + " server", Remedy: "use --server go"}
	}
	request := lang.Request(language, runner.Request{
		Workload: w, Adapters: options.Adapters, Light: options.Light, Wanted: options.Libraries, Progress: options.Progress,
	})
	return language.Server.Build(ctx, request, runner.ServerOptions{Router: options.Router, Store: options.Store, GRPC: options.GRPCListen != ""})
}

// readyLimit leaves a JVM on a busy machine the time to load a large payload.
const readyLimit = 2 * time.Minute

func launch(ctx context.Context, program *runner.Program, config string, log io.Writer, patience time.Duration) (*Process, contract.Ready, error) {
	var ready contract.Ready
	ctx, kill := context.WithCancel(ctx)
	cmd := child.Command(ctx, program.Env, append(slices.Clone(program.Command), config)...)
	p := &Process{kill: kill, done: make(chan struct{})}
	lines, stdout := io.Pipe()
	relay := &logRelay{}
	cmd.Stdout, cmd.Stderr = stdout, io.MultiWriter(&p.stderr, relay)
	var err error
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, ready, err
	}
	p.PID, p.Source = cmd.Process.Pid, program.Source
	go func() {
		p.err = p.explainExit(ctx, cmd.Wait())
		kill()
		close(p.done)
		_ = stdout.Close()
	}()

	late := time.AfterFunc(patience, kill)
	line, err := bufio.NewReader(lines).ReadBytes('\n')
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	if !late.Stop() {
		_ = p.Wait()
		return nil, ready, fmt.Errorf("the service wasn't ready within %v; check its store and any --adapter, or give it fewer records. It printed: %s",
			patience, cmp.Or(p.stderr.String(), "nothing"))
	}
	if err != nil {
		return nil, ready, cmp.Or(p.Wait(), fmt.Errorf("the service ended before it was ready: %s", &p.stderr))
	}
	if err := json.Unmarshal(line, &ready); err != nil || ready.Protocol != runner.Protocol {
		_ = p.Stop()
		return nil, ready, fmt.Errorf("the service printed %.200q, not a ready line of protocol %d", line, runner.Protocol)
	}
	relay.open(log)
	return p, ready, nil
}

// checkOffer makes sure that the server didn't quietly ignore something that was asked of it.
func checkOffer(ready contract.Ready, config *contract.Config, language string) error {
	for _, need := range []struct {
		asked         bool
		feature, what string
	}{
		{config.TLS != nil, contract.FeatureTLS, "TLS"},
		{config.Floor, contract.FeatureFloor, "handler without a codec"},
		{config.Store != "memory", contract.FeatureStores, "durable store"},
		{config.ETag, contract.FeatureETag, "ETags"},
		{config.AsSent, contract.FeatureAsSent, "way to send JSON as it was recorded"},
		{config.LogRequests, contract.FeatureLog, "request log"},
		{len(config.Payloads) > 0, contract.FeaturePayloads, "route for an API's endpoints or an upload"},
	} {
		if need.asked && !slices.Contains(ready.Features, need.feature) {
			return &runner.Unavailable{Reason: fmt.Sprintf("the %s server has no %s", language, need.what), Remedy: "use --server go"}
		}
	}
	var names []string
	for _, library := range ready.Libraries {
		names = append(names, library.Name)
	}
	for _, name := range config.Libraries {
		i := slices.Index(names, name)
		if i < 0 {
			return badinput.Errorf("--library %s: the %s server has no such library; choose from %s", name, language, strings.Join(names, ", "))
		}
		if format := ready.Libraries[i].Format; ready.Chosen[format] != name {
			return badinput.Errorf("--library: %s and %s both serve %s; choose one", name, ready.Chosen[format], format)
		}
	}
	return nil
}

func (p *Process) describe(ready contract.Ready, secured *contract.TLS) {
	p.URL, p.Roots = origin(ready.HTTP, secured)
	p.GRPCAddress = dialable(ready.GRPC)
	if secured != nil {
		p.Certificate = secured.Certificate
	}
	p.Chosen, p.Operations, p.Transports, p.Compressions = ready.Chosen, ready.Operations, ready.Transports, ready.Compressions
	p.Libraries, p.Features = ready.Libraries, ready.Features
}

// origin returns the URL of an address and, where TLS is on, what verifies its certificate.
func origin(address string, secured *contract.TLS) (string, *x509.CertPool) {
	if secured == nil {
		return "http://" + dialable(address), nil
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(secured.Certificate))
	return "https://" + dialable(address), roots
}

// dialable turns an address that means every interface into one that a local client can use.
func dialable(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}
