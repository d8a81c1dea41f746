package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
)

func decodeCommand() *cobra.Command {
	var flags messageFlags
	cmd := &cobra.Command{
		Use:   "decode INPUT... --format FORMAT",
		Short: "Read bytes from stdin and write them as JSON",
		Long:  "Reads one message from stdin, and writes it as JSON in INPUT's own spelling.\n\n" + inputHelp,
		Example: `  whichwire decode reply.json --format protobuf < reply.bin
  whichwire decode api.proto --message Order --format flatbuffers < order.bin`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if slices.Contains(inputs, "-") {
				return badinput.Errorf("-: decode reads the message from stdin; give INPUT as a file")
			}
			chosen, payload, err := flags.choose(cmd, inputs)
			if err != nil {
				return err
			}
			var unknown []string
			text, err := interruptible(cmd.Context(), func() ([]byte, error) {
				encoded, err := input.ReadAll("stdin", cmd.InOrStdin())
				if err != nil {
					return nil, err
				}
				display.Report("Decoding", 0, 0)
				json, _ := format.Named(format.JSON)
				var value schema.Value
				if chosen.DecodeNewer != nil {
					value, unknown, err = chosen.DecodeNewer(payload.Message, encoded)
				} else {
					value, err = chosen.Decode(payload.Message, encoded)
				}
				if err == nil {
					encoded, err = json.Encode(payload.Message, value)
				}
				if err != nil {
					return nil, badinput.Errorf("stdin: not a %s in %s: %s; check --format, --message and --records",
						payload.Message.Desc.Name(), chosen.Name, strings.TrimLeft(strings.TrimPrefix(err.Error(), "input:"), " "))
				}
				return encoded, nil
			})
			if display.Clear(); err != nil {
				return err
			}
			warnOfUnknown(cmd, unknown)
			_, err = cmd.OutOrStdout().Write(append(text, '\n'))
			return err
		},
	}
	flags.register(cmd)
	return cmd
}

func warnOfUnknown(cmd *cobra.Command, fields []string) {
	if len(fields) > 0 {
		message := "unknown fields were left out: " + inWords(fields) + "; the bytes are from a newer schema, or of another message"
		report.Warnings(cmd.ErrOrStderr(), []results.Warning{{Code: "unknown-fields", Message: message}})
	}
}
