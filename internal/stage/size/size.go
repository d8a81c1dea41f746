// Package size is the stage that counts bytes, with the reference encoders.
package size

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

// Run gives each payload's bytes per format and compression, and per field: in every format for the first
// payload, and in the first format for the others.
func Run(ctx context.Context, o stage.Options, formats []format.Format, codings []results.Coding) (results.Rows, error) {
	var compressors []compress.Compressor
	for _, coding := range codings {
		compressors = append(compressors, stage.Compressor(coding))
	}
	parts := make([]results.Rows, len(o.Payloads)*len(formats))
	var group errgroup.Group
	// Each job holds an encoded payload and some 60 MB of compressors, so more would pass the memory target.
	group.SetLimit(2)
	var done atomic.Int64
	o.Progress.Step("Measuring sizes", 0, len(parts))
	for i := range parts {
		group.Go(func() (err error) {
			defer crash.Catch(&err)
			parts[i], err = sizeOf(ctx, o.Payloads[i/len(formats)], formats[i%len(formats)], i < len(formats) || i%len(formats) == 0, compressors)
			o.Progress.Step("Measuring sizes", int(done.Add(1)), len(parts))
			return err
		})
	}
	err := group.Wait()
	var rows results.Rows
	for _, part := range parts {
		rows.Add(part)
	}
	return rows, err
}

// Plain is a payload's mean bytes in one format, uncompressed.
func Plain(payload workload.Payload, f format.Format) (int, error) {
	messages, err := f.EncodeAll(payload.Message, payload.Values)
	if err != nil {
		return 0, err
	}
	return meanOf(lengthOf(messages), messages), nil
}

func lengthOf(messages [][]byte) (total int) {
	for _, message := range messages {
		total += len(message)
	}
	return total
}

func meanOf(total int, messages [][]byte) int { return (total + len(messages)/2) / len(messages) }

func sizeOf(ctx context.Context, payload workload.Payload, f format.Format, byField bool, compressors []compress.Compressor) (rows results.Rows, err error) {
	if ctx.Err() != nil {
		return rows, ctx.Err()
	}
	messages, err := f.EncodeAll(payload.Message, payload.Values)
	if err != nil {
		rows.Failed = []results.Failed{{What: f.Name + " size, payload " + payload.Name, Reason: stage.WithoutValues(err)}}
		return rows, nil
	}
	raw := lengthOf(messages)
	for _, c := range compressors {
		total := raw
		if c.Name != compress.None {
			if total, err = compressedSize(ctx, c, messages); err != nil {
				return rows, err
			}
		}
		rows.Sizes = append(rows.Sizes, results.Size{Payload: payload.Name, Format: f.Name, Compression: c.Name, Level: c.Level, Compressor: c.Library, Bytes: meanOf(total, messages)})
	}
	if byField {
		weights, other := weighFields(payload, f), meanOf(raw, messages)
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			rows.FieldSizes = append(rows.FieldSizes, results.FieldSize{Payload: payload.Name, Format: f.Name, Field: name, Bytes: weights[name] / len(messages)})
			other -= weights[name] / len(messages)
		}
		rows.FieldSizes = append(rows.FieldSizes, results.FieldSize{Payload: payload.Name, Format: f.Name, Field: results.OtherFields, Bytes: other})
	}
	return rows, nil
}

func compressedSize(ctx context.Context, c compress.Compressor, messages [][]byte) (total int, err error) {
	if len(messages[0]) > 1<<20 {
		c = c.With(c.Level, c.Library) // the shared one would keep a large window for each core
	}
	var buffer []byte
	for _, message := range messages {
		if buffer, err = c.Compress(buffer[:0], message); err != nil || ctx.Err() != nil {
			return 0, cmp.Or(err, ctx.Err())
		}
		total += len(buffer)
	}
	return total, nil
}
