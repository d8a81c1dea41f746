package outline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func codecs(r *results.Results) Section {
	section := Section{ID: "codec", Title: "Codec time", foldsOthers: true,
		Intro: "Median time of one operation; whiskers and ± give its 95% interval. Total is encode plus decode, peek reads one field, " +
			"and roundtrip builds a value, encodes it and reads that field back. Libraries that statistics can't tell apart share a rank."}
	all := lists.GroupBy(r.Codecs, func(row results.Codec) [2]string { return [2]string{row.Payload, row.Language} })
	for _, rows := range inEndpointOrder(r, all, func(row results.Codec) string { return row.Payload }) {
		section.addFigure(r, rows[0].Payload, func() Figure { return codecFigure(r, rows) })
	}
	return section
}

// library is one library's rows for one payload.
type library []results.Codec

func (l library) row(operation string) (results.Codec, bool) {
	return lists.First(l, func(row results.Codec) bool { return row.Operation == operation })
}

// time is the library's cell in the column of an operation.
func (l library) time(operation Column) cell {
	row, found := l.row(operation.Name)
	return operation.has(when(found, units.Nanoseconds(row.MedianNS)))
}

func codecFigure(r *results.Results, rows []results.Codec) Figure {
	figure := Figure{Title: join(", ", rows[0].Language, subject(r, rows[0].Payload))}
	baseline := baseline(r, rows[0].Language)
	mark := func(row results.Codec) Mark { return markLibrary(r, row.Payload, row.Language, row.Library) }
	libraries := lists.GroupBy(rows, func(row results.Codec) string { return row.Library })
	// An end that only reads, or only writes, has no total, and is ranked by what it does.
	ranking := results.Total
	if _, found := library(rows).row(ranking); !found {
		ranking = rows[0].Operation
	}
	median := func(l library) float64 {
		if row, found := l.row(ranking); found {
			return row.MedianNS
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(libraries, func(a, b []results.Codec) int { return cmp.Compare(median(a), median(b)) })
	base, _ := lists.First(rows, func(row results.Codec) bool { return row.Library == baseline && row.Operation == ranking })

	var samples [][]float64
	for _, rows := range libraries {
		lead, _ := library(rows).row(ranking)
		samples = append(samples, lead.SamplesNS)
	}
	for i, count := range sampleCounts(samples) {
		l := library(libraries[i])
		lead, _ := l.row(ranking)
		speed := when(base.MedianNS > 0 && lead.MedianNS > 0, fmt.Sprintf("%.1f×", base.MedianNS/lead.MedianNS))
		figure.Table.addCells(l[0].Format,
			number("#").has(when(lead.Rank > 0, strconv.Itoa(lead.Rank))), label("library").marked(l[0].Library, mark(l[0])), formatColumn.has(l[0].Format),
			l.time(number(results.Encode)), l.time(number(results.Decode)), l.time(number(results.Total)),
			number("±").has(spread(lead.MedianNS, lead.LowNS, lead.HighNS)), number("speed").has(speed),
			l.time(optional(results.Peek)), l.time(optional(results.Roundtrip)), number("samples").has(count))
	}
	if c, q := changeFor(r, rows[0].Payload, rows[0].Language), r.Question; q != nil && q.Server == rows[0].Language &&
		slices.ContainsFunc(q.Clients, func(client results.Client) bool { return client.Name == q.Server }) && c.advised.ServerLibrary != c.advised.ClientLibrary {
		figure.Notes = append(figure.Notes, "Advised are "+c.advised.ServerLibrary+" in the server and "+c.advised.ClientLibrary+" in the client.")
	}
	if base.MedianNS > 0 {
		figure.Notes = append(figure.Notes, "Speed is of the "+ranking+", against "+baseline+".")
	}
	figure.Notes = append(figure.Notes, codecNotes(libraries)...)

	details := Table{Title: "Intervals, first calls and allocations"}
	for _, operation := range lists.GroupBy(rows, func(row results.Codec) string { return row.Operation }) {
		slices.SortStableFunc(operation, func(a, b results.Codec) int { return cmp.Compare(a.MedianNS, b.MedianNS) })
		figure.Charts = append(figure.Charts, operationChart(operation, mark))
		for _, row := range operation {
			details.addCells(row.Format,
				text("operation").has(row.Operation), number("#").has(when(row.Rank > 0, strconv.Itoa(row.Rank))), label("library").marked(row.Library, mark(row)),
				number("median").has(units.Nanoseconds(row.MedianNS)), number("low").has(units.Nanoseconds(row.LowNS)), number("high").has(units.Nanoseconds(row.HighNS)),
				number("first call").has(positive(row.FirstCallNS, units.Nanoseconds)),
				number("allocations").has(ifKnown(row.Allocs, units.Number)), number("allocated").has(ifKnown(row.AllocBytes, units.Bytes)))
		}
	}
	order := []string{results.Total, results.Encode, results.Decode, results.Peek, results.Roundtrip}
	slices.SortStableFunc(figure.Charts, func(a, b Chart) int { return cmp.Compare(slices.Index(order, a.Title), slices.Index(order, b.Title)) })
	figure.Details = []Table{details}
	return figure
}

func operationChart(rows []results.Codec, mark func(results.Codec) Mark) Chart {
	chart := Chart{Kind: Bars, Title: rows[0].Operation, Unit: "ns"}
	for _, row := range rows {
		chart.Points = append(chart.Points, Point{
			Label: row.Library, Format: row.Format, Value: row.MedianNS, Low: row.LowNS, High: row.HighNS, Text: units.Nanoseconds(row.MedianNS),
			Mark: mark(row),
		})
	}
	return chart
}

func codecNotes(libraries [][]results.Codec) (notes []string) {
	var traits, unsettled []string
	holders := map[string][]string{}
	rough := false
	for _, rows := range libraries {
		for _, trait := range rows[0].Traits {
			holders[trait] = append(holders[trait], rows[0].Library)
		}
		if slices.ContainsFunc(rows, func(row results.Codec) bool { return row.Unsettled }) {
			unsettled = append(unsettled, rows[0].Library)
		}
		rough = rough || rows[0].Rough
	}
	for _, trait := range slices.Sorted(maps.Keys(holders)) {
		names := strings.Join(holders[trait], ", ")
		if len(holders[trait]) == len(libraries) && len(libraries) > 1 {
			names = "all"
		}
		traits = append(traits, fmt.Sprintf("%s (%s)", trait, names))
	}
	if len(traits) > 0 {
		notes = append(notes, "Traits: "+strings.Join(traits, "; ")+".")
	}
	if len(unsettled) > 0 {
		notes = append(notes, "Still speeding up when warm-up ended: "+strings.Join(unsettled, ", ")+".")
	}
	if rough {
		notes = append(notes, roughNote)
	}
	return notes
}

func ifKnown[T any](value *T, write func(T) string) string {
	if value == nil {
		return ""
	}
	return write(*value)
}
