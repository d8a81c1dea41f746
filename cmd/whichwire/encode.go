package main

import (
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"whichwire/internal/format"
	"whichwire/internal/report"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// messageFlags choose one payload in one format, for encode and decode.
type messageFlags struct {
	inputFlags
	format string
}

func (f *messageFlags) register(cmd *cobra.Command) {
	f.inputFlags.register(cmd)
	cmd.Flags().StringVar(&f.format, "format", "", "the `FORMAT`: "+strings.Join(format.Names(), ", "))
	complete(cmd, "format", format.Names())
	_ = cmd.MarkFlagRequired("format") // it was added just above
}

// choose returns the payload that --records names, or else the workload's first.
func (f *messageFlags) choose(cmd *cobra.Command, inputs []string) (format.Format, workload.Payload, error) {
	chosen, _ := format.Named(f.format)
	if err := checkChoices("format", format.Names(), f.format); err != nil {
		return chosen, workload.Payload{}, err
	}
	if len(f.Records) > 1 {
		return chosen, workload.Payload{}, badinput.Errorf("--records: %s works on one payload; name only one", cmd.Name())
	}
	w, err := f.load(cmd, inputs)
	if err != nil {
		return chosen, workload.Payload{}, err
	}
	display.Clear()
	report.Warnings(cmd.ErrOrStderr(), w.Warnings)
	payload, err := w.OnePayload()
	return chosen, payload, err
}

func encodeCommand() *cobra.Command {
	var flags messageFlags
	cmd := &cobra.Command{
		Use:   "encode INPUT... --format FORMAT",
		Short: "Write a payload's bytes to stdout",
		Long:  "Writes the payload in one format. With --records single, it writes the first record.\n\n" + inputHelp,
		Example: `  whichwire encode reply.json --format protobuf > reply.bin
  whichwire encode api.proto --message Order --format json`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			chosen, payload, err := flags.choose(cmd, inputs)
			if err != nil {
				return err
			}
			display.Report("Encoding", 0, 0)
			encoded, err := interruptible(cmd.Context(), func() ([]byte, error) { return chosen.Encode(payload.Message, payload.Values[0]) })
			if display.Clear(); err != nil {
				return err
			}
			if term.IsTerminal(int(os.Stdout.Fd())) {
				if !utf8.Valid(encoded) || report.Visible(string(encoded)) != string(encoded) {
					return badinput.Errorf("stdout: these bytes would garble a terminal; redirect them to a file or a pipe")
				}
				encoded = append(encoded, '\n')
			}
			_, err = cmd.OutOrStdout().Write(encoded)
			return err
		},
	}
	flags.register(cmd)
	return cmd
}
