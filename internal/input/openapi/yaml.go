package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"whichwire/internal/input"
	"whichwire/internal/sys/badinput"
)

// AsJSON returns a document in YAML as JSON, and any other content as it is.
func AsJSON(name string, content []byte) ([]byte, error) {
	text, err := input.Text(name, content)
	if err != nil || isJSON(text) {
		return content, err
	}
	root, err := parse(name, text)
	return root.AppendJSON(nil), err
}

func parse(name, text string) (input.Node, error) {
	if isJSON(text) {
		doc, err := input.ParseJSON(name, []byte(text))
		if err != nil {
			return input.Node{}, err
		}
		return doc.Root, nil
	}
	var outline yaml.Node
	if err := yaml.Unmarshal([]byte(text), &outline); err != nil {
		return input.Node{}, badinput.Errorf("%s: %v; mend it there", name, err)
	}
	c := converter{anchors: map[*yaml.Node]converted{}}
	root := c.convert(&outline)
	if root.size > mostAliasGrowth*len(text) {
		return input.Node{}, badinput.Errorf("%s: its aliases make it more than %d times as large; write $ref in their place", name, mostAliasGrowth)
	}
	return root.Node, nil
}

const mostAliasGrowth = 100

// converted is a tree, with about the bytes that it would take with its aliases written out.
type converted struct {
	input.Node
	size int
}

type converter struct {
	anchors map[*yaml.Node]converted
	made    uint32
}

// convert gives each node an Offset of its own, as it would have in JSON. An alias inside its own anchor is null.
func (c *converter) convert(n *yaml.Node) (out converted) {
	switch n.Kind {
	case yaml.AliasNode:
		return c.anchors[n.Alias]
	case yaml.DocumentNode:
		return c.convert(n.Content[0])
	case yaml.ScalarNode:
		out = converted{scalar(n), len(n.Value) + 1}
	default:
		out = c.container(n)
	}
	c.made++
	if out.Offset = c.made; n.Anchor != "" {
		c.anchors[n] = out
	}
	return out
}

func (c *converter) container(n *yaml.Node) converted {
	kind, step := input.Array, 1
	if n.Kind == yaml.MappingNode {
		kind, step = input.Object, 2
	}
	var items []input.Node
	size := 1
	for entry := range slices.Chunk(n.Content, step) {
		item := c.convert(entry[step-1])
		if kind == input.Object {
			item.Key = entry[0].Value
		}
		size = min(size+item.size+len(item.Key), mostAliasGrowth*input.MaxBytes)
		if kind == input.Object && entry[0].Tag == "!!merge" {
			items = merge(items, item.Node)
		} else {
			items = append(items, item.Node)
		}
	}
	if kind == input.Object {
		items = keepLast(items)
	}
	return converted{input.Container(kind, items), size}
}

// merge puts the members of a "<<" first, so that the mapping's own replace them.
func merge(own []input.Node, from input.Node) []input.Node {
	if from.Kind == input.Object {
		return append(from.Items(), own...)
	}
	for _, mapping := range from.All() {
		own = append(mapping.Items(), own...)
	}
	return own
}

func keepLast(members []input.Node) (kept []input.Node) {
	at := map[string]int{}
	for _, member := range members {
		if i, seen := at[member.Key]; seen {
			kept[i] = member
		} else {
			at[member.Key], kept = len(kept), append(kept, member)
		}
	}
	return kept
}

func isNumber(text string) bool {
	return text == strings.TrimSpace(text) && jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid()
}

// scalar keeps a number's own digits. One that JSON can't spell, such as the postcode 01234, stays text.
func scalar(n *yaml.Node) input.Node {
	var truth bool
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return input.Node{}
	case tag == "!!bool" && n.Decode(&truth) == nil:
		return input.Node{Kind: input.Bool, Text: fmt.Sprint(truth)}
	case (tag == "!!int" || tag == "!!float") && isNumber(n.Value):
		return input.Node{Kind: input.Number, Text: n.Value}
	default:
		return input.Node{Kind: input.String, Text: n.Value}
	}
}
