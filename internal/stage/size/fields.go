package size

import (
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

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
				tallies[m] = append(tallies[m], tally{leaf: !holdsRecord(field.Message, map[*schema.Message]bool{})})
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
				weights[string(m.Desc.Name())+"."+m.Fields[i].Key] += t.bytes + (seen[m]-t.count)*weigh(m.Fields[i], schema.Value{})
			}
		}
	}
	return weights
}

func holdsRecord(m *schema.Message, seen map[*schema.Message]bool) bool {
	if m == nil || m.WellKnown || seen[m] {
		return false
	}
	seen[m] = true
	return m.Shape == schema.Record || slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return holdsRecord(f.Message, seen) })
}
