package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func fetches(r *results.Results) Section {
	section := Section{ID: "fetch", Title: "Waiting time",
		Intro: "Median time from sending a request to holding decoded values. A cold connection pays for its handshakes and for " +
			"TCP's slow start; a warm one is already open."}
	all := lists.GroupBy(r.Fetches, func(row results.Fetch) [5]string {
		return [5]string{row.Payload, row.Network, row.Server, row.Client, row.Direction}
	})
	for _, rows := range inEndpointOrder(r, all, func(row results.Fetch) string { return row.Payload }) {
		section.addFigure(r, rows[0].Payload, func() Figure { return fetchFigure(r, rows) })
	}
	return section
}

// fetchLibraries names the sender's library too, where it isn't the receiver's.
func fetchLibraries(row results.Fetch) string {
	sender, receiver := row.ServerLibrary, row.Library
	if row.Direction == results.Request {
		sender, receiver = receiver, sender
	}
	return cmp.Or(join(" → ", when(sender != receiver, sender), receiver), row.Format)
}

func fetchConnection(row results.Fetch) string { return row.Connection + when(row.TLS, " TLS") }

func fetchTitle(r *results.Results, row results.Fetch) string {
	ends := serverName(row.Server) + " to " + row.Client + " client"
	if row.Direction == results.Request {
		ends = row.Client + " client to " + serverName(row.Server)
	}
	return join(", ", network(row), ends, subject(r, row.Payload))
}

func fetchFigure(r *results.Results, rows []results.Fetch) Figure {
	figure := Figure{Title: fetchTitle(r, rows[0])}
	c := changeFor(r, rows[0].Payload, rows[0].Client)
	codings := distinct(rows, func(row results.Fetch) results.Coding { return row.Setup().Coding })

	// Cases are ranked on a warm connection, which is also what the advice is judged by.
	connections := lists.GroupBy(rows, fetchConnection)
	slices.SortStableFunc(connections, func(a, b []results.Fetch) int { return cmp.Compare(b[0].Connection, a[0].Connection) })
	slices.SortStableFunc(connections[0], func(a, b results.Fetch) int { return cmp.Compare(a.MedianMS, b.MedianMS) })
	cases := lists.GroupBy(slices.Concat(connections...), results.Fetch.Setup)
	var samples [][]float64
	var names, formats []string
	for _, rows := range cases {
		row, setup := rows[0], rows[0].Setup()
		samples, formats = append(samples, row.SamplesMS), append(formats, row.Format)
		names = append(names, join(" ", withCompression(fetchLibraries(row), codingName(setup.Coding, codings)), handling(setup)))
	}
	names = apart(names, formats)
	places, counts := ranks(samples), sampleCounts(samples)
	details := Table{Title: "Phases"}
	points := map[string][]Point{}
	for i, rows := range cases {
		setup := rows[0].Setup()
		mark := c.markSetup(rows[0].Server, setup)
		cells := []cell{
			number("#").has(places[i]), label("library").marked(join(" ", fetchLibraries(rows[0]), handling(setup)), mark), formatColumn.has(setup.Format),
			text("compression").has(codingName(setup.Coding, codings)), number("bytes").has(units.Bytes(float64(rows[0].Bytes))),
		}
		for _, row := range rows {
			connection, wait := fetchConnection(row), when(row.Estimated, "~")+units.Milliseconds(row.MedianMS)
			cells = append(cells, number(connection).has(wait), optional("±").after(connection).has(spread(row.MedianMS, row.LowMS, row.HighMS)))
			parts := []cell{text("connection").has(connection), label("case").marked(names[i], mark)}
			for _, phase := range phases(row.Phases) {
				parts = append(parts, number(phase.name).ms(phase.ms))
				points[connection] = append(points[connection], Point{Label: names[i], Format: row.Format, Part: phase.name, Value: phase.ms, Text: wait, Mark: mark})
			}
			details.addCells(row.Format, parts...)
		}
		figure.Table.addCells(setup.Format, append(cells, number("samples").has(counts[i]))...)
	}
	for _, connection := range distinct(slices.Concat(connections...), fetchConnection) {
		figure.Charts = append(figure.Charts, Chart{Kind: Stacks, Title: connection + " connection", Unit: "ms", Points: points[connection]})
	}
	figure.Charts, figure.Notes = onOneScale(figure.Charts), fetchNotes(rows)
	if e, _ := endpointOf(r, rows[0].Payload); e.ServerMS >= 1 && rows[0].Server != results.TargetServer && r.Recommendation != nil {
		figure.Notes = append(figure.Notes, "These leave out your server's own time, about "+units.Milliseconds(e.ServerMS)+", which the answer adds to the warm one.")
	}
	figure.Details = []Table{details}
	return figure
}

type phase struct {
	name string
	ms   float64
}

func phases(p results.Phases) []phase {
	return []phase{
		{"connect", p.ConnectMS}, {"TLS", p.TLSMS}, {"encode", p.EncodeMS},
		{"transfer", p.TransferMS}, {"decompress", p.DecompressMS}, {"decode", p.DecodeMS},
	}
}

func network(row results.Fetch) string {
	if row.Link.DownKbps == 0 {
		return row.Network
	}
	loss := when(row.Link.LossPercent > 0, units.Number(row.Link.LossPercent)+"% loss")
	return fmt.Sprintf("%s (%s)", row.Network, join(", ", units.Kbps(row.Link.DownKbps), units.Number(row.Link.RTTMS)+" ms", loss))
}

func fetchNotes(rows []results.Fetch) (notes []string) {
	estimated := lists.Keep(rows, func(row results.Fetch) bool { return row.Estimated })
	for _, estimate := range distinct(estimated, func(row results.Fetch) string { return row.Estimate }) {
		notes = append(notes, "~ is estimated: "+cmp.Or(strings.TrimSuffix(estimate, "."), "part of the time is modelled")+".")
	}
	if slices.ContainsFunc(rows, func(row results.Fetch) bool { return row.HighMS > row.LowMS && len(row.SamplesMS) < stats.Enough }) {
		notes = append(notes, roughNote)
	}
	return notes
}
