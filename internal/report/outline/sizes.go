package outline

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

func sizePayload(row results.Size) string { return row.Payload }
func sizeFormat(row results.Size) string  { return row.Format }

func sizes(r *results.Results) Section {
	section := Section{ID: "size", Title: "Size",
		Intro: "Bytes in the body of one message, without headers. Percentages compare with json under the same compression."}
	payloads := groups(r.Sizes, sizePayload)
	if len(r.Endpoints) > 1 && len(payloads) > 0 {
		section.Figures = []Figure{averageCall(r)}
		for _, rows := range inEndpointOrder(r, payloads, sizePayload) {
			name := rows[0].Payload
			section.addFigure(r, name, func() Figure { return payloadSizes(subject(r, name), rows, changeFor(r, name, "")) })
		}
		return section
	}
	if len(payloads) == 0 {
		return section
	}
	lead := payloads[max(0, slices.IndexFunc(payloads, func(rows []results.Size) bool { return rows[0].Payload == mainPayload(r) }))]
	section.Figures = []Figure{payloadSizes(subject(r, lead[0].Payload), lead, changeFor(r, lead[0].Payload, ""))}
	if len(payloads) > 1 {
		section.Figures = append(section.Figures, everyPayload(r))
	}
	return section
}

// averageCall marks a size only where every endpoint is sent that way, since a mix matches no column.
func averageCall(r *results.Results) Figure {
	c := changeFor(r, "", "")
	differs := func(a, b results.Setup) bool { return a.Format != b.Format || a.Compression != b.Compression }
	var mixed []string
	if slices.ContainsFunc(r.Endpoints, func(e results.Endpoint) bool { return e.Today != nil && differs(e.Today.Setup, c.today) }) && r.Recommendation != nil {
		c.today, mixed = results.Setup{}, append(mixed, units.Bytes(float64(r.Recommendation.Today.Bytes))+" today")
	}
	if slices.ContainsFunc(r.Endpoints, func(e results.Endpoint) bool { return e.Advised != nil && differs(e.Advised.Setup, c.advised) }) && r.Recommendation != nil {
		c.advised, mixed = results.Setup{}, append(mixed, units.Bytes(float64(r.Recommendation.Advised.Bytes))+" as advised")
	}
	figure := payloadSizes("the average call", meanSizes(r), c)
	if len(mixed) > 0 {
		figure.Notes = []string{"Not every endpoint is sent the same way. The mix comes to " + inWords(mixed) + "."}
	}
	return figure
}

// meanSizes weighs each endpoint by its calls. It leaves out a format and coding that some sized endpoint
// lacks, since a mean of fewer endpoints wouldn't compare.
func meanSizes(r *results.Results) (means []results.Size) {
	weights := map[string]float64{}
	for _, e := range r.Endpoints {
		weights[e.Payload] = e.Weight
	}
	sized := len(distinct(r.Sizes, sizePayload))
	for _, rows := range groups(r.Sizes, func(row results.Size) [2]string { return [2]string{row.Format, row.Coding().String()} }) {
		bytes := 0.0
		for _, row := range rows {
			bytes += weights[row.Payload] * float64(row.Bytes)
		}
		mean := rows[0]
		mean.Bytes = int(math.Round(bytes))
		if len(rows) == sized {
			means = append(means, mean)
		}
	}
	return means
}

func payloadSizes(title string, rows []results.Size, c change) Figure {
	figure := Figure{Title: title}
	formats := groups(rows, sizeFormat)
	slices.SortStableFunc(formats, func(a, b []results.Size) int { return cmp.Compare(a[0].Bytes, b[0].Bytes) })
	for _, format := range formats {
		figure.Table.Add(format[0].Format, format[0].Format)
	}
	figure.Table.Columns = []Column{label("format")}
	codings := distinct(rows, results.Size.Coding)
	for _, column := range groups(rows, results.Size.Coding) {
		coding := column[0].Coding()
		chart := Chart{Kind: Bars, Title: codingTitle(coding, codings), Unit: "bytes"}
		figure.Table.Columns = append(figure.Table.Columns, number(chart.Title), optional("vs json"))
		json, _ := sizeOf(column, "json")
		for i := range figure.Table.Rows {
			row := &figure.Table.Rows[i]
			bytes, found := sizeOf(column, row.Format)
			mark := when(found, c.markBody(row.Format, coding))
			row.extend(when(found, units.Bytes(bytes)), mark)
			row.extend(when(found && row.Format != "json", units.Change(json, bytes)), "")
			if found {
				chart.Points = append(chart.Points, Point{Label: row.Format, Format: row.Format, Value: bytes, Text: units.Bytes(bytes), Mark: mark})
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
	figure := Figure{Title: "every payload", PageOnly: r.Recommendation != nil, Secondary: r.Recommendation != nil}
	formats, codings, c := distinct(r.Sizes, sizeFormat), distinct(r.Sizes, results.Size.Coding), changeFor(r, "", "")
	figure.Table.Columns = []Column{text("compression"), label("payload")}
	for _, format := range formats {
		figure.Table.Columns = append(figure.Table.Columns, Column{Name: format, Numeric: true, Format: format})
	}
	axis, positions := payloadAxis(r)
	for _, compressed := range groups(r.Sizes, results.Size.Coding) {
		coding := compressed[0].Coding()
		// Payloads with no scale between them can differ a thousandfold.
		chart := Chart{Kind: Lines, Title: codingTitle(coding, codings), Unit: "bytes", X: axis, Log: axis.Names != nil}
		for _, payload := range groups(compressed, sizePayload) {
			figure.Table.Add("", codingName(coding, codings), payload[0].Payload)
			row := &figure.Table.Rows[len(figure.Table.Rows)-1]
			for _, format := range formats {
				bytes, found := sizeOf(payload, format)
				mark := when(found, c.markBody(format, coding))
				row.extend(when(found, units.Bytes(bytes)), mark)
				if found {
					chart.Points = append(chart.Points, Point{Label: format, Format: format, X: positions[payload[0].Payload], Value: bytes, Mark: mark})
				}
			}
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
