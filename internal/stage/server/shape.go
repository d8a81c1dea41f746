package server

import (
	"fmt"
	"slices"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// storedShape lists the facts that reading a stored record depends on. Durable stores hold records in
// the user's JSON shape, so keys, types and notations count, and field numbers don't. A schema can
// read a store when it has every line that the store has.
func storedShape(w *workload.Workload) []string {
	key := "key: position"
	if w.KeyField != nil {
		key = fmt.Sprintf("key: %q", w.KeyField.Key)
	}
	lines := []string{key, "record: " + string(w.Record.Desc.Name())}
	seen := map[*schema.Message]bool{}
	var walk func(m *schema.Message)
	walk = func(m *schema.Message) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, f := range m.Fields {
			lines = append(lines, fmt.Sprintf("%s.%q: %s", m.Desc.Name(), f.Key, storedType(f)))
			if f.Message != nil {
				walk(f.Message)
			}
			if f.Enum != nil {
				for _, value := range f.Enum.Values {
					lines = append(lines, fmt.Sprintf("%s.%s = %d", f.Enum.Desc.Name(), value.Name, value.Number))
				}
			}
		}
	}
	walk(w.Record)
	slices.Sort(lines)
	return slices.Compact(lines)
}

func storedType(f *schema.Field) string {
	name := schema.Scalar(f.Kind).String()
	switch {
	case f.Message != nil:
		name = string(f.Message.Desc.Name())
	case f.Enum != nil && f.EnumNumbers:
		name = "number of " + string(f.Enum.Desc.Name())
	case f.Enum != nil:
		name = "name of " + string(f.Enum.Desc.Name())
	case f.Quoted:
		name = "quoted " + name
	}
	switch {
	case f.List:
		return "list of " + name
	case f.IsMap():
		return fmt.Sprintf("map from %s to %s", schema.Scalar(f.MapKey), name)
	case f.Oneof != nil:
		return name + " in oneof " + f.Oneof.Ident.Snake
	case f.Optional && f.Message == nil:
		return "optional " + name
	default:
		return name
	}
}
