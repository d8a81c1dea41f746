package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// notes show the savings that depend on what the app needs, and so are never advised.
func (d *Decision) notes() []string {
	return slices.Concat(d.cacheWasOff(), d.heaviestFields(), d.smallerPage(), d.deltas(), d.headers())
}

func (d *Decision) cacheWasOff() []string {
	unused := slices.ContainsFunc(d.Endpoints, func(e Endpoint) bool { return e.ETag && e.repeats() })
	if !unused || !slices.ContainsFunc(d.Clients, func(c Client) bool { return c.CacheOff }) {
		return nil
	}
	return []string{"Your server sends ETags, but the capture was made with the cache off, so real users get fewer whole replies than it shows."}
}

// heaviest calls the first endpoint what a reader would.
func (d *Decision) heaviest() string {
	return cmp.Or(d.Endpoints[0].Name, "the "+d.Endpoints[0].Direction)
}

func (d *Decision) heaviestFields() []string {
	const named = 3
	e := d.Endpoints[0]
	fields := lists.Keep(d.rows.FieldSizes, func(row results.FieldSize) bool {
		return row.Payload == e.Payload && row.Format == d.Format && row.CompressedBytes > 0 && row.Field != results.OtherFields
	})
	slices.SortStableFunc(fields, func(a, b results.FieldSize) int { return b.CompressedBytes - a.CompressedBytes })
	var savings []string
	for _, row := range fields[:min(named, len(fields))] {
		_, key, _ := strings.Cut(row.Field, ".") // the type's name is ours, and means nothing to the reader
		savings = append(savings, fmt.Sprintf("%s %s", key, units.Bytes(float64(row.CompressedBytes))))
	}
	if len(savings) < 2 {
		return nil
	}
	return []string{fmt.Sprintf("Leaving a heavy field out of %s would save, gzipped: %s.", d.heaviest(), list(savings))}
}

// smallerPage takes half the records to be half the bytes, which holds for lists of this length.
func (d *Decision) smallerPage() []string {
	const longList = 20
	e, p := &d.Endpoints[0], d.advised.parts[0]
	saved := d.onTheWire(e, p.bytes, p.headerBytes, false) - d.onTheWire(e, p.bytes/2, p.headerBytes, false)
	if e.Records < longList || saved < 1 {
		return nil
	}
	return []string{fmt.Sprintf("A page of %s records in place of %s would save about %s and %s.",
		units.Count(e.Records/2), units.Count(e.Records), units.Bytes(p.bytes/2), units.Milliseconds(saved))}
}

func (d *Decision) deltas() []string {
	for _, e := range d.Endpoints {
		whole := d.sizes[body{e.Payload, d.Format, nearestToUsual(lists.Keep(d.Offers, isGzip)), false}]
		if e.DeltaBytes == 0 || float64(e.DeltaBytes) > (1-d.Margin)*whole {
			continue
		}
		takers := "None of your clients can take that by itself"
		if slices.ContainsFunc(d.Clients, func(c Client) bool { return c.Kind.Name == "browser" && slices.Contains(c.Asks, "zstd") }) {
			takers = "Of your clients, browsers built on Chromium can take that"
		}
		return []string{fmt.Sprintf("With the last reply as its dictionary (RFC 9842), a changed reply of %s would be %s in place of %s gzipped. %s.",
			e.Name, units.Bytes(float64(e.DeltaBytes)), units.Bytes(whole), takers)}
	}
	return nil
}

func isGzip(c results.Coding) bool { return c.Compression == gzip }

func (d *Decision) headers() []string {
	if d.advised.headerBytes <= d.advised.bytes {
		return nil
	}
	return []string{fmt.Sprintf("Headers outweigh the bodies, at %s against %s a call. Fewer calls or shorter headers would save more than any format.",
		units.Bytes(d.advised.headerBytes), units.Bytes(d.advised.bytes))}
}
