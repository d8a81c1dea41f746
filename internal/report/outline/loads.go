package outline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
)

func loads(r *results.Results) Section {
	section := Section{ID: "load", Title: "Under load",
		Intro: "Ranked by server CPU per request, which tells formats apart long before latency does. Latency counts from the " +
			"intended send time, or on Locust from the actual one. A " + results.FloorLibrary + " row is the least that a format could cost: a handler that sends its bytes without encoding them."}
	for _, rows := range inEndpointOrder(r, groups(r.Loads, results.Load.Setting), func(row results.Load) string { return row.Payload }) {
		section.addFigure(r, rows[0].Payload, func() Figure { return loadFigure(loadTitle(r, rows), loadCases(r, rows)) })
	}
	return section
}

// loadCase is a row with what tells it from the others of its table.
type loadCase struct {
	results.Load
	name string
	// colour is the row's format. A no-codec row has none.
	colour string
	mark   Mark
}

func loadCases(r *results.Results, rows []results.Load) []loadCase {
	codings := distinct(rows, func(row results.Load) results.Coding { return row.Setup().Coding })
	c, mixed := changeFor(r, rows[0].Payload, ""), len(loadObjects(rows)) > 1
	var names, formats []string
	for _, row := range rows {
		name := cmp.Or(row.Library, row.Format)
		// These names stand for no library, and repeat from format to format.
		if (row.Library == results.FloorLibrary || row.Library == targetServer) && row.Format != "" {
			name += " (" + row.Format + ")"
		}
		// The table's title names the transport.
		name = join(" ", withCompression(name, codingName(row.Setup().Coding, codings)), handling(results.Setup{Handling: row.Handling}))
		names = append(names, join(", ", name, when(mixed && row.Objects == results.Generated, "generated types")))
		formats = append(formats, row.Format)
	}
	cases := make([]loadCase, len(rows))
	for i, name := range apart(names, formats) {
		row := rows[i]
		cases[i] = loadCase{Load: row, name: name, colour: when(row.Library != results.FloorLibrary, row.Format)}
		if !mixed || r.Question == nil || row.Objects == r.Question.Objects {
			cases[i].mark = c.markSetup(row.Server, row.Setup())
		}
	}
	return cases
}

func loadObjects(rows []results.Load) []string {
	withCodec := filter(rows, func(row results.Load) bool { return row.Objects != "" && row.Library != results.FloorLibrary })
	return distinct(withCodec, func(row results.Load) string { return row.Objects })
}

func isNoCodec(row loadCase) bool { return row.Library == results.FloorLibrary }

func loadTitle(r *results.Results, rows []results.Load) string {
	s, objects := rows[0].Setting(), loadObjects(rows)
	server := serverName(s.Server) + when(slices.Equal(objects, []string{results.Generated}), " holding generated types")
	return join(", ", when(s.Scenario != "", "scenario "+s.Scenario), join(" over ", s.Operation, s.Transport), s.Pace(), server,
		when(s.Engine != "builtin", s.Engine), subject(r, s.Payload))
}

func loadFigure(title string, rows []loadCase) Figure {
	figure := Figure{Title: title}
	cost := func(row loadCase) float64 { return cmp.Or(row.ServerCPUUS, math.Inf(1)) }
	slices.SortStableFunc(rows, func(a, b loadCase) int { return cmp.Or(cmp.Compare(cost(a), cost(b)), cmp.Compare(b.Rate, a.Rate)) })
	withCodec := filter(rows, func(row loadCase) bool { return !isNoCodec(row) })
	var samples [][]float64
	for _, row := range withCodec {
		samples = append(samples, row.ServerCPUSamplesUS)
	}
	var places []string
	// One sample says nothing of the noise, so such rows are sorted but not ranked.
	if !slices.ContainsFunc(samples, func(row []float64) bool { return len(row) < 2 }) {
		places = ranks(samples)
	}
	rows = slices.Concat(withCodec, filter(rows, isNoCodec))

	figure.Table.Columns = []Column{
		number("#"), label("library"), {Name: "format", Optional: true}, number("CPU/request"), number("requests/s"), number("capacity"),
		number("p50"), optional("p95"), number("p99"), number("failed"),
	}
	cpu := Chart{Kind: Bars, Title: "server CPU per request", Unit: "us"}
	rate := Chart{Kind: Bars, Title: "throughput", Unit: "requests/s"}
	var counts []int
	for i, row := range rows {
		counts = append(counts, len(row.ServerCPUSamplesUS))
		rank := ""
		if i < len(places) {
			rank = places[i]
		}
		figure.Table.addMarked(row.mark, row.colour, rank, row.name, row.colour, when(row.ServerCPUUS > 0, units.Microseconds(row.ServerCPUUS)),
			units.Number(row.Rate), when(row.Capacity > 0, units.Number(row.Capacity)),
			positive(row.P50MS, units.Milliseconds), positive(row.P95MS, units.Milliseconds), positive(row.P99MS, units.Milliseconds),
			units.Count(row.Failed))
		rate.Points = append(rate.Points, Point{Label: row.name, Format: row.colour, Mark: row.mark, Value: row.Rate, Text: units.Number(row.Rate)})
		if row.ServerCPUUS > 0 {
			interval := stats.Summarize(row.ServerCPUSamplesUS)
			cpu.Points = append(cpu.Points, Point{
				Label: row.name, Format: row.colour, Mark: row.mark, Value: row.ServerCPUUS, Low: interval.Low, High: interval.High,
				Text: units.Microseconds(row.ServerCPUUS),
			})
		}
	}
	figure.Table.addSamples("samples", counts)
	figure.Table, figure.Notes = figure.Table.Trimmed(), loadNotes(rows)
	figure.Charts = []Chart{cpu, rate}
	slices.SortStableFunc(withCodec, func(a, b loadCase) int { return place(a.mark) - place(b.mark) })
	// The no-codec rows would double the number of lines.
	figure.addPercentiles(withCodec)
	figure.addDistribution(withCodec)
	figure.addTimelines(withCodec)
	figure.Details = append(figure.Details, loadCosts(rows))
	figure.Charts = filter(figure.Charts, func(chart Chart) bool { return len(chart.Points) > 0 })
	return figure
}

func loadNotes(rows []loadCase) (notes []string) {
	var limited []string
	for _, row := range rows {
		var causes []string
		for _, cause := range slices.Sorted(maps.Keys(row.Failures)) {
			causes = append(causes, units.Count(row.Failures[cause])+" "+cause)
		}
		if row.Failed > 0 {
			share := units.Percent(float64(row.Failed) / float64(max(row.Requests, row.Failed)))
			notes = append(notes, join(": ", fmt.Sprintf("%s failed %s of its requests", row.name, share), join(", ", causes...))+".")
		}
		if row.Stopped != "" {
			notes = append(notes, fmt.Sprintf("%s stopped early: %s.", row.name, row.Stopped))
		}
		if row.GeneratorLimited && !isNoCodec(row) {
			limited = append(limited, row.name)
		}
	}
	if len(limited) > 0 {
		notes = append(notes, "The load generator, not the server, set the rate of "+join(", ", limited...)+".")
	}
	return notes
}

func loadCosts(rows []loadCase) Table {
	table := Table{Title: "Requests, memory and the generator's cost", Columns: []Column{
		label("case"), number("requests"), number("stored"), number("duration"), number("sent"), number("received"), number("server memory"),
		number("generator CPU/request"), number("service p50"), number("service p99"), number("send lag p99"),
	}}
	for _, row := range rows {
		stored := ""
		if row.Stored != nil {
			stored = units.Count(*row.Stored)
		}
		table.addMarked(row.mark, row.colour, row.name, units.Count(row.Requests), stored, positive(row.DurationS*1e3, units.Milliseconds),
			positive(float64(row.BytesSent), units.Bytes), positive(float64(row.BytesReceived), units.Bytes),
			positive(float64(row.ServerPeakBytes), units.Bytes), positive(row.GeneratorCPUUS, units.Microseconds),
			positive(row.ServiceP50MS, units.Milliseconds), positive(row.ServiceP99MS, units.Milliseconds),
			positive(row.SendLagP99US, units.Microseconds))
	}
	return table.Trimmed()
}

// positive writes a figure for which zero means unknown.
func positive(value float64, write func(float64) string) string { return when(value > 0, write(value)) }
