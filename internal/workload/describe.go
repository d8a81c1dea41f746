package workload

import (
	"whichwire/internal/results"
	"whichwire/internal/schema"
)

func (w *Workload) describePayload(p Payload) results.Payload {
	described := results.Payload{Name: p.Name, Records: p.Records, Direction: p.Direction, Peek: w.Peeks[p.Message].Spell(p.Message)}
	if p.Message.Shape == schema.Record {
		described.Message = string(p.Message.Desc.FullName())
	}
	if len(p.Values) == 1 {
		described.ItemsField, described.Items = longestList(p.Message, p.Values[0], p.Records)
	}
	return described
}

// longestList finds the field that holds the longest list, and counts its items throughout the message.
func longestList(m *schema.Message, v schema.Value, records int) (key string, items int) {
	var longest *schema.Field
	most, totals := 0, map[*schema.Field]int{}
	m.Walk(v, func(parent *schema.Message, field *schema.Field, content schema.Value) bool {
		if !field.List || parent.Shape != schema.Record {
			return true
		}
		length := len(content.Items())
		totals[field] += length
		if length > most {
			longest, most = field, length
		}
		return true
	})
	// A list that is shorter than the payload's own says nothing more about its size.
	if most <= records {
		return "", 0
	}
	return longest.Key, totals[longest]
}
