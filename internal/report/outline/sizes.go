package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

func sizePayload(row results.Size) string     { return row.Payload }
func sizeFormat(row results.Size) string      { return row.Format }
func sizeCompression(row results.Size) string { return row.Compression }

func sizes(r *results.Results) Section {
	section := Section{ID: "size", Title: "Size",
		Intro: "Bytes in the body of one message, without headers. Percentages compare with json under the same compression."}
	payloads := groups(r.Sizes, sizePayload)
	if len(payloads) == 0 {
		return section
	}
	lead := max(0, slices.IndexFunc(payloads, func(rows []results.Size) bool { return rows[0].Payload == mainPayload(r) }))
	section.Figures = []Figure{payloadSizes(payloads[lead])}
	if len(payloads) > 1 {
		section.Figures = append(section.Figures, everyPayload(r))
	}
	return section
}

func payloadSizes(rows []results.Size) Figure {
	figure := Figure{Title: "payload " + rows[0].Payload}
	formats := groups(rows, sizeFormat)
	slices.SortStableFunc(formats, func(a, b []results.Size) int { return cmp.Compare(a[0].Bytes, b[0].Bytes) })
	for _, format := range formats {
		figure.Table.Add(format[0].Format, format[0].Format)
	}
	figure.Table.Columns = []Column{label("format")}
	for _, column := range groups(rows, sizeCompression) {
		title := compressionTitle(column[0].Compression)
		figure.Table.Columns = append(figure.Table.Columns, number(title), number("vs json"))
		chart := Chart{Kind: Bars, Title: title, Unit: "bytes"}
		json, _ := sizeOf(column, "json")
		for i := range figure.Table.Rows {
			row := &figure.Table.Rows[i]
			bytes, found := sizeOf(column, row.Format)
			row.Cells = append(row.Cells, when(found, units.Bytes(bytes)), when(found && row.Format != "json", units.Change(json, bytes)))
			if found {
				chart.Points = append(chart.Points, Point{Label: row.Format, Format: row.Format, Value: bytes, Text: units.Bytes(bytes)})
			}
		}
		figure.Charts = append(figure.Charts, chart)
	}
	figure.Table, figure.Charts = figure.Table.Trimmed(), onOneScale(figure.Charts)
	return figure
}

func sizeOf(rows []results.Size, format string) (float64, bool) {
	row, found := find(rows, func(row results.Size) bool { return row.Format == format })
	return float64(row.Bytes), found
}

func everyPayload(r *results.Results) Figure {
	figure := Figure{Title: "every payload"}
	formats := distinct(r.Sizes, sizeFormat)
	figure.Table.Columns = []Column{text("compression"), text("payload")}
	for _, format := range formats {
		figure.Table.Columns = append(figure.Table.Columns, Column{Name: format, Numeric: true, Format: format})
	}
	axis, positions := payloadAxis(r)
	for _, compressed := range groups(r.Sizes, sizeCompression) {
		// Payloads with no scale between them can differ a thousandfold.
		chart := Chart{Kind: Lines, Title: compressionTitle(compressed[0].Compression), Unit: "bytes", X: axis, Log: axis.Names != nil}
		for _, payload := range groups(compressed, sizePayload) {
			cells := []string{payload[0].Compression, payload[0].Payload}
			for _, format := range formats {
				bytes, found := sizeOf(payload, format)
				cells = append(cells, when(found, units.Bytes(bytes)))
				if found {
					chart.Points = append(chart.Points, Point{Label: format, Format: format, X: positions[payload[0].Payload], Value: bytes})
				}
			}
			figure.Table.Add("", cells...)
		}
		figure.Charts = append(figure.Charts, chart)
	}
	return figure
}

// payloadAxis places payloads by their record count, or side by side where counts don't tell them apart.
func payloadAxis(r *results.Results) (Axis, map[string]float64) {
	names, positions := distinct(r.Sizes, sizePayload), map[string]float64{}
	for _, payload := range r.Workload.Payloads {
		positions[payload.Name] = float64(payload.Records)
	}
	if len(distinct(names, func(name string) float64 { return positions[name] })) == len(names) {
		return Axis{Title: "records"}, positions
	}
	for i, name := range names {
		positions[name] = float64(i)
	}
	return Axis{Title: "payload", Names: names}, positions
}
