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
		for _, row := range rows {
			mark := markLibrary(r, "", row.Language, row.Library)
			table.addMarked(mark, row.Format, row.Library, row.Format, units.Bytes(float64(row.Bytes)), units.Bytes(float64(row.GzipBytes)))
		}
		section.Figures = append(section.Figures, Figure{Title: rows[0].Language, Table: table})
	}
	return section
}
