package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// schemaFolder is where a user keeps their schema.
type schemaFolder struct {
	*testing.T
	dir string
}

func newSchemaFolder(t *testing.T) schemaFolder { return schemaFolder{t, t.TempDir()} }

func (f schemaFolder) give(name, content string, flags ...string) clitest.Result {
	f.Helper()
	return clitest.Run(f, append([]string{"schema", clitest.File(f, name, content), "--out", f.dir}, flags...)...)
}

func (f schemaFolder) add(sample string, flags ...string) string {
	f.Helper()
	r := f.give("sample.json", sample, flags...)
	r.OK(f)
	return r.Stderr
}

func (f schemaFolder) read(name string) string { return readFile(f.T, filepath.Join(f.dir, name)) }

func (f schemaFolder) edit(name string, pairs ...string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(strings.NewReplacer(pairs...).Replace(f.read(name))), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f schemaFolder) copy() schemaFolder {
	other := newSchemaFolder(f.T)
	if err := os.CopyFS(other.dir, os.DirFS(f.dir)); err != nil {
		f.Fatal(err)
	}
	return other
}

func (f schemaFolder) holds(name, want string) {
	f.Helper()
	if got := f.read(name); got != want {
		f.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

func TestSchemaGrowsAndKeepsEdits(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1,"name":"a","lines":[{"sku":"x"}]}`)
	f.edit("schema.proto", "Root", "Order", "Line", "Part", "string name = 2;", `string title = 2 [json_name = "name"]; // shown } here`,
		"= 3;", "= 3;\r\n  reserved 4 to 6;\r\n  reserved \"coupon\";", "\n", "\r\n")
	f.edit("schema.fbs", "  id:long;", "  /// The key }\n  id:long;", "table Line {\n  sku:string;\n}", "table Line { sku:string; }")
	sample := `{"coupon":"x","lines":[{"sku":"x","size":{"w":1.5}}],"name":"a"}`
	contains(t, f.add(sample), "gained Order.coupon2 and Part.size")
	f.holds("schema.proto", strings.ReplaceAll(`syntax = "proto3";

package inferred;

message Order {
  int64 id = 1;
  string title = 2 [json_name = "name"]; // shown } here
  repeated Part lines = 3;
  reserved 4 to 6;
  reserved "coupon";
  optional string coupon2 = 7 [json_name = "coupon"];
}

message Part {
  string sku = 1;
  Size size = 2;
}

message Size {
  double w = 1;
}
`, "\n", "\r\n"))
	f.holds("schema.fbs", `namespace model;

table Root {
  /// The key }
  id:long;
  name:string;
  lines:[Line];
  coupon2:string;
}

table Line { sku:string; 
  size:Size;
}

root_type Root;

table Size {
  w:double;
}
`)
	before := f.copy()
	contains(t, f.add(sample), "already had every field")
	f.holds("schema.proto", before.read("schema.proto"))
	f.holds("schema.fbs", before.read("schema.fbs"))
}

func TestRemovedFieldKeepsItsSlot(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1,"name":"a"}`)
	f.edit("schema.proto", "string name = 2;", "reserved 2;")
	contains(t, f.add(`{"id":1,"coupon":"x"}`), "Root keeps its slots")
	contains(t, f.read("schema.fbs"), "id:long;\n  name:string;\n  coupon:string;\n}")
}

func TestDataThatNoLongerFitsChangesNothing(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1,"n":1,"tags":["a"],"owner":{"vip":true}}`)
	before := f.copy()
	for sample, field := range map[string]string{
		`{"new":1,"id":"x"}`: "Root.id", `{"id":1.5}`: "Root.id", `{"n":3000000000}`: "Root.n",
		`{"tags":"a"}`: "Root.tags", `{"tags":[null]}`: "Root.tags", `{"owner":{"vip":1}}`: "Owner.vip",
	} {
		f.give("sample.json", sample).BadInput(t, "sample.json:1:", field, "nothing was written", "--fresh")
	}
	f.give("sample.json", `{"id":1}`, "--package", "shop").BadInput(t, "--package", "--fresh")
	f.give("sample.json", `{"id":1}`, "--name", "Order").BadInput(t, "--name", "--fresh")
	f.holds("schema.proto", before.read("schema.proto"))
	f.holds("schema.fbs", before.read("schema.fbs"))
}

func TestAGuessedTypeIsWarnedOfUntilItIsSettled(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	contains(t, f.add(`{"id":1,"felt":null}`), "guessed type (1)")
	f.edit("schema.proto", "string felt = 2; // the sample doesn't show this type", "int32 felt = 2;")
	contains(t, f.add(`{"id":1,"felt":3}`), "Root.felt stays string")
	f.edit("schema.fbs", "felt:string;", "felt:int = null;")
	if said := f.add(`{"id":1,"felt":3}`); !strings.HasPrefix(said, "Wrote") {
		t.Error(said)
	}
}

func TestReplacedSchemasAreKept(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1}`)
	for n, replace := range []func(){
		func() { f.add(`{"id":"x"}`, "--fresh") },
		func() { f.add(`{"other":1}`) },
		func() { f.give("own.proto", `syntax = "proto3"; message Own { int32 other = 1; }`).OK(t) },
	} {
		before := f.copy()
		replace()
		for _, name := range []string{"schema.proto", "schema.fbs"} {
			if f.holds(fmt.Sprintf("%s.old%d", name, n+1), before.read(name)); f.read(name) == before.read(name) {
				t.Errorf("step %d didn't replace %s", n, name)
			}
		}
	}
}

func TestRecordsListsAndTablesAreSamplesOfOneSchema(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"zip":"01234","n":1}`, "--package", "shop.v1", "--name", "HTTPOrder")
	f.give("more.ndjson", `{"zip":"1","a":1}`+"\n"+`{"zip":"2"}`).OK(t)
	f.give("more.csv", "zip,n,b\n12345,,true\n").OK(t)
	clitest.Run(t, "schema", clitest.File(t, "1.json", `{"zip":"1","n":1}`), clitest.File(t, "2.json", `{"zip":"1","n":1,"c":"x"}`), "--out", f.dir).OK(t)
	contains(t, f.read("schema.proto"), "package shop.v1;", "message HTTPOrder {", "int32 a = 3;\n  optional bool b = 4;\n  optional string c = 5;")
	contains(t, f.read("schema.fbs"), "namespace shop.v1;", "a:int = null;\n  b:bool = null;\n  c:string;")
	if strings.Count(f.read("schema.proto"), "message ") != 2 {
		t.Errorf("want the record and one list of it:\n%s", f.read("schema.proto"))
	}
}

func TestOwnSchemaGrowsInItsSyntaxAndItsImports(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	clitest.Run(t, "schema", orderProto, "-I", importRoot, "--out", f.dir).OK(t)
	f.add(`{"order_id":"A1","total_price":{"currency":"EUR","rate":{"to":1}}}`)
	contains(t, f.read("acme/money/money.proto"), "Rate rate = ", "message Rate {")

	for _, header := range []string{`syntax = "proto2"; message M { optional int32 id = 1; extensions 2 to 9; }`, `edition = "2023"; message M { int32 id = 1; reserved 2 to 9; }`} {
		f.give("own.proto", header).OK(t)
		f.add(`{"id":1,"n":2,"o":{"list":[null,1],"either":[1,"x"]}}`)
		contains(t, f.read("schema.proto"), "int32 n = 10;")
	}
}

func capture(replies ...string) string {
	var entries []string
	for _, reply := range replies {
		path, body, _ := strings.Cut(reply, " ")
		entries = append(entries, fmt.Sprintf(`{"request":{"method":"GET","url":"https://shop.example%s"},
			"response":{"status":200,"content":{"mimeType":"application/json","text":%q}}}`, path, body))
	}
	return `{"log":{"version":"1.2","entries":[` + strings.Join(entries, ",") + "]}}"
}

func TestAnAPIEvolvesAsOneSchema(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.give("1.har", capture(`/orders [{"id":1}]`, `/status {"up":true,"by":{}}`), "--package", "shop").OK(t)
	f.give("2.har", capture(`/orders [{"coupon":"x","id":1}]`, `/users {"name":"a"}`)).OK(t)
	contains(t, f.read("schema.proto"), "int64 id = 1;\n  optional string coupon = 2;", "message GetStatusReply", "message GetUsersReply")
	contains(t, f.read("schema.fbs"), "id:long;\n  coupon:string;", "table GetStatusReply", "table GetUsersReply")
	for reply, field := range map[string]string{`/orders [{"id":"CANARY"}]`: "Order.id", `/status {"by":{"CANARY@shop.example":1}}`: "By"} {
		r := f.give("3.har", capture(reply))
		if r.BadInput(t, "GET /", field); strings.Contains(r.Stderr, "CANARY") {
			t.Error(r.Stderr)
		}
	}
}

func TestDecodeReadsBytesFromANewerSchema(t *testing.T) {
	t.Parallel()
	older := clitest.File(t, "old.json", `{"id":1,"lines":[{"sku":"x"}]}`)
	newer := clitest.File(t, "new.json", `{"id":1,"lines":[{"sku":"x","n":2}],"coupon":"c"}`)
	for name, unknown := range map[string]string{"protobuf": "field 2 of Line and field 3 of Root", "flatbuffers": "slot 1 of Line and slot 2 of Root"} {
		r := decode(t, name, encode(t, name, newer), older)
		if contains(t, r.Stderr, unknown); strings.TrimSpace(r.OK(t)) != readFile(t, older) {
			t.Errorf("%s gave %s", name, r.Stdout)
		}
	}
	decode(t, "protobuf", encode(t, "protobuf", clitest.File(t, "retyped.json", `{"id":"x"}`)), older).BadInput(t, "field number 1")
}

func TestBufAndFlatcAcceptAnEvolvedSchema(t *testing.T) {
	t.Parallel()
	buf, flatc := testenv.Tool(t, "buf"), testenv.Tool(t, "flatc")
	f := newSchemaFolder(t)
	f.add(`{"id":1,"name":"a","lines":[{"sku":"x"}]}`, "--package", "shop.v1")
	first := f.copy()
	verdicts := func() (breaking, conform error) {
		_, breaking = child.Output(t.Context(), f.dir, nil, buf, "breaking", "--against", first.dir)
		_, conform = child.Output(t.Context(), f.dir, nil, flatc, "--conform", filepath.Join(first.dir, "schema.fbs"), "schema.fbs")
		return breaking, conform
	}
	f.edit("schema.proto", "string sku = 1;", "string sku = 1;\n  Kind kind = 2;\n  enum Kind { KIND_NONE = 0; }")
	sample := `{"id":1,"coupon":"x","lines":[{"grid":[[1],[]],"sku":"x"}],"stock":{"1001":{"n":1}},"either":[1,"x",null]}`
	f.add(sample)
	f.edit("schema.proto", "KIND_NONE = 0;", "KIND_NONE = 0; KIND_BULK = 1;")
	f.add(sample)
	contains(t, f.read("schema.fbs"), "KindBulk = 1,")
	if breaking, conform := verdicts(); breaking != nil || conform != nil {
		t.Fatal(breaking, conform)
	}
	f.add(sample, "--fresh", "--package", "shop.v1")
	if breaking, conform := verdicts(); breaking == nil || conform == nil {
		t.Errorf("a schema that starts over passed: buf %v, flatc %v", breaking, conform)
	}
}

func TestBufGeneratesCodeFromTheFolder(t *testing.T) {
	t.Parallel()
	buf, plugins := testenv.Tool(t, "buf"), t.TempDir()
	if out, err := exec.Command("go", "build", "-o", plugins, "google.golang.org/protobuf/cmd/protoc-gen-go").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	f := newSchemaFolder(t)
	clitest.Run(t, "schema", orderProto, "-I", importRoot, "--out", f.dir).OK(t)
	path := "PATH=" + plugins + string(os.PathListSeparator) + os.Getenv("PATH")
	if _, err := child.Output(t.Context(), f.dir, []string{path}, buf, "generate"); err != nil {
		t.Fatal(err)
	}
	contains(t, f.read("gen/go/schema.pb.go"), "type Order struct")
	contains(t, f.read("gen/go/acme/money/money.pb.go"), "type Order struct")
}

func TestBufGenGainsLanguagesAndKeepsEdits(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1}`, "--lang", "js")
	f.edit("buf.gen.yaml", "out: gen/js", "out: web/src # ours")
	f.add(`{"id":1}`, "--lang", "js,jvm")
	text := f.read("buf.gen.yaml")
	if contains(t, text, "out: web/src # ours", "protoc_builtin: java"); strings.Count(text, "out: ") != 2 {
		t.Error(text)
	}
	f.edit("buf.gen.yaml", text, "# to do")
	f.give("sample.json", `{"id":1}`, "--lang", "go").BadInput(t, "buf.gen.yaml", "v2")
}
