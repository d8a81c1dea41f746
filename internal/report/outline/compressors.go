package outline

import (
	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// CompressionID names the section on compression time.
const CompressionID = "compression"

func compressors(r *results.Results) Section {
	section := Section{ID: CompressionID, Title: "Compression time",
		Intro: "Time to compress one message, then to undo it. A plain memory copy is the floor for any codec."}
	for _, rows := range groups(r.Compressors, func(row results.Compressor) string { return row.Payload }) {
		figure := compressorFigure(rows)
		figure.Secondary = mainPayload(r) != "" && rows[0].Payload != mainPayload(r)
		section.Figures = append(section.Figures, figure)
	}
	return section
}

func compressorFigure(rows []results.Compressor) Figure {
	figure := Figure{Title: "payload " + rows[0].Payload}
	figure.Table.Columns = []Column{label("format")}
	for _, format := range distinct(rows, func(row results.Compressor) string { return row.Format }) {
		figure.Table.Add(format, format)
	}
	for _, column := range groups(rows, func(row results.Compressor) string { return row.Compression }) {
		name := column[0].Compression
		isCopy := name == uncompressed
		if isCopy {
			figure.Table.Columns = append(figure.Table.Columns, number("memory copy"))
		} else {
			figure.Table.Columns = append(figure.Table.Columns, number(name), number("undo "+name))
		}
		chart := Chart{Kind: Bars, Title: "compress with " + name, Unit: "ns"}
		for i := range figure.Table.Rows {
			line := &figure.Table.Rows[i]
			row, found := find(column, func(row results.Compressor) bool { return row.Format == line.Format })
			line.Cells = append(line.Cells, when(found, units.Nanoseconds(row.CompressNS)))
			if !isCopy {
				line.Cells = append(line.Cells, when(found, units.Nanoseconds(row.DecompressNS)))
			}
			if found {
				chart.Points = append(chart.Points, Point{Label: row.Format, Format: row.Format, Value: row.CompressNS, Text: units.Nanoseconds(row.CompressNS)})
			}
		}
		if !isCopy {
			figure.Charts = append(figure.Charts, chart)
		}
	}
	figure.Charts = onOneScale(figure.Charts)
	return figure
}
