package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

func bundles(r *results.Results) Section {
	section := Section{ID: "bundle", Title: "Added to the page",
		Intro: "The script that each library adds to a web page, minified. A visitor downloads it before the first reply can be read."}
	for _, rows := range groups(r.Bundles, func(row results.Bundle) string { return row.Language }) {
		slices.SortStableFunc(rows, func(a, b results.Bundle) int { return cmp.Compare(a.GzipBytes, b.GzipBytes) })
		table := Table{Columns: []Column{label("library"), text("format"), number("script"), number("with gzip")}}
		chart := Chart{Kind: Bars, Title: "script, with gzip", Unit: "bytes"}
		for _, row := range rows {
			mark, gzipped := markLibrary(r, "", row.Language, row.Library), units.Bytes(float64(row.GzipBytes))
			table.addMarked(mark, row.Format, row.Library, row.Format, units.Bytes(float64(row.Bytes)), gzipped)
			chart.Points = append(chart.Points, Point{Label: row.Library, Format: row.Format, Value: float64(row.GzipBytes), Text: gzipped, Mark: mark})
		}
		section.Figures = append(section.Figures, Figure{Title: rows[0].Language, Table: table, Charts: []Chart{chart}})
	}
	return section
}
