package main

import (
	"github.com/spf13/cobra"

	"whichwire/internal/lang"
	"whichwire/internal/network/target"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// endFlags choose the two ends of a request: a language each, or the user's own server.
type endFlags struct {
	server, client string
	url, caCert    string
	headers        []string
}

func (f *endFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.server, "server", lang.Default, "the server's `LANG`")
	cmd.Flags().StringVar(&f.client, "client", lang.Default, "the client's `LANG`")
	complete(cmd, "server", lang.Names(nil))
	complete(cmd, "client", lang.Names(nil))
}

// registerTarget adds --target, --header and --ca-cert, after register.
func (f *endFlags) registerTarget(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.url, "target", "", "measure your own server at this `URL`; with no INPUT, GET it as it is")
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "send this `'NAME: VALUE'` to the target; repeat for more")
	cmd.Flags().StringVar(&f.caCert, "ca-cert", "", "trust the certificate in this PEM `FILE` for the target")
	cmd.MarkFlagsMutuallyExclusive("server", "target")
}

// prepare is measureFlags.prepare with the ends checked too. The target is nil where there is none,
// and the workload is nil for a target with no INPUT.
func (f *endFlags) prepare(cmd *cobra.Command, flags *measureFlags, inputs []string) (w *workload.Workload, o stage.Options, t *target.Target, err error) {
	if t, err = target.Parse(f.url, f.headers); err != nil {
		return nil, o, nil, err
	}
	if t == nil && f.caCert != "" {
		return nil, o, nil, badinput.Errorf("--ca-cert is for your own server; add --target URL")
	}
	if err := t.Trust(f.caCert); err != nil {
		return nil, o, nil, err
	}
	if len(inputs) > 0 || t == nil {
		w, o, err = flags.prepare(cmd, inputs)
	} else if o, err = flags.options(nil); err == nil {
		err = flags.checkOut()
	}
	if err == nil {
		err = checkChoices("server", lang.Names(o.Adapters), f.server)
	}
	if err == nil {
		err = checkChoices("client", lang.Names(o.Adapters), f.client)
	}
	return w, o, t, err
}
