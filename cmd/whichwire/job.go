package main

import (
	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/plan"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// job is a measuring command's flags and inputs, checked and loaded before any time is spent measuring.
type job struct {
	// workload is nil for a target with no INPUT.
	workload *workload.Workload
	options  stage.Options
	filters  plan.Filters
	stack    plan.Stack
}

// prepare checks what needs no input first, since reading one can take long. ends is nil for a command
// that sends no request.
func (f *measureFlags) prepare(cmd *cobra.Command, inputs []string, ends *endFlags) (j job, err error) {
	if j.filters, err = f.filters(); err != nil {
		return j, err
	}
	j.options = stage.Options{Effort: f.effort(), Seed: f.Seed, Progress: display.Report}
	if ends == nil {
		ends = &endFlags{server: lang.Default, clients: []string{lang.Default}}
	}
	target, err := f.access.server("--target", ends.url)
	if err != nil {
		return j, err
	}
	if len(inputs) > 0 || target == nil {
		if j.workload, err = f.load(cmd, inputs); err != nil {
			return j, err
		}
		j.options.Payloads = j.workload.Payloads
	} else if f.Direction == results.Request {
		return j, badinput.Errorf("--direction request: with no INPUT there is nothing to send; name an input")
	}
	if j.options.Adapters, err = f.adapters(j.workload); err != nil {
		return j, err
	}
	if j.stack, err = ends.stack(j.options.Adapters); err != nil {
		return j, err
	}
	j.stack.Target = target
	return j, f.checkOut()
}

func (j job) plan(cmd *cobra.Command) *plan.Plan {
	return plan.New(cmd.Context(), j.workload, j.options, j.filters, j.stack)
}
