package openapi

import (
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/fake"
	"whichwire/internal/results"
)

// flat is a schema as the list of those that a value must satisfy: itself, what it refers to, all of its
// allOf, and what is picked of its oneOf or anyOf.
type flat []value

// place tells one schema from another, however each was reached.
type place struct {
	file   *file
	offset uint32
}

func (v value) place() place { return place{v.file, v.Offset} }

func flatten(schema value, pick func(choices []value) []value) (s flat, err error) {
	const mostParts = 200
	for queue := []value{schema}; len(queue) > 0 && len(s) < mostParts; queue = queue[1:] {
		part := queue[0]
		if part.Kind != input.Object || slices.ContainsFunc(s, func(v value) bool { return v.place() == part.place() }) {
			continue
		}
		s = append(s, part)
		target, err := part.follow(part.get("$ref").Text)
		if err != nil {
			return nil, err
		}
		queue = slices.Concat(queue, []value{target}, pick(part.choices()), part.get("allOf").list())
	}
	return s, nil
}

func firstChoice(choices []value) []value { return choices[:min(1, len(choices))] }
func everyChoice(choices []value) []value { return choices }

func (v value) alternatives() []value { return append(v.get("oneOf").list(), v.get("anyOf").list()...) }
func (v value) isNullType() bool      { return v.get("type").Text == "null" }
func (v value) isNullName() bool      { return v.Text == "null" }

// choices are a schema's alternatives, null aside.
func (v value) choices() []value { return slices.DeleteFunc(v.alternatives(), value.isNullType) }

func (s flat) offersChoice() bool {
	types := slices.DeleteFunc(s.get("type").list(), value.isNullName)
	return len(types) > 1 || s.get("prefixItems").exists() || slices.ContainsFunc(s, func(part value) bool { return len(part.choices()) > 1 })
}

func (s flat) allowsNull() bool {
	return s.get("nullable").Text == "true" || slices.ContainsFunc(s.get("type").list(), value.isNullName) ||
		slices.ContainsFunc(s, func(part value) bool { return slices.ContainsFunc(part.alternatives(), value.isNullType) })
}

// isHidden reports whether a property doesn't travel in that direction.
func (s flat) isHidden(direction string) bool {
	if direction == results.Request {
		return s.get("readOnly").Text == "true"
	}
	return s.get("writeOnly").Text == "true"
}

func (s flat) get(keyword string) value {
	for _, part := range s {
		if found := part.get(keyword); found.exists() {
			return found
		}
	}
	return value{}
}

func (s flat) number(keyword string) *float64 {
	number, err := strconv.ParseFloat(s.get(keyword).Text, 64)
	if err != nil {
		return nil
	}
	return &number
}

// bound reads a minimum or a maximum. An exclusive one is a number of its own in OpenAPI 3.1, and a flag in 3.0.
func (s flat) bound(inclusive, exclusive string) fake.Bound {
	if limit := s.number(exclusive); limit != nil {
		return fake.Bound{Limit: limit, Exclusive: true}
	}
	return fake.Bound{Limit: s.number(inclusive), Exclusive: s.get(exclusive).Text == "true"}
}

// kind is the type that the schema names or implies, or empty where it allows anything.
func (s flat) kind() string {
	named := s.get("type")
	for _, choice := range named.members() {
		if choice.Text != "null" {
			return strings.ToLower(choice.Text)
		}
	}
	switch {
	case nodeKinds[named.Text] != input.Null:
		return named.Text
	case s.get("properties").exists(), s.get("additionalProperties").exists():
		return "object"
	case s.get("items").exists(), s.get("prefixItems").exists():
		return "array"
	default:
		return strings.ToLower(named.Text)
	}
}

// properties has each name once, in the document's order.
func (s flat) properties() (all []value) {
	seen := map[string]bool{}
	for _, part := range s {
		for name, property := range part.get("properties").members() {
			if !seen[name] {
				seen[name], all = true, append(all, property)
			}
		}
	}
	return all
}

// examples are those of the schema as a whole. One of an allOf's parts shows only that part.
func (s flat) examples() (all []value) {
	for _, part := range s {
		if example := part.get("example"); example.exists() {
			all = append(all, example)
		}
		if listed := part.get("examples"); listed.Kind == input.Array {
			for _, example := range listed.members() {
				all = append(all, example)
			}
		}
		joined := part.get("allOf")
		if len(all) > 0 || joined.Len() > 1 || part.get("properties").exists() {
			break
		}
	}
	return all
}
