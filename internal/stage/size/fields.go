package size

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// detail is how many of a payload's fields get a row, and how many are tried for their compressed cost.
type detail struct{ listed, tried int }

// detailOf spends the most on the first payloads, which are an API's heaviest.
func detailOf(rank, payloads int, isFirstFormat bool) detail {
	const leading = 20
	switch {
	case rank == 0:
		return detail{listed: math.MaxInt, tried: 8}
	case !isFirstFormat:
		return detail{}
	case rank < leading:
		return detail{listed: results.MostFields(payloads), tried: 8}
	default:
		return detail{listed: results.MostFields(payloads), tried: 3}
	}
}

// fieldSizes lists a payload's fields, the heaviest first, and then the bytes that none of those takes.
func fieldSizes(payload workload.Payload, f format.Format, messages [][]byte, d detail) (rows []results.FieldSize) {
	weights := weighFields(payload, f)
	var compressed map[string]int
	if f.Name == format.JSON {
		compressed = weighCompressed(payload, messages, weights, d.tried)
	}
	for name, weight := range weights {
		row := results.FieldSize{Payload: payload.Name, Format: f.Name, Field: name, Bytes: weight / len(messages)}
		row.CompressedBytes = meanOf(compressed[name], messages)
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b results.FieldSize) int {
		return cmp.Or(b.CompressedBytes-a.CompressedBytes, b.Bytes-a.Bytes, cmp.Compare(a.Field, b.Field))
	})
	rows = rows[:min(d.listed, len(rows))]
	other := results.FieldSize{Payload: payload.Name, Format: f.Name, Field: results.OtherFields, Bytes: meanOf(lengthOf(messages), messages)}
	for _, row := range rows {
		other.Bytes -= row.Bytes
	}
	return slices.Concat(rows, []results.FieldSize{other})
}

func nameOf(f *schema.Field) string { return string(f.Desc.ContainingMessage().Name()) + "." + f.Key }

// tally is what one field came to: how often it held something, and its bytes then.
type tally struct {
	leaf         bool
	count, bytes int
}

// weighFields adds up the fields that hold no further record, under names such as Order.total.
func weighFields(payload workload.Payload, f format.Format) map[string]int {
	weigh := f.NewWeigher()
	seen, tallies := map[*schema.Message]int{}, map[*schema.Message][]tally{}
	var visit func(m *schema.Message, v schema.Value)
	visit = func(m *schema.Message, v schema.Value) {
		if seen[m]++; seen[m] == 1 {
			for _, field := range m.Fields {
				tallies[m] = append(tallies[m], tally{leaf: isLeaf(field)})
			}
		}
		fields := tallies[m]
		for field, content := range m.Filled(v) {
			if t := &fields[field.Index]; !t.leaf {
				field.EachMessage(content, visit)
			} else if m.Shape == schema.Record {
				t.count, t.bytes = t.count+1, t.bytes+weigh(field, content)
			}
		}
	}
	for _, v := range payload.Values {
		visit(payload.Message, v)
	}
	weights := map[string]int{}
	for m, fields := range tallies {
		for i, t := range fields {
			if t.leaf && m.Shape == schema.Record {
				weights[nameOf(m.Fields[i])] += t.bytes + (seen[m]-t.count)*weigh(m.Fields[i], schema.Value{})
			}
		}
	}
	return weights
}

func isLeaf(f *schema.Field) bool { return !holdsRecord(f.Message, map[*schema.Message]bool{}) }

func holdsRecord(m *schema.Message, seen map[*schema.Message]bool) bool {
	if m == nil || m.WellKnown || seen[m] {
		return false
	}
	seen[m] = true
	return m.Shape == schema.Record || slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return holdsRecord(f.Message, seen) })
}
