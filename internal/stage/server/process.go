package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/child"
	"whichwire/runners/go/server/contract"
)

// stopGrace is longer than the time that the service gives requests in flight.
const stopGrace = 15 * time.Second

// Process is a running service.
type Process struct {
	Info

	proxy  *proxy // nil where there is none
	stdin  io.Closer
	stderr child.Tail
	kill   context.CancelFunc
	done   chan struct{}
	err    error // set before done closes
}

// Usage is what the service has cost since it started.
type Usage struct {
	// CPU is user plus system time. It is exact on Linux, and moves in steps of 10 to 16 ms elsewhere.
	CPU time.Duration
	// PeakBytes is the most resident memory so far. On macOS it is the memory resident now.
	PeakBytes int64
}

// Usage asks the operating system, so it costs the service nothing. A proxy's CPU counts too.
func (p *Process) Usage() (Usage, error) {
	usage, err := UsageOf(p.PID)
	if err != nil || p.proxy == nil {
		return usage, err
	}
	front, err := UsageOf(p.proxy.pid)
	usage.CPU += front.CPU
	return usage, err
}

// Stop lets the requests in flight finish, ends the service and returns what Wait would. It may be
// called more than once.
func (p *Process) Stop() error {
	_ = p.stdin.Close()
	select {
	case <-p.done:
	case <-time.After(stopGrace):
		p.kill()
	}
	return p.Wait()
}

// Wait blocks until the service ends. The error holds what a service that failed printed.
func (p *Process) Wait() error {
	<-p.done
	if p.proxy == nil {
		return p.err
	}
	<-p.proxy.done
	return cmp.Or(p.proxy.err, p.err)
}

func (p *Process) explainExit(ctx context.Context, err error) error {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit) && exit.ExitCode() == contract.BadInputStatus && !looksLikeCrash(p.stderr.String()):
		return badinput.Errorf("%s", &p.stderr)
	default:
		return fmt.Errorf("the service ended: %w: %s", err, &p.stderr)
	}
}

// looksLikeCrash is needed because Go's runtime also exits with status 2.
func looksLikeCrash(stderr string) bool {
	return strings.Contains(stderr, "panic: ") || strings.Contains(stderr, "fatal error: ") || strings.Contains(stderr, "goroutine ")
}

// logRelay holds back what the service prints until it is ready, so that a failure to start is told
// once, as an error.
type logRelay struct {
	mu    sync.Mutex
	early []byte
	to    io.Writer
}

func (r *logRelay) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.to == nil {
		r.early = append(r.early, p...)
	} else {
		_, _ = r.to.Write(p)
	}
	return len(p), nil
}

func (r *logRelay) open(to io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.to = to; to == nil {
		r.to = io.Discard
	}
	_, _ = r.to.Write(r.early)
	r.early = nil
}
