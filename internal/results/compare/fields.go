package compare

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
)

// Field is one that made its payload grow, in uncompressed bytes of one format.
type Field struct {
	Payload string `json:"payload"`
	Format  string `json:"format"`
	Field   string `json:"field"`
	// Old is 0 for a new field.
	Old int `json:"old"`
	New int `json:"new"`
}

// mostFields is how many are named for one payload.
const mostFields = 5

// grownFields names the fields that grew the most in each payload that grew, the worst payload first.
func grownFields(before, after *results.Results) []Field {
	olds, news := fieldsByPayload(before), fieldsByPayload(after)
	var grown [][]Field
	for _, payload := range after.Workload.Payloads {
		old, now := olds[payload.Name], news[payload.Name]
		if len(old) > 0 && total(now) > total(old) && old[0].Format == now[0].Format {
			most := cmp.Or(before.Workload.MostFields, results.MostFields(len(before.Workload.Payloads)))
			grown = append(grown, grownIn(old, now, len(old)-1 != most))
		}
	}
	grown = slices.DeleteFunc(grown, func(fields []Field) bool { return len(fields) == 0 })
	slices.SortStableFunc(grown, func(a, b []Field) int { return byGrowth(a[0], b[0]) })
	return slices.Concat(grown...)
}

func grownIn(old, now []results.FieldSize, complete bool) (fields []Field) {
	had := map[string]int{}
	lightest := total(old)
	for _, row := range old {
		had[row.Field] = row.Bytes
		if row.Field != results.OtherFields && row.CompressedBytes == 0 {
			lightest = min(lightest, row.Bytes)
		}
	}
	for _, row := range now {
		bytes, listed := had[row.Field]
		// A list of the heaviest hides the rest, so a light field may have been there all along.
		hidden := !listed && !complete && row.Bytes <= lightest
		if row.Bytes > bytes && row.Field != results.OtherFields && !hidden {
			fields = append(fields, Field{Payload: row.Payload, Format: row.Format, Field: row.Field, Old: bytes, New: row.Bytes})
		}
	}
	slices.SortStableFunc(fields, byGrowth)
	return fields[:min(len(fields), mostFields)]
}

func byGrowth(a, b Field) int { return cmp.Compare(b.New-b.Old, a.New-a.Old) }

// fieldsByPayload keeps each payload's first format, which is JSON unless the run left that out.
func fieldsByPayload(r *results.Results) map[string][]results.FieldSize {
	all := map[string][]results.FieldSize{}
	for _, row := range r.FieldSizes {
		if rows := all[row.Payload]; len(rows) == 0 || rows[0].Format == row.Format {
			all[row.Payload] = append(rows, row)
		}
	}
	return all
}

func total(rows []results.FieldSize) (bytes int) {
	for _, row := range rows {
		bytes += row.Bytes
	}
	return bytes
}
