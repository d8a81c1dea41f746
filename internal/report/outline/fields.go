package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// FieldsID names the section on where the bytes go.
const FieldsID = "fields"

// The largest fields get a bar, and a few more get a row.
const (
	chartedFields = 8
	listedFields  = 10
)

func fieldPayload(row results.FieldSize) string { return row.Payload }

func fields(r *results.Results) Section {
	section := Section{ID: FieldsID, Title: "Where the bytes go", foldsOthers: true,
		Intro: "Each field's share of the uncompressed message, with its keys and tags. Dropping a large field can save more than a new format."}
	for _, rows := range inEndpointOrder(r, groups(r.FieldSizes, fieldPayload), fieldPayload) {
		name := rows[0].Payload
		section.addFigure(r, name, func() Figure { return fieldSizes(subject(r, name), largestFields(rows), changeFor(r, name, "")) })
	}
	for i, figure := range section.Figures {
		section.Figures[i].PageOnly = figure.Secondary
	}
	return section
}

// largestFields groups the rows by field, the largest first, and adds the small ones to the remainder.
func largestFields(rows []results.FieldSize) [][]results.FieldSize {
	byField := groups(filter(rows, func(row results.FieldSize) bool { return row.Field != results.OtherFields }),
		func(row results.FieldSize) string { return row.Field })
	slices.SortStableFunc(byField, func(a, b []results.FieldSize) int { return cmp.Compare(b[0].Bytes, a[0].Bytes) })
	listed := min(len(byField), listedFields)
	rest := filter(rows, func(row results.FieldSize) bool { return row.Field == results.OtherFields })
	for _, small := range slices.Concat(byField[listed:]...) {
		if i := slices.IndexFunc(rest, func(row results.FieldSize) bool { return row.Format == small.Format }); i >= 0 {
			rest[i].Bytes += small.Bytes
		}
	}
	if len(rest) == 0 {
		return byField[:listed]
	}
	return append(byField[:listed], rest)
}

func fieldSizes(title string, byField [][]results.FieldSize, c change) Figure {
	figure := Figure{Title: title}
	figure.Table.Columns = []Column{label("field")}
	formats := distinct(slices.Concat(byField...), func(row results.FieldSize) string { return row.Format })
	for _, format := range formats {
		mark := c.markFormat(format)
		figure.Table.Columns = append(figure.Table.Columns, Column{Name: format, Numeric: true, Format: format, Mark: mark})
		figure.Charts = append(figure.Charts, Chart{Kind: Bars, Title: format + when(mark != "", " ("+string(mark)+")"), Unit: "bytes"})
	}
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
