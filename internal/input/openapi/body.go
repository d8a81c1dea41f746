package openapi

import (
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
)

// body is what a Response or a Request Body object says of its JSON.
type body struct {
	isJSON   bool
	schema   value
	examples []input.Node
	err      error
}

func (b body) isAbsent() bool { return !b.isJSON && b.err == nil }

// replyOf takes the first success whose JSON is described. The default reply is an error, unless it stands alone.
func replyOf(operation value) (first body) {
	operation, err := operation.resolve()
	if err != nil {
		return body{err: err}
	}
	responses := operation.get("responses")
	for status, response := range responses.members() {
		if !strings.HasPrefix(status, "2") && (status != "default" || responses.Len() > 1) {
			continue
		}
		found := bodyOf(response)
		if s, _ := flatten(found.schema, firstChoice); len(found.examples) > 0 || s.kind() != "" {
			return found
		} else if first.isAbsent() {
			first = found
		}
	}
	return first
}

func bodyOf(owner value) body {
	owner, err := owner.resolve()
	media := jsonMedia(owner.get("content"))
	return body{isJSON: media.exists(), schema: media.get("schema"), examples: examples(media), err: err}
}

// jsonMedia falls back on */*, which Spring writes for JSON, where that describes an object or an array.
func jsonMedia(content value) value {
	if plain := content.get("application/json"); plain.exists() {
		return plain
	}
	for mediaType, media := range content.members() {
		if (api.Body{ContentType: mediaType}).IsJSON() {
			return media
		}
	}
	anything := content.get("*/*")
	if s, err := flatten(anything.get("schema"), firstChoice); err == nil && (s.kind() == "object" || s.kind() == "array") {
		return anything
	}
	return value{}
}

// examples are the media type's own, or else its schema's. One that can't be reached is passed over.
func examples(media value) (samples []input.Node) {
	s, _ := flatten(media.get("schema"), firstChoice) // a broken schema matters only where there is no example
	own := []value{media.get("example")}
	for _, example := range media.get("examples").members() {
		example, _ = example.resolve()
		own = append(own, example.content())
	}
	for _, candidates := range [][]value{own, s.examples()} {
		for _, example := range candidates {
			if sample, found := asSample(example.unwrap(), s.kind()); found {
				samples = append(samples, sample)
			}
		}
		if len(samples) > 0 {
			break
		}
	}
	return samples
}

// content is what an Example object holds.
func (v value) content() value {
	if external, _ := v.follow(v.get("externalValue").Text); external.exists() && !v.get("value").exists() {
		return external
	}
	return v.get("value")
}

// unwrap follows an example that is a $ref, which isn't allowed but is often written. It may lead to an
// Example object, which has no keys but its own.
func (v value) unwrap() value {
	if !v.get("$ref").exists() {
		return v
	}
	target, _ := v.resolve()
	for key := range target.members() {
		if !slices.Contains([]string{"summary", "description", "value", "externalValue"}, key) && !strings.HasPrefix(key, "x-") {
			return target
		}
	}
	if content := target.content(); content.exists() {
		return content
	}
	return target
}

// asSample reads JSON that is written inside a string. Other text is a remark, unless a string is due.
func asSample(example value, kind string) (sample input.Node, found bool) {
	if example.Kind != input.String || kind == "string" {
		return example.Node, example.Kind != input.Null
	}
	doc, err := input.ParseJSON("example", []byte(example.Text))
	if err != nil {
		return sample, false
	}
	return doc.Root, true
}
