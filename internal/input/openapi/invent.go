package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"whichwire/internal/input"
	"whichwire/internal/input/fake"
	"whichwire/internal/results"
)

const (
	syntheticSamples = 3
	pageLength       = 20
	// These bound what is made, so that circular and sprawling schemas end.
	mostRecursion       = 2
	mostDepth           = 20
	containersPerRecord = 100
)

// pageKey matches the keys under which a reply holds its page of records.
var pageKey = regexp.MustCompile(`^(data|items|results|records|content|value|entries|edges|rows|hits)$`)

// textKinds maps a string's format to a kind of fake text.
var textKinds = map[string]string{
	"date": "date", "date-time": "datetime", "email": "email", "uuid": "uuid", "uri": "url", "url": "url",
	"hostname": "domain", "ipv4": "ip", "byte": "token", "password": "token",
}

var nodeKinds = map[string]input.Kind{
	"object": input.Object, "array": input.Array, "string": input.String, "integer": input.Number, "number": input.Number, "boolean": input.Bool,
}

type inventor struct {
	*fake.Named
	direction string
	open      []place
	budget    int
	paged     bool
	// shown holds the examples that have been used. Repeating one would flatter compression.
	shown map[place]bool
	err   error
}

// invent returns no samples where the schema allows anything.
func invent(schema value, direction string, faker *fake.Named) (samples [][]byte, err error) {
	in := inventor{Named: faker, direction: direction}
	for range syntheticSamples {
		in.budget, in.paged, in.shown = containersPerRecord, false, map[place]bool{}
		s := in.flatten(schema)
		if in.err != nil || s.kind() == "" {
			return nil, in.err
		}
		root, _ := in.value(s, "", "")
		samples = append(samples, root.AppendJSON(nil))
	}
	if in.err != nil {
		return nil, in.err
	}
	return samples, nil
}

func (in *inventor) flatten(schema value) flat {
	s, err := flatten(schema)
	in.err = cmp.Or(in.err, err)
	return s
}

// value makes what stands under the key name, in an object that stands under owner. It reports false
// where the value is to be left out.
func (in *inventor) value(s flat, owner, name string) (input.Node, bool) {
	kind := s.kind()
	if constant := s.get("const"); constant.exists() {
		return constant.Node, true
	}
	if allowed := s.get("enum"); allowed.Len() > 0 {
		return allowed.Items()[in.IntN(allowed.Len())], true
	}
	for _, example := range s.examples() {
		if !in.shown[example.place()] && (kind == "" || example.Kind == nodeKinds[kind]) {
			in.shown[example.place()] = true
			return example.Node, true
		}
	}
	switch kind {
	case "object", "array":
		return in.container(s, name)
	case "integer", "number":
		return input.Node{Kind: input.Number, Text: in.Number(name, kind == "integer", s.number("minimum"), s.number("maximum"))}, true
	case "boolean":
		return input.Node{Kind: input.Bool, Text: strconv.FormatBool(in.IntN(2) == 0)}, true
	case "null":
		return input.Node{}, true
	default:
		text := []rune(in.Text(owner, name, textKinds[s.get("format").Text]))
		return input.Node{Kind: input.String, Text: string(text[:within(len(text), nil, s.number("maxLength"))])}, true
	}
}

func (in *inventor) container(s flat, name string) (input.Node, bool) {
	at, copies := s[len(s)-1].place(), 0
	for _, outer := range in.open {
		if outer == at {
			copies++
		}
	}
	if in.budget--; in.budget < 0 || copies >= mostRecursion || len(in.open) >= mostDepth {
		return input.Node{}, false
	}
	in.open = append(in.open, at)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	if s.kind() == "array" {
		return input.Container(input.Array, in.elements(s, name)), true
	}
	return input.Container(input.Object, in.members(s, name)), true
}

func (in *inventor) members(s flat, owner string) (members []input.Node) {
	add := func(key string, of flat) {
		if member, made := in.value(of, owner, key); made {
			member.Key = key
			members = append(members, member)
		}
	}
	hidden := map[string]string{results.Reply: "writeOnly", results.Request: "readOnly"}[in.direction]
	properties := s.properties()
	for _, property := range properties {
		if of := in.flatten(property); of.get(hidden).Text != "true" {
			add(property.Key, of)
		}
	}
	if further := in.flatten(s.get("additionalProperties")); len(properties) == 0 && further.kind() != "" {
		for range 3 {
			add(in.Key(), further)
		}
	}
	return members
}

func (in *inventor) elements(s flat, name string) (elements []input.Node) {
	var schemas []flat
	for _, item := range s.get("prefixItems").members() {
		schemas = append(schemas, in.flatten(item))
	}
	isPage := false
	if schemas == nil {
		items, length := in.flatten(s.get("items")), 1+in.IntN(3)
		outermost := len(in.open) == 1 || len(in.open) == 2 && pageKey.MatchString(name)
		if isPage = outermost && !in.paged && in.direction == results.Reply; isPage {
			length, in.paged = pageLength, true
		}
		schemas = slices.Repeat([]flat{items}, within(length, s.number("minItems"), s.number("maxItems")))
	}
	for _, of := range schemas {
		if isPage {
			in.budget = containersPerRecord
		}
		if element, made := in.value(of, name, name); made {
			elements = append(elements, element)
		}
	}
	return elements
}

// within applies a schema's bounds to a length, but lets none raise it past a page.
func within(length int, least, most *float64) int {
	if least != nil && *least > float64(length) {
		length = int(min(*least, pageLength))
	}
	if most != nil && *most < float64(length) {
		length = int(max(*most, 0))
	}
	return length
}
