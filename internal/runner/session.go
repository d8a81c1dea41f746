package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/lists"
)

// ErrTimeout means that a runner didn't answer in time, and was killed.
var ErrTimeout = errors.New("timed out")

// List asks the program what it offers.
func (p *Program) List(ctx context.Context) (Listing, error) {
	limited, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	var listing Listing
	printed, err := child.Output(limited, p.Dir, p.Env, slices.Concat(p.Command, []string{"list"})...)
	if err != nil {
		return listing, fmt.Errorf("listing its libraries: %w", err)
	}
	if err := json.Unmarshal([]byte(printed), &listing); err != nil {
		return listing, fmt.Errorf("its `list` output isn't the protocol's JSON: %w", err)
	}
	if listing.Protocol != Protocol {
		return listing, fmt.Errorf("it speaks protocol %d, and this whichwire speaks %d", listing.Protocol, Protocol)
	}
	return listing, nil
}

// FailureOf finds the row that says why the build left a library out.
func (p *Program) FailureOf(language, library string) (results.Failed, bool) {
	return lists.First(p.Failed, func(failure results.Failed) bool { return failure.What == language+" "+library })
}

// Session is a running program that talks in lines. One goroutine uses it at a time.
type Session struct {
	ctx    context.Context
	cmd    *exec.Cmd
	kill   context.CancelFunc
	stdin  io.WriteCloser
	lines  chan string
	stderr child.Tail
	wait   func() error
}

// Start launches the program with the protocol's arguments. The caller must Close the session.
func (p *Program) Start(ctx context.Context, args ...string) (*Session, error) {
	command, err := p.commandFor(ctx, args)
	if err != nil {
		return nil, err
	}
	alive, kill := context.WithCancel(ctx)
	s := &Session{ctx: ctx, kill: kill, lines: make(chan string)}
	s.cmd = child.Command(alive, p.Env, slices.Concat(command, args)...)
	s.cmd.Dir, s.cmd.Stderr = p.Dir, &s.stderr
	s.wait = sync.OnceValue(s.cmd.Wait)
	stdout, err := s.cmd.StdoutPipe()
	if err == nil {
		s.stdin, err = s.cmd.StdinPipe()
	}
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	go func() {
		defer close(s.lines)
		scanner := bufio.NewScanner(stdout)
		scanner.Buffer(nil, 1<<20)
		for scanner.Scan() {
			select {
			case s.lines <- scanner.Text():
			case <-alive.Done():
				return
			}
		}
	}()
	return s, nil
}

func (p *Program) commandFor(ctx context.Context, args []string) ([]string, error) {
	switch {
	case len(args) > 1 && args[0] == "fetch" && p.Fetcher != nil:
		return p.Fetcher(ctx, args[1])
	case len(args) > 1 && p.ByLibrary[args[1]] != nil:
		return p.ByLibrary[args[1]], nil
	default:
		return p.Command, nil
	}
}

// ReadLine waits for the program's next line. After an error the program is dead.
func (s *Session) ReadLine(timeout time.Duration) (string, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case line, open := <-s.lines:
		if open {
			return strings.TrimSpace(line), nil
		}
		return "", s.exited()
	case <-timer.C:
		s.kill()
		return "", fmt.Errorf("%w after %s", ErrTimeout, timeout.Round(time.Second))
	case <-s.ctx.Done():
		return "", s.ctx.Err()
	}
}

// Ready waits for the ready line, and returns what follows the word.
func (s *Session) Ready(timeout time.Duration) (string, error) {
	line, err := s.ReadLine(timeout)
	if err != nil {
		return "", err
	}
	rest, ok := strings.CutPrefix(line, "ready")
	if !ok {
		return "", errors.New(`its first line isn't "ready"; a runner prints anything else to stderr`)
	}
	return strings.TrimSpace(rest), nil
}

// Ask sends request as one line of JSON, and reads the answering line into reply.
func (s *Session) Ask(request, reply any, timeout time.Duration) error {
	// A failed write means that the program has gone, and the read below says why.
	_ = json.NewEncoder(s.stdin).Encode(request)
	line, err := s.ReadLine(timeout)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(line), reply); err != nil {
		return fmt.Errorf("its answer isn't the protocol's JSON: %w", err)
	}
	return nil
}

// PID is the program's process id.
func (s *Session) PID() int { return s.cmd.Process.Pid }

func (s *Session) exited() error {
	s.Close()
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	return fmt.Errorf("crashed (%s): %s", s.cmd.ProcessState, s.stderr.String())
}

// Close ends the program's input and waits for it to exit, killing it if it lingers.
func (s *Session) Close() {
	_ = s.stdin.Close()
	lingering := time.AfterFunc(2*time.Second, s.kill)
	defer lingering.Stop()
	_ = s.wait()
	s.kill()
}
