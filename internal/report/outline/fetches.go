package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
)

func fetches(r *results.Results) Section {
	section := Section{ID: "fetch", Title: "Waiting time",
		Intro: "Median time from sending a request to holding decoded values. A cold connection pays for its handshakes and for " +
			"TCP's slow start; a warm one is already open."}
	for _, rows := range groups(r.Fetches, func(row results.Fetch) [4]string {
		return [4]string{row.Payload, row.Network, row.Server, row.Client}
	}) {
		section.Figures = append(section.Figures, fetchFigure(rows))
	}
	return section
}

// fetchLibraries names the server's library too, where it isn't the client's.
func fetchLibraries(row results.Fetch) string {
	return cmp.Or(join(" → ", when(row.ServerLibrary != row.Library, row.ServerLibrary), row.Library), row.Format)
}

func fetchCase(row results.Fetch) string {
	return withCompression(fetchLibraries(row), row.Compression)
}

func fetchConnection(row results.Fetch) string { return row.Connection + when(row.TLS, " TLS") }

func fetchFigure(rows []results.Fetch) Figure {
	first := rows[0]
	figure := Figure{Title: fmt.Sprintf("%s, %s server to %s client, payload %s", network(first), first.Server, first.Client, first.Payload)}

	// Cases are ranked on a warm connection, which is also what the verdict judges.
	connections := groups(rows, fetchConnection)
	slices.SortStableFunc(connections, func(a, b []results.Fetch) int { return cmp.Compare(b[0].Connection, a[0].Connection) })
	slices.SortStableFunc(connections[0], func(a, b results.Fetch) int { return cmp.Compare(a.MedianMS, b.MedianMS) })
	cases := groups(slices.Concat(connections...), fetchCase)
	samples := make([][]float64, len(cases))
	for i, rows := range cases {
		samples[i] = rows[0].SamplesMS
	}

	figure.Table.Columns = []Column{number("#"), label("library"), {Name: "format", Optional: true}, text("compression"), number("bytes")}
	for i, rank := range ranks(samples) {
		row := cases[i][0]
		figure.Table.Add(row.Format, rank, fetchLibraries(row), row.Format, row.Compression, units.Bytes(float64(row.Bytes)))
	}
	details := Table{Title: "Phases", Columns: []Column{text("connection"), label("case")}}
	for _, phase := range phases(results.Phases{}) {
		details.Columns = append(details.Columns, number(phase.name))
	}
	for _, connection := range distinct(slices.Concat(connections...), fetchConnection) {
		figure.Table.Columns = append(figure.Table.Columns, number(connection), optional("±"))
		chart := Chart{Kind: Stacks, Title: connection + " connection", Unit: "ms"}
		for i, rows := range cases {
			row, found := find(rows, func(row results.Fetch) bool { return fetchConnection(row) == connection })
			wait := when(found, when(row.Estimated, "~")+units.Milliseconds(row.MedianMS))
			figure.Table.Rows[i].Cells = append(figure.Table.Rows[i].Cells, wait, spread(row.MedianMS, row.LowMS, row.HighMS))
			if !found {
				continue
			}
			cells := []string{connection, fetchCase(row)}
			for _, phase := range phases(row.Phases) {
				cells = append(cells, when(phase.ms > 0, units.Milliseconds(phase.ms)))
				chart.Points = append(chart.Points, Point{Label: fetchCase(row), Format: row.Format, Part: phase.name, Value: phase.ms, Text: wait})
			}
			details.Add(row.Format, cells...)
		}
		figure.Charts = append(figure.Charts, chart)
	}
	figure.Table, figure.Charts, figure.Details = figure.Table.Trimmed(), onOneScale(figure.Charts), []Table{details.Trimmed()}
	figure.Notes = fetchNotes(rows)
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
	estimated := filter(rows, func(row results.Fetch) bool { return row.Estimated })
	for _, estimate := range distinct(estimated, func(row results.Fetch) string { return row.Estimate }) {
		notes = append(notes, "~ is estimated: "+cmp.Or(strings.TrimSuffix(estimate, "."), "part of the time is modelled")+".")
	}
	if slices.ContainsFunc(rows, func(row results.Fetch) bool { return row.HighMS > row.LowMS && len(row.SamplesMS) < stats.Enough }) {
		notes = append(notes, roughNote)
	}
	return notes
}
