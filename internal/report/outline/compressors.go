package outline

import (
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func compressors(r *results.Results) Section {
	section := Section{ID: "compression", Title: "Compression time", foldsOthers: true,
		Intro: "Time to compress one message, then to undo it. A plain memory copy is the least that any codec could take."}
	payload := func(row results.Compressor) string { return row.Payload }
	for _, rows := range inEndpointOrder(r, lists.GroupBy(r.Compressors, payload), payload) {
		name := rows[0].Payload
		section.addFigure(r, name, func() Figure { return compressorFigure(subject(r, name), rows, changeFor(r, name, "")) })
	}
	for i, figure := range section.Figures {
		section.Figures[i].PageOnly = figure.Secondary || r.Recommendation != nil
	}
	section.Rest = when(r.Recommendation == nil, section.Rest)
	return section
}

func compressorFigure(title string, rows []results.Compressor, c change) Figure {
	figure := Figure{Title: title}
	codings := distinct(rows, results.Compressor.Coding)
	for _, format := range lists.GroupBy(rows, func(row results.Compressor) string { return row.Format }) {
		cells := []cell{label("format").has(format[0].Format)}
		for _, row := range format {
			name, time := codingName(row.Coding(), codings), units.Nanoseconds(row.CompressNS)
			if name == uncompressed {
				cells = append(cells, number("memory copy").has(time))
			} else {
				cells = append(cells, number(name).marked(time, c.markCompressor(row)), optional("undo "+name).has(units.Nanoseconds(row.DecompressNS)))
			}
		}
		figure.Table.addCells(format[0].Format, cells...)
	}
	return figure
}
