// Package size is the stage that counts bytes, with the reference encoders.
package size

import (
	"bytes"
	"cmp"
	"context"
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
// payload, and in the first format for the others. JSON that was sent with other white space or escapes is
// also measured as it was sent.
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
			rank, isFirstFormat := i/len(formats), i%len(formats) == 0
			parts[i], err = sizeOf(ctx, o.Payloads[rank], formats[i%len(formats)], detailOf(rank, len(o.Payloads), isFirstFormat), compressors)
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

func lengthOf(messages [][]byte) (total int) {
	for _, message := range messages {
		total += len(message)
	}
	return total
}

func meanOf(total int, messages [][]byte) int { return (total + len(messages)/2) / len(messages) }

func sizeOf(ctx context.Context, payload workload.Payload, f format.Format, fields detail, compressors []compress.Compressor) (rows results.Rows, err error) {
	if ctx.Err() != nil {
		return rows, ctx.Err()
	}
	messages, err := f.EncodeAll(payload.Message, payload.Values)
	if err != nil {
		rows.Failed = []results.Failed{{What: f.Name + " size, payload " + payload.Name, Reason: stage.WithoutValues(err)}}
		return rows, nil
	}
	row := results.Size{Payload: payload.Name, Format: f.Name}
	if rows.Sizes, err = sizesOf(ctx, row, messages, compressors); err != nil {
		return rows, err
	}
	if fields.listed > 0 {
		rows.FieldSizes = fieldSizes(payload, f, messages, fields)
	}
	// A sample can overstate a field that is nearly all of the reply.
	if at := slices.IndexFunc(rows.Sizes, func(s results.Size) bool { return s.Compression == "gzip" }); at >= 0 && len(rows.FieldSizes) > 0 {
		rows.FieldSizes[0].CompressedBytes = min(rows.FieldSizes[0].CompressedBytes, rows.Sizes[at].Bytes)
	}
	if sent := payload.SentTexts(); f.Name == format.JSON && len(sent) > 0 && !slices.EqualFunc(sent, messages, bytes.Equal) {
		row.AsSent = true
		asSent, err := sizesOf(ctx, row, sent, compressors)
		rows.Sizes = append(rows.Sizes, asSent...)
		return rows, err
	}
	return rows, nil
}

// sizesOf fills in the row once for each compressor.
func sizesOf(ctx context.Context, row results.Size, messages [][]byte, compressors []compress.Compressor) (rows []results.Size, err error) {
	for _, c := range compressors {
		total := lengthOf(messages)
		if c.Name != compress.None {
			if total, err = compressedSize(ctx, c, messages); err != nil {
				return rows, err
			}
		}
		row.Compression, row.Level, row.Compressor = c.Name, c.Level, c.Library
		row.Bytes = meanOf(total, messages)
		rows = append(rows, row)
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
