package main

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/plan"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
)

var objectKinds = []string{results.Plain, results.Generated}

// endFlags choose the two ends of a request: a language each, or the user's own server.
type endFlags struct {
	server, objects string
	clients         []string
	url             string
	// frameworks are the further names that --server takes in this command.
	frameworks []string
}

func (f *endFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.server, "server", lang.Default, "the server's `LANG`")
	flags.StringSliceVar(&f.clients, "client", []string{lang.Default}, "the client's `LANG`, or several with their shares, as browser=60,swift=40")
	flags.StringVar(&f.objects, "objects", "", "the `KIND` of objects that the server's code holds: plain (default) or generated")
	flags.StringVar(&f.url, "target", "", "measure your own server at this `URL`; with no INPUT, GET it as it is")
	complete(cmd, "server", lang.Names(nil))
	complete(cmd, "client", lang.Names(nil))
	complete(cmd, "objects", objectKinds)
}

// stack checks the languages, which the user's own runners may add to.
func (f *endFlags) stack(adapters []runner.Adapter) (stack plan.Stack, err error) {
	stack.Service = server.Options{Language: f.server, Objects: f.objects}
	if err := cmp.Or(checkChoices("server", append(lang.Names(adapters), f.frameworks...), f.server), checkChoices("objects", objectKinds, cmp.Or(f.objects, results.Plain))); err != nil {
		return stack, err
	}
	stack.Clients, err = parseClients(f.clients, lang.Names(adapters))
	return stack, err
}

// parseClients reads LANG[=SHARE] entries. Shares need not add up to 100, and with none given they are equal.
func parseClients(entries, known []string) (clients []results.Client, err error) {
	var total float64
	for _, entry := range entries {
		name, text, hasShare := strings.Cut(entry, "=")
		client := results.Client{Name: strings.TrimSpace(name), Share: 1}
		if err := checkChoices("client", known, client.Name); err != nil {
			return nil, err
		}
		if hasShare {
			client.Share, err = strconv.ParseFloat(strings.Trim(text, " %"), 64)
		}
		switch {
		case err != nil || !(client.Share > 0) || math.IsInf(client.Share, 0):
			return nil, badinput.Errorf("--client %s: the share isn't a number above 0; write it as %s=60", entry, client.Name)
		case hasShare != strings.Contains(entries[0], "="):
			return nil, badinput.Errorf("--client: only some clients have a share; give one to each, as in browser=60,swift=40")
		case slices.ContainsFunc(clients, func(c results.Client) bool { return c.Name == client.Name }):
			return nil, badinput.Errorf("--client: %s is named twice; add its shares together", client.Name)
		}
		clients, total = append(clients, client), total+client.Share
	}
	if len(clients) == 0 {
		return nil, badinput.Errorf("--client: it is empty; choose from %s", strings.Join(known, ", "))
	}
	for i := range clients {
		clients[i].Share /= total
	}
	slices.SortStableFunc(clients, func(a, b results.Client) int { return cmp.Compare(b.Share, a.Share) })
	return clients, nil
}
