package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
)

const shop = `syntax = "proto3";
message Order { double total = 1; int32 count = 2; oneof pay { string card = 3; string cash = 4; } repeated Line lines = 5; }
message Line { string sku = 1; }
`

// runIn writes files into one folder, and runs whichwire there.
func runIn(t *testing.T, files map[string]string, args ...string) clitest.Result {
	t.Helper()
	cmd := clitest.Command(t, args...)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return clitest.Finish(t, cmd)
}

func TestBadInputGetsOneMessageAndExit2(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		args, file, content string
		want                []string
	}{
		"missing file":     {"size gone.json", "", "", []string{"gone.json", "no such file"}},
		"unknown input":    {"size bnak", "", "", []string{"bnak", "bank"}},
		"no input":         {"size", "", "", []string{"no input"}},
		"unknown flag":     {"size bank --nope", "", "", []string{"--nope", "--help"}},
		"unknown command":  {"sise", "", "", []string{"size"}},
		"missing flag":     {"encode bank", "", "", []string{"format"}},
		"unknown format":   {"size bank --format xml", "", "", []string{"--format", "xml", "msgpack"}},
		"unknown language": {"codec documents --lang cobol", "", "", []string{"cobol", "swift"}},
		"unknown library":  {"codec documents --library nope", "", "", []string{"nope", "encoding/json"}},
		"empty":            {"size a.json", "a.json", " \n", []string{"a.json:1", "empty"}},
		"syntax":           {"size a.json", "a.json", "{\n  \"a\": 1,\n}", []string{"a.json:2:9", "comma"}},
		"cut off":          {"size a.json", "a.json", `{"a": [1, `, []string{"a.json:1", "cut off"}},
		"lone surrogate":   {"size a.json", "a.json", `["\ud800"]`, []string{"a.json:1:", "surrogate"}},
		"too deep, later":  {"size a.json", "a.json", "[\r\n" + `"[[ żółć \" ]] 日本語 \\",` + strings.Repeat("[", 500), []string{"a.json:2:523", "500 levels"}},
		"too deep":         {"size a.json", "a.json", strings.Repeat("[", 100_000), []string{"a.json:1:501", "500 levels"}},
		"too many records": {"size a.json --records 3", "a.json", `[{"a":1},{"a":2}]`, []string{"3 records", "has 2"}},
		"unknown key":      {"size shop.proto a.json", "a.json", "{\n\"totl\": 1}", []string{"a.json:2:", `"totl"`, `"total"`}},
		"wrong type":       {"size shop.proto a.json", "a.json", `{"total": "12,50"}`, []string{"a.json:1:11", "Order.total is a double", "write 12.50"}},
		"out of range":     {"size shop.proto a.json", "a.json", `{"count": 3000000000}`, []string{"a.json:1:11", "int32"}},
		"two of a oneof":   {"size shop.proto a.json", "a.json", `{"card": "", "cash": ""}`, []string{`"card" and "cash"`}},
		"null element":     {"size shop.proto a.json", "a.json", `{"lines": [null]}`, []string{"a.json:1:12", "null"}},
		"unknown message":  {"size shop.proto --message Oder", "", "", []string{`"Oder"`, "Order, Line"}},
		"unknown list":     {"size shop.proto --list total", "", "", []string{"--list", "total"}},
		"unknown peek":     {"size shop.proto --peek nope", "", "", []string{"--peek", `"sku"`}},
		"ambiguous root":   {"size a.proto", "a.proto", `syntax = "proto3"; package p; message A {} message B {}`, []string{"--message", "p.A, p.B"}},
		"proto syntax":     {"size a.proto", "a.proto", "syntax = \"proto3\";\nmessage A { int32 a }", []string{"a.proto:2:"}},
		"missing import":   {"size a.proto", "a.proto", "syntax = \"proto3\";\nimport \"x/y.proto\";", []string{"a.proto:2:", "x/y.proto", "-I"}},
		"edition 2024":     {"size a.proto", "a.proto", `edition = "2024"; message A {}`, []string{"a.proto:1:", "2023"}},
		"endless required": {"size a.proto", "a.proto", `syntax = "proto2"; message A { required A a = 1; }`, []string{"a.proto", "contain itself"}},
		"workload key":     {"size w.yaml", "w.yaml", "proto: shop.proto\npaylods: []", []string{"w.yaml:2", "paylods"}},
		"workload hint":    {"size w.yaml", "w.yaml", "proto: shop.proto\nfake:\n  Line.sku: {as: nope}", []string{"w.yaml:3", "nope", "iban"}},
		"workload rule":    {"size w.yaml", "w.yaml", "proto: shop.proto\nrules:\n  nope: {required: true}", []string{"w.yaml:2", "nope"}},
		"newer workload":   {"size w.yaml", "w.yaml", "version: 2\nfuture: true", []string{"w.yaml:1", "upgrade"}},
		"ragged row":       {"size a.csv", "a.csv", "a,b\nx,y\nx,y\nx,y,z\n", []string{"a.csv:4:", "3 cells"}},
		"open quote":       {"size a.csv", "a.csv", "a,b\n\"x,y\n", []string{"a.csv:2", "quote"}},
		"no header":        {"size a.csv", "a.csv", "1,x\n2,y\n", []string{"a.csv:1:1", "--header-line 1"}},
		"thousands":        {"size a.csv", "a.csv", "a;b\nx;1,234\n", []string{"a.csv:2:3", "--decimal"}},
		"mixed encodings":  {"size a.csv", "a.csv", "a,b\né,\xe9\n", []string{"a.csv:2:3", "--encoding"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"shop.proto": shop}
			if c.file != "" {
				files[c.file] = c.content
			}
			result := runIn(t, files, strings.Fields(c.args)...)
			result.BadInput(t, c.want...)
			if strings.Count(result.Stderr, "whichwire: ") != 1 || result.Stdout != "" {
				t.Errorf("want one message and no output, got:\n%s%s", result.Stderr, result.Stdout)
			}
		})
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	t.Parallel()
	path := clitest.File(t, "vast.json", "")
	if err := os.Truncate(path, 513<<20); err != nil {
		t.Fatal(err)
	}
	clitest.Run(t, "size", path).BadInput(t, "vast.json", "512 MiB")
}

func TestTooManyFieldsAreRefused(t *testing.T) {
	t.Parallel()
	// Mixed types and keys that no two groups share keep the groups from becoming maps or one type.
	groups := map[string]map[string]any{}
	for g := range 101 {
		group := map[string]any{"kind": "x"}
		for f := 1; f < 1000; f++ {
			group[fmt.Sprintf("g%d_f%d", g, f)] = f
		}
		groups[fmt.Sprintf("g%c%c", 'a'+g/26, 'a'+g%26)] = group
	}
	text, _ := json.Marshal(groups)
	clitest.Run(t, "size", clitest.File(t, "wide.json", string(text))).BadInput(t, "wide.json", "101101 fields", "100000")

	var fields strings.Builder
	for f := 1; f <= 4001; f++ {
		fmt.Fprintf(&fields, "bool f%d = %d;\n", f, f)
	}
	wide := clitest.File(t, "wide.proto", `syntax = "proto3"; message Wide {`+fields.String()+"}")
	clitest.Run(t, "size", wide).BadInput(t, "wide.proto", "4001 fields", "split")
}

func TestDamagedBytesAreBadInput(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"json", "protojson", "protobuf", "flatbuffers", "cbor", "msgpack"} {
		encoded := encode(t, name, "documents")
		decode(t, name, encoded[:len(encoded)/2], "documents").BadInput(t, "stdin", name)
	}
}
