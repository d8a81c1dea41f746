package workload

import (
	"cmp"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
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

// InWords is what progress and warnings call a payload: an endpoint by its name, and others by what they hold.
// It walks the payload, so call it outside what is timed.
func (p Payload) InWords() string {
	body := "the " + cmp.Or(p.Direction, results.Reply)
	switch {
	case p.Name == Single:
		return "single records"
	case p.Route != "" || len(p.Values) != 1:
		return p.Name
	}
	if key, items := longestList(p.Message, p.Values[0], p.Records); items > 0 {
		return body + " with " + units.Count(items) + " " + key
	}
	if p.Records > 1 {
		return body + " of " + units.Plural(p.Records, "record")
	}
	return body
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
