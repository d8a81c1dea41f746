package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/network/record"
	"whichwire/internal/network/target"
	"whichwire/internal/report"
	"whichwire/internal/results/machine"
	"whichwire/internal/sys/badinput"
)

type recordFlags struct{ target, caCert, listen, out string }

func recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record --target URL",
		Short: "Record your app's calls as a capture",
		Long: "Passes every request on to your server, and writes the calls as a HAR, until Ctrl-C. Point an app or a\n" +
			"test suite at it. The file holds URLs, JSON bodies and sizes, and no cookie or credential header.\n" +
			"Values that are named or shaped like secrets are masked. An earlier file is kept as FILE.old1.",
		Example: `  whichwire record --target http://localhost:3000 --out shop.har
  whichwire record --target https://api.example.com --listen 127.0.0.1:9000`,
		Args: cobra.NoArgs,
		RunE: f.record,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", "", "the `URL` of your server")
	flags.StringVar(&f.caCert, "ca-cert", "", "trust the certificate in this PEM `FILE` for the target")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8888", "`HOST:PORT` to point the app at; port 0 picks a free one")
	flags.StringVar(&f.out, "out", "capture.har", "the `FILE` to write")
	_ = cmd.MarkFlagRequired("target") // it was added just above
	return cmd
}

func (f *recordFlags) record(cmd *cobra.Command, _ []string) error {
	to, err := target.Parse(f.target, nil)
	if err != nil {
		return err
	}
	if to == nil || len(to.Header) > 0 || strings.Contains(f.target, "?") {
		return badinput.Errorf("--target: record takes a plain URL, with no user, password or query; let the app send its own credentials")
	}
	if err := to.Trust(f.caCert); err != nil {
		return err
	}
	listener, err := f.bind(to)
	if err != nil {
		return err
	}
	defer listener.Close()
	file, err := record.Create(f.out, machine.Version())
	if err != nil {
		return badinput.Errorf("--out: %v", err)
	}
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Recording at http://%s\nPoint your app there in place of %s. Press Ctrl-C to stop.\n", listener.Addr(), to)
	recorder := record.Recorder{Target: to, File: file, Warn: complain}
	served := recorder.Serve(cmd.Context(), listener)
	closed := file.Close()
	out := report.Visible(f.out)
	if file.Entries == 0 {
		cmd.PrintErrf("No call came, so nothing was recorded in %s.\n", out)
		return errors.Join(served, closed)
	}
	cmd.PrintErrf("Wrote %s. Calls: %d. Measure them with `whichwire run %[1]s`.\n", out, file.Entries)
	if file.Earlier != "" {
		cmd.PrintErrf("The earlier file is kept as %s.\n", report.Visible(file.Earlier))
	}
	return errors.Join(served, closed)
}

// bind listens on loopback unless a host is named.
func (f *recordFlags) bind(to *target.Target) (net.Listener, error) {
	host, port, err := net.SplitHostPort(f.listen)
	if err != nil {
		return nil, badinput.Errorf("--listen %s: not HOST:PORT; write it as 127.0.0.1:8888", f.listen)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, badinput.Errorf("--listen: %v; choose another address", err)
	}
	own := listener.Addr().(*net.TCPAddr)
	upstream, err := net.ResolveTCPAddr("tcp", to.Address())
	if err == nil && upstream.Port == own.Port && (upstream.IP.Equal(own.IP) || own.IP.IsUnspecified() && upstream.IP.IsLoopback()) {
		return nil, errors.Join(badinput.Errorf("--listen %s: that is the target's own address, so calls would go round in a circle; choose another port", f.listen), listener.Close())
	}
	return listener, nil
}
