package locust

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"whichwire/internal/sys/child"
)

// farewell is how long the master gets to send remote workers home before our processes are killed.
const farewell = 5 * time.Second

// fleet is a running master and its local workers.
type fleet struct {
	Options
	installation Installation
	// life outlasts the run's context, so that remote workers are told of a Ctrl-C.
	life      context.Context
	kill      context.CancelFunc
	processes sync.WaitGroup

	orders   io.WriteCloser
	messages chan message
	// ended has the first exit of one of our processes.
	ended      chan error
	masterGone chan struct{}
}

// message is a line from engines/locust/master.py. One of its fields is set, or none for a count of 0.
type message struct {
	Port, Workers int
	Figures       *figures
	Broken        string
}

// startFleet returns once every worker has joined.
func startFleet(ctx context.Context, o Options) (*fleet, error) {
	installation, err := Install(ctx, o.Progress)
	if err != nil {
		return nil, err
	}
	f := &fleet{Options: o, installation: installation, messages: make(chan message), ended: make(chan error, 1), masterGone: make(chan struct{})}
	f.life, f.kill = context.WithCancel(context.WithoutCancel(ctx))
	if err = f.startMaster(); err != nil {
		f.kill()
		return nil, err
	}
	if err = f.gather(ctx); err != nil {
		f.stop()
		return nil, err
	}
	return f, nil
}

func (f *fleet) startMaster() (err error) {
	cmd := f.command(f.installation.Module("master", f.Host, strconv.Itoa(f.Port)))
	if f.orders, err = cmd.StdinPipe(); err != nil {
		return err
	}
	lines, printed := io.Pipe()
	cmd.Stdout = printed
	if err := f.start("master", cmd, func() { _ = printed.Close(); close(f.masterGone) }); err != nil {
		return err
	}
	go func() {
		defer func() { _ = lines.Close() }()
		for decoder := json.NewDecoder(lines); ; {
			var m message
			if decoder.Decode(&m) != nil {
				return
			}
			select {
			case f.messages <- m:
			case <-f.life.Done():
			}
		}
	}()
	return nil
}

func (f *fleet) gather(ctx context.Context) error {
	f.Progress.Start("Starting Locust")
	listening, err := f.next(ctx)
	if err != nil {
		return err
	}
	port, here, there := strconv.Itoa(listening.Port), f.Host, f.Host
	if net.ParseIP(f.Host).IsUnspecified() {
		here = "127.0.0.1"
		if there, err = os.Hostname(); err != nil {
			return err
		}
	}
	for range f.Local {
		argv := f.installation.Locust("-f", "locustfile.py,fine_buckets.py", "--worker", "--master-host", here, "--master-port", port)
		if err := f.start("worker", f.command(argv), func() {}); err != nil {
			return err
		}
	}
	if f.Remote > 0 {
		f.Invite("locust -f - --worker --master-host " + there + " --master-port " + port)
	}

	patience, cancel := context.WithTimeout(ctx, f.JoinTimeout)
	defer cancel()
	for joined, wanted := 0, f.Local+f.Remote; joined < wanted; {
		f.Progress.Step("Waiting for Locust workers", joined, wanted)
		count, err := f.next(patience)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("only %d of %d Locust workers joined in %v; check that they can reach %s, or raise --join-timeout",
				joined, wanted, f.JoinTimeout, net.JoinHostPort(there, port))
		} else if err != nil {
			return err
		}
		joined = count.Workers
	}
	return nil
}

// run returns the master's answer to an order: its figures, or why it has none.
func (f *fleet) run(ctx context.Context, o order) (message, error) {
	// A write fails only once the master has gone, which next reports with its output.
	_ = json.NewEncoder(f.orders).Encode(o)
	for {
		m, err := f.next(ctx)
		if exit, is := errors.AsType[*exited](err); is {
			return message{Broken: "lost a " + exit.role + " on this machine (" + exit.status + ")"}, nil
		}
		if err != nil || m.Figures != nil || m.Broken != "" {
			return m, err
		}
	}
}

func (f *fleet) next(ctx context.Context) (message, error) {
	select {
	case m := <-f.messages:
		return m, nil
	case err := <-f.ended:
		return message{}, err
	case <-ctx.Done():
		return message{}, ctx.Err()
	}
}

// command keeps the user's own Locust settings away from the process.
func (f *fleet) command(argv []string) *exec.Cmd {
	cmd := child.Command(f.life, nil, argv...)
	cmd.Dir = f.installation.scripts
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "LOCUST_") })
	cmd.Env = append(cmd.Env, "LOCUST_LOGLEVEL=ERROR", "HOME="+cmd.Dir, "USERPROFILE="+cmd.Dir)
	return cmd
}

// exited is the end of a process that should have gone on.
type exited struct{ role, status string }

func (e *exited) Error() string { return "Locust's " + e.role + " ended early: " + e.status }

func (f *fleet) start(role string, cmd *exec.Cmd, afterwards func()) error {
	var output child.Tail
	cmd.Stderr = &output
	if err := cmd.Start(); err != nil {
		return err
	}
	f.processes.Go(func() {
		_ = cmd.Wait() // ProcessState says how it ended
		select {
		case f.ended <- &exited{role, strings.TrimSuffix(cmd.ProcessState.String()+": "+output.String(), ": ")}:
		default:
		}
		afterwards()
	})
	return nil
}

func (f *fleet) stop() {
	_ = f.orders.Close()
	if f.Remote > 0 {
		select {
		case <-f.masterGone:
		case <-time.After(farewell):
		}
	}
	f.kill()
	f.processes.Wait()
}
