package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/examples"
	"whichwire/internal/advice"
	"whichwire/internal/lang"
	"whichwire/internal/network/link"
	"whichwire/internal/plan"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/badinput"
)

type runFlags struct {
	measure   measureFlags
	languages languageFlag
	ends      endFlags
	network   fetchFlags
	pressure  loadFlags

	baseline, proxy string
	terms           advice.Terms
	marginPercent   float64
}

var goals = []string{results.GoalWait, results.GoalCost}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "One recommendation, with its evidence",
		Long: "Starts from what you run today, and says what to change: a setting, a library, the format, or nothing.\n" +
			"It measures today and the advice whole, on 4g and under load. With no INPUT it runs bank.\n\n" + inputHelp,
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
	flags, q := cmd.Flags(), &f.terms
	flags.StringVar(&f.baseline, "baseline", "", "what you run today, as `LIBRARY[+COMPRESSION]` (default: standard JSON, compressed as recorded)")
	flags.Float64Var(&q.Traffic, "traffic", advice.DefaultTraffic, "your `N` requests per second")
	flags.StringVar(&f.proxy, "proxy", "", "the `PROXY` in front of your server: "+strings.Join(hopNames(stack.Proxy), ", ")+" or none (default: what the replies show)")
	flags.StringVar(&q.Goal, "goal", "", "judge by one `GOAL` alone: wait or cost (default: both)")
	flags.Float64Var(&q.PriceCPU, "price-cpu", advice.DefaultPriceCPU, "`DOLLARS` a core-hour")
	flags.Float64Var(&q.PriceEgress, "price-egress", advice.DefaultPriceEgress, "`DOLLARS` a gigabyte sent; on datacenter, 0 unless given")
	flags.Float64Var(&f.marginPercent, "margin", 100*advice.DefaultMargin, "the `PERCENT` by which a costlier step must win")
	flags.BoolVar(&f.measure.details, "details", false, "print the steps and every table, not only the answer")
	flags.Lookup("target").Usage = "start from what your own server at this `URL` does today"
	flags.Lookup("server").Usage = "your server's language or `FRAMEWORK`, such as js, django or other (default: what the replies show, else go)"
	flags.Lookup("client").Usage += " (default: what the capture shows, else go)"
	flags.Lookup("lang").Usage = "also time every codec of the languages in this `LIST`, or of all"
	flags.Lookup("server").DefValue, flags.Lookup("client").DefValue = "", "[]"
	complete(cmd, "goal", goals)
	complete(cmd, "proxy", append(hopNames(stack.Proxy), "none"))
	return cmd
}

func (f *runFlags) situation(cmd *cobra.Command) (s plan.Situation, err error) {
	q := f.terms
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
	s.Terms = q
	changed := cmd.Flags().Changed
	s.ClientsGiven, s.TrafficGiven, s.NetworkGiven = changed("client"), changed("traffic"), changed("network")
	if err := f.chooseHops(&s, changed("server")); err != nil {
		return s, err
	}
	s.Tell = func(line string) {
		display.Clear()
		cmd.PrintErrln(report.Visible(line))
	}
	s.Pressure, err = f.pressure.options(cmd)
	return s, err
}

func hopNames(role stack.Role) (names []string) {
	for _, hop := range stack.Hops {
		if hop.Role == role {
			names = append(names, hop.Name)
		}
	}
	return names
}

// chooseHops reads --server and --proxy. A server that is no hop's name is a language of the user's own runner.
func (f *runFlags) chooseHops(s *plan.Situation, serverGiven bool) error {
	if err := checkChoices("proxy", append(hopNames(stack.Proxy), "none"), cmp.Or(f.proxy, "none")); err != nil {
		return err
	}
	s.Proxy, s.NoProxy = stack.Find(stack.Proxy, f.proxy), f.proxy == "none"
	if !serverGiven {
		return nil
	}
	if s.Server = stack.Find(stack.Server, f.ends.server); s.Server != nil {
		f.ends.server = cmp.Or(s.Server.Language, lang.Default)
		return nil
	}
	own := *stack.Find(stack.Server, "other")
	own.Name, own.Language, own.OwnCodec = f.ends.server, f.ends.server, true
	s.Server, f.ends.frameworks = &own, hopNames(stack.Server)
	return nil
}

// verifyLine is the command that checks the advice on the user's own server.
func (f *runFlags) verifyLine(inputs []string) string {
	source := []string{"URL"}
	if at := slices.IndexFunc(inputs, isCapture); at >= 0 {
		source = []string{inputs[at], "--target", "URL"}
	}
	return commandLine(slices.Concat([]string{"verify"}, source, []string{"--results", filepath.Join(f.measure.out, "results.json")}))
}

func isCapture(input string) bool {
	return slices.Contains([]string{".har", ".zip"}, strings.ToLower(filepath.Ext(strings.TrimSuffix(input, ".gz"))))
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
	answer.Fill(r, j.workload, f.verifyLine(inputs))
	return cmp.Or(f.measure.finish(cmd, r, err), p.BrokenThreshold(situation.Pressure))
}
