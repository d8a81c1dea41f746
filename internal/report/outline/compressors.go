package outline

import (
	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

func compressors(r *results.Results) Section {
	section := Section{ID: "compression", Title: "Compression time", foldsOthers: true,
		Intro: "Time to compress one message, then to undo it. A plain memory copy is the least that any codec could take."}
	payload := func(row results.Compressor) string { return row.Payload }
	for _, rows := range inEndpointOrder(r, groups(r.Compressors, payload), payload) {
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
	figure.Table.Columns = []Column{label("format")}
	for _, format := range distinct(rows, func(row results.Compressor) string { return row.Format }) {
		figure.Table.Add(format, format)
	}
	for _, column := range groups(rows, results.Compressor.Coding) {
		name := codingName(column[0].Coding(), codings)
		isCopy := name == uncompressed
		if isCopy {
			figure.Table.Columns = append(figure.Table.Columns, number("memory copy"))
		} else {
			figure.Table.Columns = append(figure.Table.Columns, number(name), optional("undo "+name))
		}
		for i := range figure.Table.Rows {
			line := &figure.Table.Rows[i]
			row, found := find(column, func(row results.Compressor) bool { return row.Format == line.Format })
			mark := when(found && !isCopy, c.markCompressor(row))
			line.extend(when(found, units.Nanoseconds(row.CompressNS)), mark)
			if !isCopy {
				line.extend(when(found, units.Nanoseconds(row.DecompressNS)), "")
			}
		}
	}
	return figure
}
