package openapi

import (
	"whichwire/internal/input"
	"whichwire/internal/input/infer"
)

// declarer turns schemas into types for one direction, each schema once.
type declarer struct {
	direction string
	made      map[place]*infer.Declared
}

func newDeclarer(direction string) *declarer {
	return &declarer{direction, map[place]*infer.Declared{}}
}

// declare returns nil for a schema that is missing or broken, which leaves the type to the samples.
func (d *declarer) declare(schema value) *infer.Declared {
	if target, err := schema.resolve(); err == nil && !schema.get("properties").exists() {
		schema = target
	}
	if made := d.made[schema.place()]; made != nil {
		return made
	}
	s, _ := flatten(schema, everyChoice)
	if len(s) == 0 {
		return nil
	}
	made := &infer.Declared{Kind: nodeKinds[s.kind()], Nullable: s.allowsNull()}
	d.made[schema.place()] = made
	switch format := s.get("format").Text; s.kind() {
	case "number":
		made.Number = "double"
	case "integer":
		made.Number = map[string]string{"int32": "int32", "int64": "int64", "uint32": "int64", "uint64": "int64"}[format]
	case "array":
		made.Of = d.declare(s.get("items"))
	case "object":
		for _, property := range s.properties() {
			if of, _ := flatten(property, firstChoice); !of.isHidden(d.direction) {
				made.Properties = append(made.Properties, infer.Property{Key: property.Key, Declared: d.declare(property)})
			}
		}
		if further := d.declare(s.get("additionalProperties")); len(s.properties()) == 0 && further != nil && further.Kind != input.Null {
			made.Of = further
		}
	}
	return made
}

// conform respells an example's scalars as their schema declares them, since YAML makes it easy to write
// 12345 for a string and "7" for a number. Where the schema offers a choice, the example has made it.
func conform(example input.Node, schema value) input.Node {
	s, _ := flatten(schema, firstChoice)
	if len(s) == 0 || s.offersChoice() {
		return example
	}
	switch declared := nodeKinds[s.kind()]; {
	case example.Kind == input.Array || example.Kind == input.Object:
		items := example.Items()
		for i, item := range items {
			items[i] = conform(item, s.schemaOf(example.Kind, item.Key))
			items[i].Key = item.Key
		}
		return input.Container(example.Kind, items)
	case declared == input.String && example.Kind != input.Null,
		declared == input.Number && isNumber(example.Text),
		declared == input.Bool && (example.Text == "true" || example.Text == "false"):
		example.Kind = declared
	}
	return example
}

// schemaOf returns the schema of an array's element, or of an object's member.
func (s flat) schemaOf(container input.Kind, key string) value {
	if container == input.Array {
		return s.get("items")
	}
	for _, part := range s {
		if property := part.get("properties").get(key); property.exists() {
			return property
		}
	}
	return s.get("additionalProperties")
}
