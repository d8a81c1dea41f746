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
	"whichwire/internal/sys/lists"
)

func loads(r *results.Results) Section {
	section := Section{ID: "load", Title: "Under load",
		Intro: "Ranked by server CPU per request, which tells formats apart long before latency does. Latency counts from the " +
			"intended send time, or on Locust from the actual one. A " + results.FloorLibrary + " row is the least that a format could cost: a handler that sends its bytes without encoding them."}
	for _, rows := range inEndpointOrder(r, lists.GroupBy(r.Loads, results.Load.Setting), func(row results.Load) string { return row.Payload }) {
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
		if (row.Library == results.FloorLibrary || row.Library == results.TargetServer) && row.Format != "" {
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
	withCodec := lists.Keep(rows, func(row results.Load) bool { return row.Objects != "" && row.Library != results.FloorLibrary })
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
	withCodec := lists.Keep(rows, func(row loadCase) bool { return !isNoCodec(row) })
	rows = slices.Concat(withCodec, lists.Keep(rows, isNoCodec))
	var samples [][]float64
	for _, row := range rows {
		samples = append(samples, row.ServerCPUSamplesUS)
	}
	places := make([]string, len(rows))
	// One sample says nothing of the noise, so such rows are sorted but not ranked.
	if ranked := samples[:len(withCodec)]; !slices.ContainsFunc(ranked, func(row []float64) bool { return len(row) < 2 }) {
		copy(places, ranks(ranked))
	}

	cpu := Chart{Kind: Bars, Title: "server CPU per request", Unit: "us"}
	rate := Chart{Kind: Bars, Title: "throughput", Unit: "requests/s"}
	for i, count := range sampleCounts(samples) {
		row := rows[i]
		figure.Table.addCells(row.colour, number("#").has(places[i]), label("library").marked(row.name, row.mark), formatColumn.has(row.colour),
			number("CPU/request").has(positive(row.ServerCPUUS, units.Microseconds)), number("requests/s").has(units.Number(row.Rate)),
			number("capacity").has(positive(row.Capacity, units.Number)),
			number("p50").ms(row.P50MS), optional("p95").ms(row.P95MS), number("p99").ms(row.P99MS),
			number("failed").has(units.Count(row.Failed)), number("samples").has(count))
		rate.Points = append(rate.Points, Point{Label: row.name, Format: row.colour, Mark: row.mark, Value: row.Rate, Text: units.Number(row.Rate)})
		if row.ServerCPUUS > 0 {
			interval := stats.Summarize(row.ServerCPUSamplesUS)
			cpu.Points = append(cpu.Points, Point{
				Label: row.name, Format: row.colour, Mark: row.mark, Value: row.ServerCPUUS, Low: interval.Low, High: interval.High,
				Text: units.Microseconds(row.ServerCPUUS),
			})
		}
	}
	figure.Charts, figure.Notes = []Chart{cpu, rate}, loadNotes(rows)
	slices.SortStableFunc(withCodec, func(a, b loadCase) int { return place(a.mark) - place(b.mark) })
	// The no-codec rows would double the number of lines.
	figure.addPercentiles(withCodec)
	figure.addDistribution(withCodec)
	figure.addTimelines(withCodec)
	figure.Details = append(figure.Details, loadCosts(rows))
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
	table := Table{Title: "Requests, memory and the generator's cost"}
	for _, row := range rows {
		table.addCells(row.colour, label("case").marked(row.name, row.mark),
			number("requests").has(units.Count(row.Requests)), number("stored").has(ifKnown(row.Stored, units.Count)), number("duration").ms(row.DurationS*1e3),
			number("sent").bytes(float64(row.BytesSent)), number("received").bytes(float64(row.BytesReceived)),
			number("server memory").bytes(float64(row.ServerPeakBytes)), number("generator CPU/request").ms(row.GeneratorCPUUS/1e3),
			number("service p50").ms(row.ServiceP50MS), number("service p99").ms(row.ServiceP99MS), number("send lag p99").ms(row.SendLagP99US/1e3))
	}
	return table
}

// positive writes a figure for which zero means unknown.
func positive(value float64, write func(float64) string) string { return when(value > 0, write(value)) }
