package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// FieldsID names the section on where the bytes go.
const FieldsID = "fields"

// chartedFields is how many of the largest fields get a bar. The table has them all.
const chartedFields = 8

// remainder is the row for what no named field takes. It goes last, whatever its size.
const remainder = "(other)"

func fields(r *results.Results) Section {
	section := Section{ID: FieldsID, Title: "Where the bytes go",
		Intro: "Each field's share of the uncompressed message, with its keys and tags. Dropping a large field can save more than a new format."}
	for _, rows := range groups(r.FieldSizes, func(row results.FieldSize) string { return row.Payload }) {
		section.Figures = append(section.Figures, fieldSizes(rows))
	}
	return section
}

func fieldSizes(rows []results.FieldSize) Figure {
	figure := Figure{Title: "payload " + rows[0].Payload}
	figure.Table.Columns = []Column{text("field")}
	formats := distinct(rows, func(row results.FieldSize) string { return row.Format })
	for _, format := range formats {
		figure.Table.Columns = append(figure.Table.Columns, Column{Name: format, Numeric: true, Format: format})
		figure.Charts = append(figure.Charts, Chart{Kind: Bars, Title: format, Unit: "bytes"})
	}
	byField := groups(rows, func(row results.FieldSize) string { return row.Field })
	weight := func(field []results.FieldSize) int {
		if field[0].Field == remainder {
			return -1
		}
		return field[0].Bytes
	}
	slices.SortStableFunc(byField, func(a, b []results.FieldSize) int { return cmp.Compare(weight(b), weight(a)) })
	for place, field := range byField {
		cells := []string{field[0].Field}
		for i, format := range formats {
			row, found := find(field, func(row results.FieldSize) bool { return row.Format == format })
			size := when(found, units.Bytes(float64(row.Bytes)))
			cells = append(cells, size)
			if found && place < chartedFields {
				figure.Charts[i].Points = append(figure.Charts[i].Points, Point{Label: row.Field, Format: format, Value: float64(row.Bytes), Text: size})
			}
		}
		figure.Table.Add("", cells...)
	}
	figure.Charts = onOneScale(figure.Charts)
	return figure
}
