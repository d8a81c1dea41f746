package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"whichwire/examples"
	"whichwire/internal/plan"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/verdict"
)

func runCommand() *cobra.Command {
	var flags measureFlags
	var languages languageFlag
	var ends endFlags
	var network fetchFlags
	var pressure loadFlags
	var o plan.Options
	var marginPercent float64
	cmd := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "Every stage, the verdict and the report",
		Long: "Measures sizes, codecs, fetches and load, and says what to do. It times the first payload, on 4g, with\n" +
			"your baseline and the fastest library of each format; flags widen that. With no INPUT it runs bank.\n\n" + inputHelp,
		Example: `  whichwire run reply.json --quick
  whichwire run reply.json --baseline encoding/json+gzip --network slow-4g --traffic 500
  whichwire run api.proto order.json --message Order --client js`,
		RunE: func(cmd *cobra.Command, inputs []string) (err error) {
			if !(o.Traffic >= 0 && o.Traffic <= 1e12) {
				return badinput.Errorf("--traffic %v: out of range; give your requests per second, such as 500", o.Traffic)
			}
			if o.Margin = marginPercent / 100; !(o.Margin > 0 && o.Margin < 1) {
				return badinput.Errorf("--margin %v: out of range; give a percentage between 0 and 100, such as 10", marginPercent)
			}
			if len(inputs) == 0 && ends.url != "" {
				return badinput.Errorf("--target: run needs a sample of its reply as INPUT; save one, or use fetch or load, which need none")
			} else if len(inputs) == 0 {
				inputs = []string{examples.Default}
			}
			if o.Fetch, err = network.options(); err != nil {
				return err
			}
			if o.Load, err = pressure.options(cmd); err != nil {
				return err
			}
			w, common, to, err := ends.prepare(cmd, &flags, inputs)
			if err != nil {
				return err
			}
			if len(flags.Records) == 0 {
				common.Payloads = w.Payloads[:1]
			}
			o.Options, o.Load.Options, o.Server, o.Client, o.Target = common, common, ends.server, ends.client, to
			if o.Languages, err = languages.resolve(o.Adapters, o.Server, o.Client); err != nil {
				return err
			}
			if _, err := load.Settings(w, o.Load); err != nil { // a wrong scenario shouldn't wait for the last stage
				return err
			}
			rows, question, err := plan.Run(cmd.Context(), w, o)
			r := flags.collect(w, rows)
			if r.Question = question; question != nil && err == nil {
				r.Verdict = verdict.Decide(r)
			}
			return cmp.Or(flags.finish(cmd, r, err), load.BrokenThreshold(w, o.Load, rows))
		},
	}
	flags.register(cmd)
	languages.register(cmd)
	ends.register(cmd)
	ends.registerTarget(cmd)
	network.register(cmd)
	pressure.register(cmd)
	cmd.Flags().StringVar(&o.Baseline, "baseline", "", "what you run today, as `LIBRARY[+COMPRESSION]` (default: standard JSON, uncompressed)")
	cmd.Flags().Float64Var(&o.Traffic, "traffic", 0, "your `N` requests per second, to count the cores and gigabytes saved")
	cmd.Flags().Float64Var(&marginPercent, "margin", 100*verdict.DefaultMargin, "the `PERCENT` by which a costlier step must win")
	return cmd
}
