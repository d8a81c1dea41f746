package speed_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

type object = map[string]any

// openAPIDocument writes a document with no examples, and returns its path. Each type has an operation for a page
// and one for a record, and refers to another type, so that most of them lead far.
func openAPIDocument(b *testing.B, operations int) string {
	b.Helper()
	random, types := rand.New(rand.NewPCG(1, 1)), operations/2
	ref := func(n int) object { return object{"$ref": fmt.Sprint("#/components/schemas/Thing", n)} }
	get := func(schema object) object {
		content := object{"application/json": object{"schema": schema}}
		return object{"get": object{"responses": object{"200": object{"description": "OK", "content": content}}}}
	}
	paths, schemas := object{}, object{}
	for n := range types {
		schemas[fmt.Sprint("Thing", n)] = object{"type": "object", "properties": object{
			"id":                   object{"type": "integer", "format": "int64"},
			"name":                 object{"type": "string"},
			"email":                object{"type": "string", "format": "email"},
			"created":              object{"type": "string", "format": "date-time"},
			"price":                object{"type": "number"},
			"active":               object{"type": "boolean"},
			"tags":                 object{"type": "array", "items": object{"type": "string"}},
			fmt.Sprint("label", n): object{"type": "string"},
			"owner":                ref(random.IntN(types)),
		}}
		paths[fmt.Sprint("/things", n)] = get(object{"type": "array", "items": ref(n)})
		paths[fmt.Sprint("/things", n, "/{id}")] = get(ref(n))
	}
	text, err := json.Marshal(object{"openapi": "3.0.3", "info": object{"title": "Things", "version": "1"}, "paths": paths, "components": object{"schemas": schemas}})
	check(b, err)
	path := filepath.Join(b.TempDir(), "openapi.json")
	check(b, os.WriteFile(path, text, 0o644))
	return path
}
