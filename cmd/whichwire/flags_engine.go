package main

import (
	"cmp"
	"net"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"whichwire/internal/plan"
	"whichwire/internal/stage/engine/locust"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
)

const (
	// maxLocalWorkers catches a count of users given as one of processes.
	maxLocalWorkers = 256
	locustPort      = "5557"
)

var engineNames = []string{load.BuiltinEngine, locust.Name}

// engineFlags choose what generates the load, and where.
type engineFlags struct {
	name, bind string
	locust     locust.Options
}

func (f *engineFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.locust
	flags.StringVar(&f.name, "engine", load.BuiltinEngine, "the `ENGINE` that sends the load: builtin or locust")
	flags.IntVar(&o.Local, "workers", 0, "run `N` Locust workers on this machine (default 1, or 0 with --bind)")
	flags.StringVar(&f.bind, "bind", "", "listen for Locust workers on other machines at `HOST[:PORT]`; the built-in service listens on HOST too")
	flags.IntVar(&o.Remote, "expect-workers", 0, "wait for `N` Locust workers from other machines; needs --bind")
	flags.DurationVar(&o.JoinTimeout, "join-timeout", 5*time.Minute, "give up on Locust workers that haven't joined after this `TIME`")
	complete(cmd, "engine", engineNames)
}

// apply sets the options' Engine, and where the server must listen for it. The caller must call stop.
func (f *engineFlags) apply(cmd *cobra.Command, options *load.Options, stack *plan.Stack) (stop func(), err error) {
	if err := checkChoices("engine", engineNames, f.name); err != nil {
		return nil, err
	}
	if f.name == load.BuiltinEngine {
		for _, name := range []string{"workers", "bind", "expect-workers", "join-timeout"} {
			if cmd.Flags().Changed(name) {
				return nil, badinput.Errorf("--%s is for Locust; add --engine locust", name)
			}
		}
		return func() {}, nil
	}
	o, err := f.locustOptions(cmd)
	if err != nil {
		return nil, err
	}
	if stack.Target == nil {
		o.BesideMaster = true
		if f.bind != "" {
			stack.Service.Listen = net.JoinHostPort(o.Host, "0")
		}
	} else if host, _, _ := net.SplitHostPort(stack.Target.Address()); f.bind != "" && isLoopback(host) && !isLoopback(o.Host) {
		return nil, badinput.Errorf("--target: to a worker on another machine, %s is that machine; give an address that workers can reach", host)
	}
	o.Progress = display.Report
	o.Invite = func(command string) {
		display.Clear()
		cmd.PrintErrf("Waiting for %d Locust workers. Start each with Locust %s installed:\n  %s\n", o.Remote, locust.Version(), command)
	}
	engine := locust.New(o)
	options.Engine = engine
	return engine.Close, nil
}

func (f *engineFlags) locustOptions(cmd *cobra.Command) (locust.Options, error) {
	o := f.locust
	if f.bind == "" && !cmd.Flags().Changed("workers") {
		o.Local = 1
	}
	switch {
	case (f.bind != "") != (o.Remote != 0) || o.Remote < 0:
		return o, badinput.Errorf("--bind and --expect-workers go together, as in --bind 10.0.0.5 --expect-workers 4")
	case o.Local < 0 || o.Local > maxLocalWorkers || o.Local+o.Remote == 0:
		return o, badinput.Errorf("--workers: %d is out of range; use 1 to %d, about one for each free core", o.Local, maxLocalWorkers)
	case o.JoinTimeout <= 0:
		return o, badinput.Errorf("--join-timeout: too short; write it as 5m")
	case f.bind == "":
		o.Host = "127.0.0.1"
		return o, nil
	}
	host, port, err := net.SplitHostPort(f.bind)
	if err != nil {
		host, port = f.bind, locustPort
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return o, badinput.Errorf("--bind %s: the port is out of range; use 0 for any, or up to 65535", f.bind)
	}
	// Listening once finds a wrong address before anything is built or installed, and resolves a name.
	listener, err := net.Listen("tcp4", net.JoinHostPort(cmp.Or(host, "0.0.0.0"), port))
	if err != nil {
		return o, badinput.Errorf("--bind: %v; give one of this machine's IPv4 addresses, and a free port", err)
	}
	o.Host, _, _ = net.SplitHostPort(listener.Addr().String())
	o.Port = int(number)
	return o, listener.Close()
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
