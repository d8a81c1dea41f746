package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
)

const petsDocument = `openapi: 3.1.0
info: {title: Pets, version: "1"}
servers: [{url: "SERVER"}]
paths:
  /pets/{name}:
    get:
      responses:
        404: {content: {application/json: {example: {error: gone}}}}
        200:
          content:
            application/json:
              example: &rex {z: 9007199254740993, born: 2020-01-02, zip: 01234, tame: True}
    delete: {responses: {204: {description: gone}}}
  /pets:
    get:
      responses:
        2XX: {content: {application/vnd.pets+json: {schema: {type: array, items: {$ref: "parts/pet.json#/Pet"}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "parts/pet.json#/Pet"}}}}
      responses:
        201: {content: {application/json: {examples: {a: {value: '{"id": 1}'}, b: {value: {<<: *rex, z: 2}}}}}}
  /remote: {get: {responses: {200: {content: {application/json: {schema: {$ref: "SERVER/pet.json"}}}}}}}
  /lost: {get: {responses: {200: {$ref: "#/components/responses/Lost"}}}}
  /loop: {get: {responses: {200: {$ref: "#/paths/~1loop/get/responses/200"}}}}
`

const petSchema = `{"Pet":{"allOf":[{"$ref":"#/Named"},{"properties":{
	"id":{"type":"integer","readOnly":true}, "password":{"type":"string","writeOnly":true},
	"kind":{"enum":["cat"]}, "legs":{"type":["integer","null"],"minimum":4,"maximum":4},
	"mother":{"oneOf":[{"type":"null"},{"$ref":"#/Pet"}]}, "young":{"type":"array","items":{"$ref":"#/Pet"}}}}]},
	"Named":{"type":"object","properties":{"name":{"type":"string"}}}}`

func TestOpenAPIGivesExamplesOrSyntheticData(t *testing.T) {
	t.Parallel()
	named := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host that the document names was called") }))
	defer named.Close()
	dir := folder(t, map[string]string{"pets.yaml": strings.ReplaceAll(petsDocument, "SERVER", named.URL), "parts/pet.json": petSchema})
	path := filepath.Join(dir, "pets.yaml")
	for _, input := range []string{path, dir} {
		r := clitest.Results(t, "size", input)
		hasEndpoints(t, r, "GET /pets 0/3", "GET /pets/{name} 0/1", "POST /pets (request) 0/3", "POST /pets 0/2")
		contains(t, warningsOf(r), "GET /remote is left out", "nothing is fetched", "GET /lost is left out", "GET /loop is left out", "2 of the 4")
		for _, e := range r.Endpoints {
			if e.Synthetic != (e.Samples == 3) || e.Weight != 1.0/3 {
				t.Errorf("%+v", e)
			}
		}
	}
	survives(t, `{"z":9007199254740993,"born":"2020-01-02","zip":"01234","tame":true}`, path, "--endpoint", "/pets/{id}")

	page := encode(t, "json", path, "--endpoint", "GET /pets", "--host", "127.0.0.1")
	upload := encode(t, "json", path, "--endpoint", "POST /pets", "--direction", "request")
	contains(t, page, `"kind":"cat"`, `"legs":4`, `"mother":{`, `"name":"`, `"id":`)
	if strings.Contains(page, "password") || strings.Contains(upload, `"id"`) || !strings.Contains(upload, "password") {
		t.Errorf("readOnly or writeOnly was ignored:\n%.300s\n%s", page, upload)
	}
	if page != encode(t, "json", path, "--endpoint", "GET /pets") || page == encode(t, "json", path, "--endpoint", "GET /pets", "--seed", "2") {
		t.Error("the data doesn't follow the seed")
	}
	contains(t, encode(t, "json", path, "--as", "data"), `{"openapi":"3.1.0","info":`)
}

func TestOpenAPIRoutesGroupACapture(t *testing.T) {
	t.Parallel()
	document := `{"paths":{"/pets/{name}":{"get":{"responses":{"200":{"content":{"application/json":{"example":{"a":1}}}}}}}},"openapi":"3.0.3"}`
	capture := harOf(harGet("https://a/pets/rex", `{"a":1}`), harGet("https://a/pets/tom", `{"b":1}`))
	hasEndpoints(t, clitest.Results(t, "size", clitest.File(t, "a.txt", document), clitest.File(t, "a.har", capture)), "GET /pets/{name} 2/2")
}

func TestOpenAPIThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	aliases := "openapi: 3.0.0\nx0: &x0 [a]\n"
	for i := range 60 {
		aliases += fmt.Sprintf("x%d: &x%[1]d [*x%d, *x%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		`{"swagger":"2.0","paths":{}}`:  "Swagger 2",
		"swagger: '2.0'\npaths: {}":     "Swagger 2",
		"openapi: 3.0.0\npaths: {}":     "no JSON bodies",
		"openapi: 3.0.0\npaths:\n\t/a:": "line 3",
		aliases:                         "aliases",
	} {
		clitest.Run(t, "size", clitest.File(t, "a.yaml", text)).BadInput(t, want)
	}
}

const shelvesDocument = `openapi: 3.1.0
info: {title: Shelves, version: "1"}
paths:
  /shelves:
    get:
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Shelf"}}
              example: {$ref: "#/components/examples/Page"}
  /gauge:
    get:
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  above: {type: integer, exclusiveMinimum: 5000, maximum: 5001}
                  flagged: {type: integer, minimum: 5000, exclusiveMinimum: true, maximum: 5001}
                  below: {type: integer, minimum: -2, exclusiveMaximum: -1}
                  tiny: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.002}
components:
  examples:
    Page: {description: One shelf, value: [{id: 1, bytes: 2, load: 3, zip: 12345, row: "4", names: {en: top}, note: ok, parts: []}]}
  schemas:
    Shelf:
      properties:
        id: {type: integer, format: int32}
        bytes: {type: integer, format: int64}
        load: {type: number}
        zip: {type: string}
        row: {type: integer}
        names: {additionalProperties: {type: string}}
        note: {type: [string, "null"]}
        parts: {type: array, items: {$ref: "#/components/schemas/Part"}}
        secret: {type: string, writeOnly: true}
    Part:
      properties:
        grams: {type: number}
        within: {$ref: "#/components/schemas/Part"}
`

func TestOpenAPITypesWinOverTheExample(t *testing.T) {
	t.Parallel()
	proto, _ := schemaOf(t, caseFile("declared_types.yaml"))
	contains(t, proto, "int64 id = 1;", "double weight = 2;", "optional string note = 3;")
	survives(t, `{"id":7,"weight":12}`, caseFile("declared_types.yaml"))

	path := clitest.File(t, "shelves.yaml", shelvesDocument)
	proto, _ = schemaOf(t, path)
	contains(t, proto, "int32 id = 1;", "int64 bytes = 2;", "double load = 3;", "string zip = 4;", "int32 row = 5;", "map<string, string> names = 6;",
		"optional string note = 7;", "repeated Part parts = 8;\n}", "optional double grams = 1;\n  Part within = 2;")
	survives(t, `[{"id":1,"bytes":2,"load":3,"zip":"12345","row":4,"names":{"en":"top"},"note":"ok","parts":[]}]`, path, "--endpoint", "/shelves")
}

func TestAKeptSchemaGainsDeclaredProperties(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.give("1.yaml", shelvesDocument).OK(t)
	f.give("2.yaml", shelvesDocument+"        made: {type: integer, format: int64}\n").OK(t)
	contains(t, f.read("schema.proto"), "Part within = 2;\n  optional int64 made = 3;")
}

func TestASchemaThatFollowsTheExampleStillFits(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.give("1.yaml", shelvesDocument).OK(t)
	f.edit("schema.proto", "string zip", "int32 zip", "int32 row", "string row")
	before := f.read("schema.proto")
	f.give("1.yaml", shelvesDocument).OK(t)
	f.holds("schema.proto", before)
	got := encode(t, "json", filepath.Join(f.dir, "schema.proto"), clitest.File(t, "1.yaml", shelvesDocument), "--endpoint", "/shelves")
	contains(t, got, `"zip":12345,"row":"4"`)
}

func TestAnExampleThatIsARefIsUnwrapped(t *testing.T) {
	t.Parallel()
	survives(t, `{"id":7,"title":"fern"}`, caseFile("example_ref.yaml"))
	data := strings.Replace(readFile(t, caseFile("example_ref.yaml")), "summary: A fern", "unit: cm", 1)
	survives(t, `{"unit":"cm","value":{"id":7,"title":"fern"}}`, clitest.File(t, "data.yaml", data))
}

func TestMadeUpNumbersKeepExclusiveBounds(t *testing.T) {
	t.Parallel()
	got := encode(t, "json", clitest.File(t, "shelves.yaml", shelvesDocument), "--endpoint", "/gauge")
	contains(t, got, `{"above":5001,"flagged":5001,"below":-2,"tiny":0.001}`)
}
