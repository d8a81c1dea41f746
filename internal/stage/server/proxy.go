package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/scratch"
	"whichwire/runners/go/server/contract"
)

// proxyCommands say how each proxy runs in a copy of its folder under proxies, and how it tells its version.
var proxyCommands = map[string]struct{ run, version string }{
	"nginx":   {"nginx -p . -c nginx.conf", "-v"},
	"caddy":   {"caddy run --config Caddyfile", "version"},
	"traefik": {"traefik --configFile=traefik.yml", "version"},
}

// HasProxy reports whether Options.Proxy can start that proxy on this machine.
func HasProxy(name string) bool {
	_, known := proxyCommands[name]
	_, err := exec.LookPath(name)
	return known && err == nil
}

// ProxyVersion returns the first line of what a proxy says of itself, or a *runner.Unavailable.
func ProxyVersion(ctx context.Context, name string) (string, error) {
	if !HasProxy(name) {
		return "", missingProxy(name)
	}
	printed, err := child.Command(ctx, nil, name, proxyCommands[name].version).CombinedOutput()
	line, _, _ := strings.Cut(string(printed), "\n")
	return strings.Join(strings.Fields(line), " "), err
}

func missingProxy(name string) error {
	return &runner.Unavailable{Reason: name + " isn't on PATH", Remedy: "install it to measure through it"}
}

// proxy is one that is to stand in front of a service.
type proxy struct {
	name string
	tls  *contract.TLS
	// step is the configuration that users are given, and empty where the proxy only forwards.
	step string

	pid  int
	done chan struct{}
	err  error // set before done closes
}

// newProxy takes the TLS and the compression over from the service. It returns nil where no proxy is asked for.
func newProxy(config *contract.Config, options Options) (*proxy, error) {
	if options.Proxy == "" {
		return nil, nil
	}
	if !HasProxy(options.Proxy) {
		return nil, missingProxy(options.Proxy)
	}
	if config.GRPC != nil {
		return nil, &runner.Unavailable{Reason: "gRPC isn't measured through " + options.Proxy, Remedy: "use --proxy none"}
	}
	step, err := proxyStep(options.Proxy, options.Codings)
	if err != nil {
		return nil, err
	}
	front := &proxy{name: options.Proxy, tls: config.TLS, step: step, done: make(chan struct{})}
	config.TLS, config.Levels, config.Compressor = nil, map[string]int{}, ""
	return front, nil
}

// start returns once the proxy passes requests on, with its address in the ready line. Whichever of the
// proxy and the service ends first ends the other.
func (x *proxy) start(ctx context.Context, service *Process, ready *contract.Ready) error {
	address, err := child.FreeAddress()
	if err != nil {
		return err
	}
	dir, err := scratch.New()
	if err != nil {
		return err
	}
	life, kill := context.WithCancel(ctx)
	var printed child.Tail
	home := []string{"XDG_DATA_HOME=" + dir.Path, "XDG_CONFIG_HOME=" + dir.Path}
	cmd := child.Command(life, home, strings.Fields(proxyCommands[x.name].run)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir.Path, &printed, &printed
	var wait func() error
	if err = x.writeFiles(dir.Path, address, dialable(ready.HTTP)); err == nil {
		wait, err = child.StartTied(cmd)
	}
	if err != nil {
		kill()
		dir.Remove()
		return err
	}
	x.pid, service.proxy = cmd.Process.Pid, x
	go func() {
		<-service.done
		kill()
	}()
	go func() {
		if err := wait(); life.Err() == nil {
			x.err = fmt.Errorf("%s ended: %w: %s", x.name, cmp.Or(err, io.EOF), &printed)
		}
		_ = service.stdin.Close()
		dir.Remove()
		close(x.done)
	}()
	ready.HTTP = address.String()
	return x.await(ready.HTTP, &printed)
}

// await asks for the service's health, since Traefik listens before it has its routes.
func (x *proxy) await(address string, printed *child.Tail) error {
	url, roots := origin(address, x.tls)
	client := &http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots}}}
	for late := time.After(readyLimit); ; {
		if reply, err := client.Get(url + "/healthz"); err == nil {
			_ = reply.Body.Close()
			if reply.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-x.done:
			return cmp.Or(x.err, fmt.Errorf("the service ended before %s was ready", x.name))
		case <-late:
			return fmt.Errorf("%s wasn't ready within %v. It printed: %s", x.name, readyLimit, cmp.Or(printed.String(), "nothing"))
		case <-time.After(10 * time.Millisecond):
		}
	}
}
