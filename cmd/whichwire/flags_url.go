package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"whichwire/internal/input/api"
	"whichwire/internal/network/target"
	"whichwire/internal/sys/badinput"
)

// accessFlags are what the user's server needs from us, whether it is an INPUT or the --target.
type accessFlags struct {
	headers []string
	caCert  string
}

func (f *accessFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "send this `'NAME: VALUE'` to your server; repeat for more")
	cmd.Flags().StringVar(&f.caCert, "ca-cert", "", "trust the certificate in this PEM `FILE` for your server")
}

// server is nil where there is no URL.
func (f *accessFlags) server(place, url string) (*target.Target, error) {
	t, err := target.ParseAs(place, url, f.headers)
	if t == nil {
		return nil, err
	}
	return t, t.Trust(f.caCert)
}

// sample calls the URL among the inputs, if there is one, and returns the other inputs.
func (f *accessFlags) sample(ctx context.Context, inputs []string) (calls []api.Call, others []string, err error) {
	others = slices.DeleteFunc(slices.Clone(inputs), target.IsURL)
	if len(others) == len(inputs) {
		return nil, inputs, nil
	}
	if len(others) < len(inputs)-1 {
		return nil, nil, badinput.Errorf("INPUT: only one may be a URL; for several endpoints, call them through `whichwire record`")
	}
	t, err := f.server("INPUT", inputs[slices.IndexFunc(inputs, target.IsURL)])
	if err != nil {
		return nil, nil, err
	}
	display.Report("Calling "+t.Origin(), 0, 0)
	calls, err = t.Sample(ctx)
	return calls, others, err
}

// refuseUnusedAccess objects to --header and --ca-cert on a command line that names no server to call.
func refuseUnusedAccess(cmd *cobra.Command, inputs []string) error {
	remedy := "give its URL as INPUT"
	if flag := cmd.Flags().Lookup("target"); flag != nil && flag.DefValue == "" {
		if flag.Value.String() != "" {
			return nil
		}
		remedy = "add --target URL, or " + remedy
	}
	for _, name := range []string{"header", "ca-cert"} {
		if cmd.Flags().Changed(name) && !slices.ContainsFunc(inputs, target.IsURL) {
			return badinput.Errorf("--%s is for your own server; %s", name, remedy)
		}
	}
	return nil
}
