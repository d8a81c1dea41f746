// Whichwire measures what an API would gain by leaving JSON, on its own data.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"whichwire/internal/report"
	"whichwire/internal/results/machine"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/crash"
	"whichwire/internal/sys/progress"
	"whichwire/internal/sys/scratch"
)

// Exit statuses. Scripts rely on them.
const (
	exitFailed      = 1 // nothing could be measured, or a threshold failed
	exitBadInput    = 2
	exitInterrupted = 130
)

// display shows progress on stderr. Clear it before printing.
var display = progress.NewDisplay(os.Stderr)

func main() { os.Exit(execute(rootCommand())) }

func execute(root *cobra.Command) int {
	// Children are in process groups of their own, so a closed terminal must reach them through us too.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	scratch.Sweep()

	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	ctx = crash.Watch(ctx)
	cmd, err := runToEnd(ctx, root)
	display.Clear()
	var bug *crash.Error
	switch {
	case errors.As(context.Cause(ctx), &bug), errors.As(err, &bug):
		complain(bug.Save(machine.Version()))
		return exitFailed
	case err == nil:
		return 0
	case ctx.Err() != nil:
		complain("interrupted")
		return exitInterrupted
	case !started:
		complain(fmt.Sprintf("%s; see `%s --help`", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath()))
		return exitBadInput
	case badinput.Is(err):
		complain(err.Error())
		return exitBadInput
	default:
		complain(err.Error())
		return exitFailed
	}
}

// unwindTime is how long a command may take to stop after a panic. It may be waiting for the goroutine that died.
const unwindTime = 15 * time.Second

func runToEnd(ctx context.Context, root *cobra.Command) (*cobra.Command, error) {
	type ending struct {
		cmd *cobra.Command
		err error
	}
	ended := make(chan ending, 2)
	go func() {
		var e ending
		defer func() { ended <- e }()
		defer crash.Catch(&e.err)
		e.cmd, e.err = root.ExecuteContextC(ctx)
	}()
	context.AfterFunc(ctx, func() {
		if cause := context.Cause(ctx); errors.As(cause, new(*crash.Error)) {
			time.AfterFunc(unwindTime, func() { ended <- ending{root, cause} })
		}
	})
	e := <-ended
	return e.cmd, e.err
}

func complain(message string) {
	for i, line := range strings.Split(message, "\n") {
		if i == 0 {
			line = "whichwire: " + line
		}
		fmt.Fprintln(os.Stderr, report.Visible(line))
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "whichwire",
		Short: "Measure what your API would gain by leaving JSON",
		Long: `whichwire compares JSON, Protobuf, FlatBuffers, CBOR and MessagePack on your own data: size, codec
time in real libraries, end-to-end time on mobile networks, and cost under load. Then it says what to do.

` + inputHelp,
		Example: `  whichwire run                                  the built-in bank example
  whichwire run capture.har --traffic 500        your own traffic
  whichwire run reply.json                       one saved reply`,
		Version: machine.Version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(
		runCommand(),
		verifyCommand(),
		sizeCommand(),
		codecCommand(),
		fetchCommand(),
		loadCommand(),
		recordCommand(),
		serveCommand(),
		encodeCommand(),
		decodeCommand(),
		schemaCommand(),
		reportCommand(),
		compareCommand(),
		exportCommand(),
		doctorCommand(),
	)
	groupFlagsInHelp(root)
	return root
}
