// Package size is the stage that counts bytes, with the reference encoders.
package size

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/sys/crash"
	"whichwire/internal/workload"
)

// Run gives each payload's bytes per format and compression, and the first payload's bytes per field.
func Run(ctx context.Context, o stage.Options) (results.Rows, error) {
	formats := slices.DeleteFunc(slices.Clone(format.All), func(f format.Format) bool { return !o.Formats.Allows(f.Name) })
	parts := make([]results.Rows, len(o.Payloads)*len(formats))
	var group errgroup.Group
	// Each encoder holds a copy of the payload, so more at once would cost more memory than it saves time.
	group.SetLimit(min(runtime.GOMAXPROCS(0), 3))
	var done atomic.Int64
	o.Progress.Step("Measuring sizes", 0, len(parts))
	for i := range parts {
		group.Go(func() (err error) {
			defer crash.Catch(&err)
			parts[i], err = sizeOf(ctx, o.Payloads[i/len(formats)], formats[i%len(formats)], i < len(formats), o)
			o.Progress.Step("Measuring sizes", int(done.Add(1)), len(parts))
			return err
		})
	}
	err := group.Wait()
	var rows results.Rows
	for _, part := range parts {
		rows.Add(part)
	}
	rows.FieldSizes = heaviestFields(rows.FieldSizes)
	return rows, err
}

func sizeOf(ctx context.Context, payload workload.Payload, f format.Format, byField bool, o stage.Options) (rows results.Rows, err error) {
	if ctx.Err() != nil {
		return rows, ctx.Err()
	}
	messages, err := f.EncodeAll(payload.Message, payload.Values)
	if err != nil {
		rows.Failed = []results.Failed{{What: f.Name + " size, payload " + payload.Name, Reason: stage.WithoutValues(err)}}
		return rows, nil
	}
	mean := func(total int) int { return (total + len(messages)/2) / len(messages) }
	var buffer []byte
	raw := 0
	for _, c := range compress.All {
		if !o.Compressions.Allows(c.Name) && c.Name != compress.None {
			continue
		}
		total := 0
		for _, message := range messages {
			if buffer, err = c.Compress(buffer[:0], message); err != nil || ctx.Err() != nil {
				return rows, cmp.Or(err, ctx.Err())
			}
			total += len(buffer)
		}
		if c.Name == compress.None {
			raw = mean(total)
		}
		if o.Compressions.Allows(c.Name) {
			rows.Sizes = append(rows.Sizes, results.Size{Payload: payload.Name, Format: f.Name, Compression: c.Name, Level: c.Level, Bytes: mean(total)})
		}
	}
	if byField {
		weights := weighFields(payload, f)
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			rows.FieldSizes = append(rows.FieldSizes, results.FieldSize{Payload: payload.Name, Format: f.Name, Field: name, Bytes: weights[name] / len(messages)})
			raw -= weights[name] / len(messages)
		}
		rows.FieldSizes = append(rows.FieldSizes, results.FieldSize{Payload: payload.Name, Format: f.Name, Field: otherFields, Bytes: raw})
	}
	return rows, nil
}

const (
	otherFields = "(other)"
	mostFields  = 10
)

// weighFields adds up the fields that hold no further record, under names such as Order.total.
func weighFields(payload workload.Payload, f format.Format) map[string]int {
	byField, leaves := map[*schema.Field]int{}, map[*schema.Field]bool{}
	for _, v := range payload.Values {
		payload.Message.Walk(v, func(m *schema.Message, field *schema.Field, content schema.Value) bool {
			leaf, known := leaves[field]
			if !known {
				leaf = !holdsRecord(field.Message, map[*schema.Message]bool{})
				leaves[field] = leaf
			}
			if leaf && m.Shape == schema.Record {
				byField[field] += f.Weigh(field, content)
			}
			return !leaf
		})
	}
	weights := map[string]int{}
	for field, weight := range byField {
		weights[string(field.Desc.Parent().Name())+"."+field.Key] += weight
	}
	return weights
}

func holdsRecord(m *schema.Message, seen map[*schema.Message]bool) bool {
	if m == nil || m.WellKnown || seen[m] {
		return false
	}
	seen[m] = true
	return m.Shape == schema.Record || slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return holdsRecord(f.Message, seen) })
}

// heaviestFields keeps the same few fields for every format, heaviest first, and folds in the rest.
func heaviestFields(all []results.FieldSize) (kept []results.FieldSize) {
	totals := map[string]int{}
	for _, row := range all {
		if row.Field != otherFields {
			totals[row.Field] += row.Bytes
		}
	}
	names := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], cmp.Compare(a, b)) })
	names = names[:min(len(names), mostFields)]
	// Each format's rows end with its remainder.
	for len(all) > 0 {
		end := slices.IndexFunc(all, func(row results.FieldSize) bool { return row.Field == otherFields })
		other, named := all[end], make([]results.FieldSize, len(names))
		for _, row := range all[:end] {
			if i := slices.Index(names, row.Field); i >= 0 {
				named[i] = row
			} else {
				other.Bytes += row.Bytes
			}
		}
		kept, all = append(append(kept, named...), other), all[end+1:]
	}
	return kept
}
