package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/input"
	"whichwire/internal/network/target"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/scratch"
	"whichwire/internal/verify"
	"whichwire/internal/workload"
)

type verifyFlags struct {
	measureFlags
	url, results string
}

func verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify INPUT [SCHEMA.proto]",
		Short: "Check your own server after a change",
		Long: `Asks your server as each kind of client would, with GETs only, and prints a line for each check. It exits 1 if one fails.

INPUT is the capture from before the change, with --target, or the URL of one endpoint. Add your .proto if the
server sends Protobuf or FlatBuffers by a schema of its own.`,
		Example: `  whichwire verify http://localhost:8080/orders
  whichwire verify capture.har --target http://localhost:8080 --results whichwire-out/results.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.url, "target", "", "the `URL` of the server to check")
	flags.StringVar(&f.results, "results", "", "hold the server to the advice in this results `FILE` of run")
	f.access.register(cmd)
	flags.StringArrayVar(&f.Endpoints, "endpoint", nil, "only the endpoints that match this `PATTERN`, as 'GET /orders/*'; repeat for more")
	flags.StringSliceVar(&f.Hosts, "host", nil, "only the capture's calls to the host of this `NAME`")
	flags.StringArrayVarP(&f.Imports, "import-path", "I", nil, "`DIR` to look for .proto imports in; repeat for more")
	flags.BoolVar(&f.json, "json", false, "print the checks as JSON")
	flags.StringVar(&f.out, "out", "", "`DIR` to save the checks in, as results.json")
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, inputs []string) error {
	job, err := f.job(cmd, inputs)
	if err != nil {
		return err
	}
	checks, err := job.Run(cmd.Context())
	if err != nil {
		return err
	}
	// The run's results are kept whole, since --out may name their folder.
	r := job.Advice
	if r == nil {
		r = f.collect(job.Before, results.Rows{})
	}
	r.Checks = checks
	if f.out != "" && !sameFile(f.results, filepath.Join(f.out, "results.json")) {
		err = keepEarlier(cmd, f.out)
	}
	if f.out != "" && err == nil {
		err = saveAs(f.out, "results.json", r, results.Write)
	}
	show := printChecks
	if f.json {
		show = results.Write
	}
	return errors.Join(err, show(cmd.OutOrStdout(), r), failedChecks(checks))
}

// job reads the inputs, and says how many requests will go before any does.
func (f *verifyFlags) job(cmd *cobra.Command, inputs []string) (job verify.Job, err error) {
	job.OnlyEndpoints = len(f.Endpoints) > 0
	if job.Target, err = f.server(inputs); err != nil {
		return job, err
	}
	if f.results != "" {
		if job.Advice, err = results.Read(f.results); err != nil {
			return job, err
		}
		if job.Advice.Recommendation == nil || job.Advice.Question == nil {
			return job, badinput.Errorf("--results %s: it holds no advice; give the results.json of `whichwire run`", f.results)
		}
	}
	if f.out != "" {
		if err := f.checkOut(); err != nil {
			return job, err
		}
	}
	announce := func(most int) {
		display.Clear()
		cmd.PrintErrf("Sending at most %s GET requests to %s, one at a time.\n", units.Count(most), job.Target.Origin())
	}
	job.Sampled = slices.ContainsFunc(inputs, target.IsURL)
	if job.Sampled {
		announce(job.MostRequestsWithURL())
	}
	f.KeepsCalls = true
	if job.Before, err = f.loadWithSchema(cmd, inputs, job.Advice); err != nil {
		return job, err
	}
	if most := job.MostRequests(); !job.Sampled && most > 0 {
		announce(most)
		for _, caveat := range job.Caveats() {
			cmd.PrintErrln(report.Visible(caveat))
		}
	}
	display.Clear()
	return job, nil
}

// loadWithSchema reads the inputs by the run's schema where a format was advised, since the server's field
// numbers come from it.
func (f *verifyFlags) loadWithSchema(cmd *cobra.Command, inputs []string, advice *results.Results) (*workload.Workload, error) {
	if advice == nil || advice.Recommendation.Advice != results.Migrate || slices.ContainsFunc(inputs, isProto) {
		return f.load(cmd, inputs)
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove()
	proto := filepath.Join(dir.Path, "schema.proto")
	if err := os.WriteFile(proto, []byte(advice.Workload.Proto), 0o600); err != nil {
		return nil, err
	}
	return f.load(cmd, append(inputs, proto))
}

func isProto(name string) bool { return input.Extension(name) == ".proto" }

func (f *verifyFlags) server(inputs []string) (*target.Target, error) {
	at := slices.IndexFunc(inputs, target.IsURL)
	switch {
	case at < 0 && f.url == "":
		return nil, badinput.Errorf("name the server to check with --target URL, or give its URL as INPUT")
	case at < 0:
		return f.access.server("--target", f.url)
	case f.url != "" || slices.ContainsFunc(inputs, func(name string) bool { return name != inputs[at] && !isProto(name) }):
		return nil, badinput.Errorf("INPUT: a URL is checked by itself; for a capture, name the server with --target")
	}
	t, err := f.access.server("INPUT", inputs[at])
	if err != nil {
		return nil, err
	}
	return t.Root(), nil
}

func printChecks(w io.Writer, r *results.Results) error {
	var text strings.Builder
	for i, check := range r.Checks {
		if i == 0 || check.Endpoint != r.Checks[i-1].Endpoint {
			fmt.Fprintf(&text, "\n%s\n", report.Visible(check.Endpoint))
		}
		mark := "FAIL"
		if check.Passed {
			mark = "ok"
		}
		fmt.Fprintf(&text, "  %-4s  %-11s  %s\n", mark, check.Name, report.Visible(check.Text))
	}
	if failedChecks(r.Checks) == nil {
		fmt.Fprintf(&text, "\nAll %s passed.\n", units.Plural(len(r.Checks), "check"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func failedChecks(checks []results.Check) error {
	failed := slices.DeleteFunc(slices.Clone(checks), func(check results.Check) bool { return check.Passed })
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %s failed", len(failed), units.Plural(len(checks), "check"))
}
