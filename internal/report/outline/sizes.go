package outline

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func sizePayload(row results.Size) string { return row.Payload }
func sizeName(row results.Size) string    { return row.Format + when(row.AsSent, " as sent") }

func sizes(r *results.Results) Section {
	section := Section{ID: "size", Title: "Size",
		Intro: "Bytes in the body of one message, without headers. Percentages compare with minified json under the same compression. " +
			"A row as sent has the white space and escapes that were recorded."}
	payloads := lists.GroupBy(r.Sizes, sizePayload)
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

// averageCall marks a size only where it is the answer's, since a mix of set-ups matches no column.
func averageCall(r *results.Results) Figure {
	means := meanSizes(r)
	c := changeFor(r, "", "")
	var mixed []string
	check := func(setup *results.Setup, outcome results.Outcome, name string) {
		row, _ := lists.First(means, func(row results.Size) bool { return change{today: *setup}.markBody(row) != "" })
		if size := units.Bytes(float64(outcome.Bytes)); size != units.Bytes(float64(row.Bytes)) {
			*setup, mixed = results.Setup{}, append(mixed, size+" "+name)
		}
	}
	if advice := r.Recommendation; advice != nil {
		check(&c.today, advice.Today, "today")
		check(&c.advised, advice.Advised, "as advised")
	}
	figure := payloadSizes("the average call", means, c)
	if len(mixed) > 0 {
		figure.Notes = []string{"Not every call is sent the same way. The mix comes to " + InWords(mixed) + "."}
	}
	return figure
}

// meanSizes weighs each endpoint by its calls. It leaves out a format and coding that some sized endpoint
// lacks, since a mean of fewer endpoints wouldn't compare. An endpoint with no size as sent was sent minified.
func meanSizes(r *results.Results) (means []results.Size) {
	bytes := map[results.Size]int{}
	for _, row := range r.Sizes {
		size := row.Bytes
		row.Bytes = 0
		bytes[row] = size
	}
	weights := map[string]float64{}
	for _, e := range r.Endpoints {
		weights[e.Payload] = e.Weight
	}
	payloads := distinct(r.Sizes, sizePayload)
	for _, kind := range distinct(r.Sizes, func(row results.Size) results.Size { row.Payload, row.Bytes = "", 0; return row }) {
		mean, whole := 0.0, true
		for _, payload := range payloads {
			row := kind
			row.Payload = payload
			row.AsSent = row.AsSent && bytes[row] > 0
			size, found := bytes[row]
			mean, whole = mean+weights[payload]*float64(size), whole && found
		}
		if kind.Bytes = int(math.Round(mean)); whole {
			means = append(means, kind)
		}
	}
	return means
}

// payloadSizes has a row for each format. The codings that were tried on only one of them get a table of their own.
func payloadSizes(title string, rows []results.Size, c change) Figure {
	figure := Figure{Title: title}
	codings := distinct(rows, results.Size.Coding)
	formatCount := func(rows []results.Size) int {
		return len(distinct(rows, func(row results.Size) string { return row.Format }))
	}
	others := Table{Title: "Other levels and compressors"}
	var shared []results.Size
	for _, column := range lists.GroupBy(rows, results.Size.Coding) {
		if formatCount(column) > 1 || formatCount(rows) == 1 || slices.ContainsFunc(column, func(row results.Size) bool { return c.markBody(row) != "" }) {
			shared = append(shared, column...)
			continue
		}
		cells := []cell{label("compression").has(column[0].Coding().String())}
		for _, row := range column {
			cells = append(cells, ofFormat(sizeName(row), row.Format, "").has(units.Bytes(float64(row.Bytes))))
		}
		others.addCells("", cells...)
		figure.Details = []Table{others}
	}
	formats := lists.GroupBy(shared, sizeName)
	slices.SortStableFunc(formats, func(a, b []results.Size) int { return cmp.Compare(a[0].Bytes, b[0].Bytes) })
	figure.Table.Columns = []Column{label("format")}
	var points []Point
	for _, coding := range distinct(shared, results.Size.Coding) {
		name := codingTitle(coding, codings)
		figure.Table.Columns = append(figure.Table.Columns, number(name), optional("vs json").after(name))
	}
	for _, format := range formats {
		cells := []cell{label("format").has(sizeName(format[0]))}
		for _, row := range format {
			json, _ := lists.First(shared, func(other results.Size) bool { return sizeName(other) == "json" && other.Coding() == row.Coding() })
			name, bytes, mark := codingTitle(row.Coding(), codings), float64(row.Bytes), c.markBody(row)
			cells = append(cells, number(name).marked(units.Bytes(bytes), mark),
				optional("vs json").after(name).has(when(row != json, units.Change(float64(json.Bytes), bytes))))
			points = append(points, Point{Label: sizeName(row), Format: row.Format, Part: name, Value: bytes, Text: units.Bytes(bytes), Mark: mark})
		}
		figure.Table.addCells(format[0].Format, cells...)
	}
	for _, bars := range lists.GroupBy(points, func(p Point) string { return p.Part }) {
		figure.Charts = append(figure.Charts, Chart{Kind: Bars, Title: bars[0].Part, Unit: "bytes", Points: bars})
	}
	figure.Charts = onOneScale(figure.Charts)
	return figure
}

func everyPayload(r *results.Results) Figure {
	figure := Figure{Title: "every payload", PageOnly: r.Recommendation != nil, Secondary: r.Recommendation != nil}
	codings, c := distinct(r.Sizes, results.Size.Coding), changeFor(r, "", "")
	axis, positions := payloadAxis(r)
	for _, compressed := range lists.GroupBy(r.Sizes, results.Size.Coding) {
		coding := compressed[0].Coding()
		// Payloads with no scale between them can differ a thousandfold.
		chart := Chart{Kind: Lines, Title: codingTitle(coding, codings), Unit: "bytes", X: axis, Log: axis.Names != nil}
		for _, payload := range lists.GroupBy(compressed, sizePayload) {
			cells := []cell{text("compression").has(codingName(coding, codings)), label("payload").has(payload[0].Payload)}
			for _, row := range payload {
				bytes, mark := float64(row.Bytes), c.markBody(row)
				cells = append(cells, ofFormat(sizeName(row), row.Format, "").marked(units.Bytes(bytes), mark))
				chart.Points = append(chart.Points, Point{Label: sizeName(row), Format: row.Format, X: positions[row.Payload], Value: bytes, Mark: mark})
			}
			figure.Table.addCells("", cells...)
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
