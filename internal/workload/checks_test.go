package workload_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

func TestMistakesInTheServiceAreNamed(t *testing.T) {
	shop := testenv.Path("internal", "stage", "server", "testdata", "shop")
	head := "proto: '" + shop + ".proto'\nmessage: Catalog\ndata: '" + shop + ".json'\n"
	for section, want := range map[string]string{
		"routes: {list: items}":                           "doesn't start with a slash",
		"routes: {list: /metrics}":                        "own routes",
		"routes: {list: '/items?all'}":                    "no query",
		"routes: {get: /items}":                           "exactly one {id}",
		"routes: {save: '/items/{id}'}":                   "only get takes",
		"routes: {save: /a, validate: /a}":                "different paths",
		"paging: {start: n, limit: n}":                    "different names",
		"envelope: name":                                  "also a field",
		"media_types: {'*/*': json}":                      "isn't a media type",
		"rules: {nmae: {required: true}}":                 `no field "nmae"`,
		"rules: {price: {max_length: 3}}":                 "have a length",
		"rules: {name: {min: 3}}":                         "need a number",
		"rules: {price: {min: 3, max: 2}}":                "min is above max",
		"rules: {name: {pattern: '('}}":                   "regexp",
		"rules: {color: {allowed: [MAUVE]}}":              `"MAUVE"`,
		"grpc: {save: Put}":                               "no service is named",
		"grpc: {service: Store, save: Put}":               "shop.Shop",
		"grpc: {service: Shop, save: Drop}":               `no method "Drop"`,
		"grpc: {service: Shop, list: Find}":               "isn't the workload's message",
		"grpc: {service: Shop, save: Find}":               "neither is nor holds",
		"grpc: {service: Shop, save: Put, validate: Put}": "already serves",
	} {
		path := filepath.Join(t.TempDir(), "w.yaml")
		if err := os.WriteFile(path, []byte(head+section), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := workload.Load([]string{path}, workload.Options{})
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "w.yaml") {
			t.Errorf("%s: got %v, want %q", section, err, want)
		}
	}
}
