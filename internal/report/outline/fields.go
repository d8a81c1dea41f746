package outline

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

// FieldsID names the section on where the bytes go.
const FieldsID = "fields"

// listedFields is how many of the largest fields get a row.
const listedFields = 10

func fieldPayload(row results.FieldSize) string { return row.Payload }

func fields(r *results.Results) Section {
	section := Section{ID: FieldsID, Title: "Where the bytes go", foldsOthers: true,
		Intro: "What the gzipped JSON would lose without each field, and the field's bytes in each format before compression, " +
			"keys and tags included. Dropping a heavy field can save more than a new format."}
	for _, rows := range inEndpointOrder(r, lists.GroupBy(r.FieldSizes, fieldPayload), fieldPayload) {
		name := rows[0].Payload
		section.addFigure(r, name, func() Figure { return fieldSizes(subject(r, name), largestFields(rows), changeFor(r, name, "")) })
	}
	for i, figure := range section.Figures {
		section.Figures[i].PageOnly = figure.Secondary
	}
	return section
}

// largestFields groups the rows by field, the heaviest once compressed first, and adds the small ones to the remainder.
func largestFields(rows []results.FieldSize) [][]results.FieldSize {
	byField := lists.GroupBy(lists.Keep(rows, func(row results.FieldSize) bool { return row.Field != results.OtherFields }),
		func(row results.FieldSize) string { return row.Field })
	slices.SortStableFunc(byField, func(a, b []results.FieldSize) int {
		return cmp.Or(cmp.Compare(compressedBytes(b), compressedBytes(a)), cmp.Compare(b[0].Bytes, a[0].Bytes))
	})
	listed := min(len(byField), listedFields)
	rest := lists.Keep(rows, func(row results.FieldSize) bool { return row.Field == results.OtherFields })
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

func compressedBytes(field []results.FieldSize) float64 {
	row, _ := lists.First(field, func(row results.FieldSize) bool { return row.CompressedBytes > 0 })
	return float64(row.CompressedBytes)
}

func fieldSizes(title string, byField [][]results.FieldSize, c change) Figure {
	figure := Figure{Title: title}
	for _, field := range byField {
		cells := []cell{label("field").has(field[0].Field), number("gzipped").bytes(compressedBytes(field))}
		for _, row := range field {
			cells = append(cells, ofFormat(row.Format, row.Format, c.markFormat(row.Format)).has(units.Bytes(float64(row.Bytes))))
		}
		figure.Table.addCells("", cells...)
	}
	return figure
}
