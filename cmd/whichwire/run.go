package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"whichwire/examples"
	"whichwire/internal/network/link"
	"whichwire/internal/plan"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/verdict"
)

type runFlags struct {
	measure   measureFlags
	languages languageFlag
	ends      endFlags
	network   fetchFlags
	pressure  loadFlags

	baseline      string
	question      results.Question
	marginPercent float64
}

var goals = []string{results.GoalWait, results.GoalCost}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "One recommendation, with its evidence",
		Long: "Says which one set-up to deploy: the format, the library at each end, the compression and the transport.\n" +
			"It measures that set-up and today's whole, on 4g and under load. With no INPUT it runs bank.\n\n" + inputHelp,
		Example: `  whichwire run capture.har --traffic 500
  whichwire run reply.json --baseline encoding/json+gzip:1 --network slow-4g
  whichwire run api.proto order.json --message Order --server js --client browser=60,swift=40`,
		RunE: f.run,
	}
	f.measure.register(cmd)
	f.languages.register(cmd)
	f.ends.register(cmd)
	f.network.register(cmd)
	f.pressure.register(cmd)
	flags, q := cmd.Flags(), &f.question
	flags.StringVar(&f.baseline, "baseline", "", "what you run today, as `LIBRARY[+COMPRESSION]` (default: standard JSON, compressed as recorded)")
	flags.Float64Var(&q.Traffic, "traffic", 0, "your `N` requests per second, so that cost can count")
	flags.StringVar(&q.Goal, "goal", "", "judge by one `GOAL` alone: wait or cost (default: both)")
	flags.Float64Var(&q.PriceCPU, "price-cpu", verdict.DefaultPriceCPU, "`DOLLARS` a core-hour")
	flags.Float64Var(&q.PriceEgress, "price-egress", verdict.DefaultPriceEgress, "`DOLLARS` a gigabyte sent; on datacenter, 0 unless given")
	flags.Float64Var(&f.marginPercent, "margin", 100*verdict.DefaultMargin, "the `PERCENT` by which a costlier step must win")
	flags.BoolVar(&f.measure.details, "details", false, "print the steps and every table, not only the answer")
	flags.Lookup("target").Usage = "start from what your own server at this `URL` does today"
	complete(cmd, "goal", goals)
	return cmd
}

func (f *runFlags) situation(cmd *cobra.Command) (s plan.Situation, err error) {
	q := f.question
	q.Margin = f.marginPercent / 100
	switch {
	case !(q.Traffic >= 0 && q.Traffic <= 1e12):
		return s, badinput.Errorf("--traffic %v: out of range; give your requests per second, such as 500", q.Traffic)
	case !(q.Margin > 0 && q.Margin < 1):
		return s, badinput.Errorf("--margin %v: out of range; give a percentage between 0 and 100, such as 10", f.marginPercent)
	case !(q.PriceCPU >= 0 && q.PriceCPU <= 1e6):
		return s, badinput.Errorf("--price-cpu %v: out of range; give the dollars that a core costs an hour, such as 0.04", q.PriceCPU)
	case !(q.PriceEgress >= 0 && q.PriceEgress <= 1e6):
		return s, badinput.Errorf("--price-egress %v: out of range; give the dollars that a gigabyte sent costs, such as 0.09", q.PriceEgress)
	}
	if err := checkChoices("goal", goals, cmp.Or(q.Goal, results.GoalWait)); err != nil {
		return s, err
	}
	if s.Baseline, err = plan.ParseBaseline(f.baseline); err != nil {
		return s, err
	}
	if s.Network, err = f.network.options(); err != nil {
		return s, err
	}
	if s.Network.Networks[0] == link.Datacenter && !cmd.Flags().Changed("price-egress") {
		q.PriceEgress = 0
	}
	s.Question = q
	s.Tell = func(line string) {
		display.Clear()
		cmd.PrintErrln(report.Visible(line))
	}
	s.Pressure, err = f.pressure.options(cmd)
	return s, err
}

func (f *runFlags) run(cmd *cobra.Command, inputs []string) error {
	situation, err := f.situation(cmd)
	if err != nil {
		return err
	}
	if len(inputs) == 0 && f.ends.url != "" {
		return badinput.Errorf("--target: run needs a sample of its reply as INPUT; give the URL itself as INPUT, or a saved reply")
	} else if len(inputs) == 0 {
		inputs = []string{examples.Default}
	}
	j, err := f.measure.prepare(cmd, inputs, &f.ends)
	if err != nil {
		return err
	}
	if len(f.measure.Records) == 0 {
		j.options.Payloads = j.workload.Payloads[:1]
	}
	if situation.Languages, err = f.languages.resolve(j.options.Adapters); err != nil {
		return err
	}
	f.pressure.applyTo(&j, &situation.Pressure, len(f.measure.Records) > 0)
	p := j.plan(cmd)
	answer, err := p.Run(situation)
	r := f.measure.collect(j.workload, p.Rows)
	r.Question, r.Recommendation, r.Verdict, r.Endpoints = answer.Question, answer.Recommendation, answer.Verdict, answer.Endpoints
	return cmp.Or(f.measure.finish(cmd, r, err), p.BrokenThreshold(situation.Pressure))
}
