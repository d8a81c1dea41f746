package main

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
	"whichwire/internal/plan"
	"whichwire/internal/report"
	"whichwire/internal/stage/engine/export"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

type exportFlags struct {
	inputFlags
	scenario              scenarioFlags
	formats, compressions []string
	target, out           string
	force                 bool
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export " + strings.Join(exportEngines(), "|") + " INPUT... --out DIR",
		Short: "Write a ready project for an outside load engine",
		Long: "Writes the workload's scenarios, once for each format, as a project that the engine runs as it is.\n" +
			"With no scenarios, or with --records, it writes the load that the flags describe.\n" +
			"Its requests hold your data, with the values that are named or shaped like secrets masked.\n\n" + inputHelp,
		Example: `  whichwire export gatling bank --out bank-gatling
  whichwire export k6 orders.json --operation list,save --rate 200 --out orders-k6`,
		RunE: f.export,
	}
	f.register(cmd)
	f.scenario.register(cmd)
	choiceList(cmd, &f.formats, "format", "only these formats", format.Names())
	choiceList(cmd, &f.compressions, "compression", "these compressions (default none)", compress.Names())
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", "http://127.0.0.1:8080", "the `URL` that the project tests unless it is given another")
	flags.StringVar(&f.out, "out", "", "`DIR` to write into (default: whichwire-ENGINE)")
	flags.BoolVar(&f.force, "force", false, "replace files that you have edited")
	flags.Lookup("scenario").Usage = "only the workload's scenarios of these `NAMES`; other flags replace their values"
	flags.Lookup("duration").Usage = "`TIME` that each case lasts (default " + export.DefaultDuration.String() + ")"
	flags.Lookup("max-p99").Usage = "fail the run if the p99 passes this `TIME`"
	flags.Lookup("max-failed").Usage = "fail the run if more than this `PERCENT` of requests fail"
	completeInput := cmd.ValidArgsFunction
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return exportEngines(), cobra.ShellCompDirectiveNoFileComp
		}
		return completeInput(cmd, args, typed)
	}
	return cmd
}

func exportEngines() (names []string) {
	for _, engine := range export.Engines {
		names = append(names, engine.Name)
	}
	return names
}

func (f *exportFlags) export(cmd *cobra.Command, args []string) error {
	if len(args) < 2 || !slices.Contains(exportEngines(), args[0]) {
		return badinput.Errorf("export: name an engine (%s) and then an INPUT, as in `whichwire export k6 bank`", strings.Join(exportEngines(), ", "))
	}
	engine := export.Engines[slices.Index(exportEngines(), args[0])]
	demand, err := f.scenario.demand(cmd)
	if err != nil {
		return err
	}
	codings, err := parseCodings(f.compressions)
	if err := cmp.Or(err, f.checkTarget(), checkChoices("format", format.Names(), f.formats...)); err != nil {
		return err
	}
	f.Mask = true // the project is meant to be committed
	w, err := f.load(cmd, args[1:])
	if err != nil {
		return err
	}
	if len(f.Records) > 0 {
		demand.Payloads = w.Payloads
	} else if len(demand.Scenarios) == 0 {
		for _, scenario := range w.Scenarios {
			demand.Scenarios = append(demand.Scenarios, scenario.Name)
		}
	}
	settings, err := f.settings(cmd, w, demand)
	if err != nil {
		return err
	}
	project, err := engine.Build(w, settings, plan.Filters{Formats: f.formats, Codings: codings}.Encodings(), f.target)
	if err != nil {
		return err
	}
	out := cmp.Or(f.out, "whichwire-"+engine.Name)
	if err := project.Write(out, f.force); err != nil {
		return err
	}
	display.Clear()
	report.Warnings(cmd.ErrOrStderr(), slices.Concat(w.Warnings, project.Warnings))
	cmd.PrintErrf("Wrote a %s project in %s; its README.md has the settings. Run it there with:\n  WHICHWIRE_TARGET=%s %s\n",
		engine.Name, report.Visible(out), report.Visible(f.target), engine.Command)
	return nil
}

// settings takes a --target for the user's own server, and the default one for `whichwire serve`.
func (f *exportFlags) settings(cmd *cobra.Command, w *workload.Workload, demand load.Demand) ([]load.Setting, error) {
	ownServer := ""
	if cmd.Flags().Changed("target") {
		ownServer = f.target
	}
	settings, skipped, err := plan.Export(w, demand, ownServer)
	display.Clear()
	for _, s := range skipped {
		cmd.PrintErrln(report.Visible(fmt.Sprintf("skipped: %s: %s; %s", strings.TrimPrefix(s.What, "load: "), s.Reason, s.Remedy)))
	}
	if err == nil && len(settings) == 0 {
		err = badinput.Errorf("--target: no endpoint is left to send to your server; see above, or leave the flag out to test `whichwire serve`")
	}
	return settings, err
}

// checkTarget keeps secrets out of files that are likely to be committed.
func (f *exportFlags) checkTarget() error {
	if _, err := target.Parse(f.target, nil); err != nil {
		return err
	}
	if parsed, _ := url.Parse(f.target); f.target == "" || parsed.User != nil || strings.ContainsAny(f.target, "?#") {
		return badinput.Errorf("--target: an export takes a plain URL, with no user, password or query; " +
			"give credentials in WHICHWIRE_HEADERS when you run it")
	}
	return nil
}
