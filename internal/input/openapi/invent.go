package openapi

import (
	"cmp"
	"errors"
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
	mostRecursion     = 2
	mostDepth         = 20
	valuesPerRecord   = 1000
	valuesPerDocument = 200_000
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
	// allowance is about how many values the samples may have together.
	allowance int
	open      []place
	// budget is how many more values the record may have, and made how many the samples have so far.
	budget, made int
	paged        bool
	// shown holds the examples that have been used. Repeating one would flatter compression.
	shown map[place]bool
	err   error
}

func (in *inventor) invent(schema value) (samples [][]byte, err error) {
	s := in.flatten(schema)
	if s.kind() == "" {
		return nil, cmp.Or(in.err, errors.New("it has no example, and no schema that says what it holds"))
	}
	for len(samples) < syntheticSamples && in.made*(len(samples)+1) <= in.allowance*len(samples) {
		in.budget, in.paged, in.shown = min(valuesPerRecord, in.allowance), false, map[place]bool{}
		root, _ := in.value(s, "", "")
		samples = append(samples, root.AppendJSON(nil))
	}
	if in.err != nil {
		return nil, in.err
	}
	return samples, nil
}

func (in *inventor) flatten(schema value) flat {
	s, err := flatten(schema, firstChoice)
	in.err = cmp.Or(in.err, err)
	return s
}

// value makes what stands under the key name, in an object that stands under owner. It reports false
// where the value is to be left out.
func (in *inventor) value(s flat, owner, name string) (input.Node, bool) {
	kind := s.kind()
	in.made++
	if constant := s.get("const"); constant.exists() {
		return constant.Node, true
	}
	if allowed := s.get("enum"); allowed.Len() > 0 {
		return allowed.Items()[in.IntN(allowed.Len())], true
	}
	for _, example := range s.examples() {
		example = example.unwrap()
		if !in.shown[example.place()] && (kind == "" || example.Kind == nodeKinds[kind]) {
			in.shown[example.place()] = true
			return example.Node, true
		}
	}
	switch kind {
	case "object", "array":
		return in.container(s, name)
	case "integer", "number":
		low, high := s.bound("minimum", "exclusiveMinimum"), s.bound("maximum", "exclusiveMaximum")
		return input.Node{Kind: input.Number, Text: in.Number(name, kind == "integer", low, high)}, true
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
	if in.budget <= 0 || copies >= mostRecursion || len(in.open) >= mostDepth {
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
	properties := s.properties()
	in.budget -= len(properties)
	for _, property := range properties {
		if of := in.flatten(property); !of.isHidden(in.direction) {
			add(property.Key, of)
		}
	}
	if further := in.flatten(s.get("additionalProperties")); len(properties) == 0 && further.kind() != "" {
		for range 3 {
			in.budget--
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
			in.budget = min(valuesPerRecord, 1+in.allowance/pageLength)
		}
		if element, made := in.value(of, name, name); made {
			elements = append(elements, element)
			in.budget--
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
