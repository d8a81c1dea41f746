package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups orders a long list of flags by what most people need.
var flagGroups = []struct{ heading, names string }{
	{"Your situation", "server proxy client baseline traffic network goal target"},
	{"Output", "details out json"},
	{"How long to measure, and what", "quick thorough format compression library lang objects cpu-slowdown no-tls adapter seed"},
	{"What a gain is worth", "margin price-cpu price-egress"},
	{"Which part of the input", "endpoint host route as direction records list unwrap message import-path peek"},
	{"Reading a text or CSV file", "encoding separator decimal header-line"},
	{"Reaching your own server", "header ca-cert"},
	{"Load tests", "scenario operation users rate duration rounds pause connections timeout transport capacity max-p99 max-failed no-floor store router"},
}

// groupFlagsInHelp gives the commands under root their flags under headings.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("grouped", groupedUsages)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "Flags:\n{{.LocalFlags.FlagUsages", "{{grouped .LocalFlags", 1))
}

func groupedUsages(flags *pflag.FlagSet) string {
	// A list of this length is read at a glance.
	const short = 16
	var left []string
	flags.VisitAll(func(flag *pflag.Flag) { left = append(left, flag.Name) })
	if len(left) <= short {
		return "Flags:\n" + flags.FlagUsages()
	}
	var text strings.Builder
	write := func(heading string, names []string) {
		group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		group.SortFlags = false
		for _, name := range names {
			if at := slices.Index(left, name); at >= 0 {
				group.AddFlag(flags.Lookup(name))
				left = slices.Delete(left, at, at+1)
			}
		}
		if group.HasAvailableFlags() {
			text.WriteString(heading + ":\n" + group.FlagUsages() + "\n")
		}
	}
	for _, group := range flagGroups {
		write(group.heading, strings.Fields(group.names))
	}
	write("Other flags", slices.Clone(left))
	return text.String()
}
