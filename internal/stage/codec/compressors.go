package codec

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// Compressors times compressing each payload in each format, and undoing it, in this process.
func Compressors(ctx context.Context, o stage.Options, formats []format.Format, codings []results.Coding) (results.Rows, error) {
	var rows results.Rows
	for _, payload := range o.Payloads {
		step := "Timing compression on " + payload.InWords()
		o.Progress.Start(step)
		cases, err := compressorCases(ctx, payload, formats, codings)
		if err != nil {
			return rows, err
		}
		effort, started := o.Effort.OrDefault(), time.Now()
		slice := effort.Batch / 7
		// A large payload overruns its slices, and then gets fewer rounds.
		limit := 4 * slice * time.Duration(effort.Launches*len(cases))
		for round := 0; round < effort.Launches && (round == 0 || time.Since(started) < limit); round++ {
			for i := 0; i < len(cases) && ctx.Err() == nil; i++ {
				o.Progress.Step(step, round*len(cases)+i, effort.Launches*len(cases))
				cases[i].sample(slice)
			}
		}
		for _, c := range cases {
			if len(c.packing) > 0 {
				rows.Compressors = append(rows.Compressors, results.Compressor{
					Payload: payload.Name, Format: c.format, Compression: c.Name, Level: c.Level, Compressor: c.Library,
					CompressNS: stats.Summarize(c.packing).Median, DecompressNS: stats.Summarize(c.unpacking).Median,
				})
			}
		}
	}
	return rows, ctx.Err()
}

type compressorCase struct {
	compress.Compressor
	format             string
	plain, packed      [][]byte
	buffer             []byte
	packing, unpacking []float64
}

// mostCompressed bounds how many of a payload's single records are timed. They are spread over it evenly.
const mostCompressed = 200

// compressorCases checks each round trip, which also warms the pools and sizes the buffer.
func compressorCases(ctx context.Context, payload workload.Payload, formats []format.Format, codings []results.Coding) (cases []*compressorCase, err error) {
	values := payload.Values
	if len(values) > mostCompressed {
		values = nil
		for i := range mostCompressed {
			values = append(values, payload.Values[i*len(payload.Values)/mostCompressed])
		}
	}
	for _, f := range formats {
		plain, err := f.EncodeAll(payload.Message, values)
		if err != nil {
			continue // the size stage reports it
		}
		for _, coding := range codings {
			c := &compressorCase{Compressor: stage.Compressor(coding), format: f.Name, plain: plain}
			for _, message := range plain {
				packed, err := c.Compress(nil, message)
				if err == nil {
					c.buffer, err = c.Decompress(c.buffer[:0], packed, 0)
				}
				if err != nil || !bytes.Equal(c.buffer, message) {
					return nil, fmt.Errorf("%s didn't give back the %s payload: %v", c.Name, f.Name, err)
				}
				c.packed = append(c.packed, packed)
			}
			if cases = append(cases, c); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return cases, nil
}

func (c *compressorCase) sample(slice time.Duration) {
	c.packing = append(c.packing, meanTime(slice, c.plain, func(m []byte) { c.buffer, _ = c.Compress(c.buffer[:0], m) }))
	c.unpacking = append(c.unpacking, meanTime(slice, c.packed, func(m []byte) { c.buffer, _ = c.Decompress(c.buffer[:0], m, 0) }))
}

// meanTime makes whole passes over the messages, doubling them so that the clock is seldom read.
func meanTime(atLeast time.Duration, messages [][]byte, work func([]byte)) float64 {
	started, done := time.Now(), 0
	for passes := 1; ; passes = done {
		for range passes {
			for _, message := range messages {
				work(message)
			}
		}
		done += passes
		if spent := time.Since(started); spent >= atLeast {
			return float64(spent) / float64(done*len(messages))
		}
	}
}
