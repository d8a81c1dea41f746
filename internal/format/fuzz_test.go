package format_test

import (
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/conformance"
)

// FuzzDecoders checks that no bytes crash a decoder, and that what one accepts it can encode and read again.
func FuzzDecoders(f *testing.F) {
	var messages []*schema.Message
	for _, c := range append(conformance.Cases, conformance.Groups) {
		payload := c.Load(f).Payloads[0]
		for i, codec := range format.All {
			if encoded, err := codec.Encode(payload.Message, payload.Values[0]); err != nil {
				f.Fatal(err)
			} else if len(encoded) < 3000 {
				f.Add(uint8(i), uint8(len(messages)), encoded)
			}
		}
		messages = append(messages, payload.Message)
	}
	f.Fuzz(func(t *testing.T, whichFormat, whichMessage uint8, data []byte) {
		codec, m := format.All[int(whichFormat)%len(format.All)], messages[int(whichMessage)%len(messages)]
		first, err := codec.Decode(m, data)
		if err != nil {
			return
		}
		encoded, err := codec.Encode(m, first)
		if err != nil {
			t.Fatalf("%s: %v", codec.Name, err)
		}
		second, err := codec.Decode(m, encoded)
		if err == nil {
			err = schema.Diff(m, first, second)
		}
		if err != nil {
			t.Fatalf("%s: %v", codec.Name, err)
		}
	})
}
