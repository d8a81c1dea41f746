package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func bundles(r *results.Results) Section {
	section := Section{ID: "bundle", Title: "Added to the page",
		Intro: "The script that each library adds to a web page, minified. A visitor downloads it before the first reply can be read."}
	for _, rows := range lists.GroupBy(r.Bundles, func(row results.Bundle) string { return row.Language }) {
		slices.SortStableFunc(rows, func(a, b results.Bundle) int { return cmp.Compare(a.GzipBytes, b.GzipBytes) })
		var table Table
		for _, row := range rows {
			table.addCells(row.Format, label("library").marked(row.Library, markLibrary(r, "", row.Language, row.Library)), text("format").has(row.Format),
				number("script").has(units.Bytes(float64(row.Bytes))), number("with gzip").has(units.Bytes(float64(row.GzipBytes))))
		}
		section.Figures = append(section.Figures, Figure{Title: rows[0].Language, Table: table})
	}
	return section
}
