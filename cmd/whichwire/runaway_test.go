package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

func TestRunawaySchemasAreRefused(t *testing.T) {
	t.Parallel()
	const (
		syntax = "syntax = \"proto3\";\n"
		option = syntax + `import "google/protobuf/descriptor.proto";
			message N { N n = 1; repeated N list = 2; } extend google.protobuf.FileOptions { N deep = 5000; } `
		nested = syntax + "message A { repeated B bs = 1; } message B { oneof o { int32 i = 1; C c = 2; } } message C { repeated string s = 1; }"
		fake   = "proto: a.proto\nmessage: A\n"
	)
	thousand := numbered("int32 f%[1]d = %[1]d; ", 1000)
	spread := map[string]string{"a.proto": syntax + numbered("import \"p%d.proto\";\n", 101) + "message A {}"}
	for n := 1; n <= 101; n++ {
		spread[fmt.Sprintf("p%d.proto", n)] = fmt.Sprintf("%smessage M%d { %s}", syntax, n, thousand)
	}
	proto := func(text string) map[string]string { return map[string]string{"a.proto": text} }
	hints := func(yaml string) map[string]string {
		return map[string]string{"a.proto": nested, "a.yaml": fake + yaml}
	}
	for name, c := range map[string]struct {
		files   map[string]string
		message string
	}{
		"fields":            {proto(syntax + numbered("message M%d { "+thousand+"}\n", 101)), "fields, and the limit is 100000"},
		"fields in imports": {spread, "fields, and the limit is 100000"},
		"one message":       {proto(syntax + "message M { oneof o {" + numbered("int32 f%[1]d = %[1]d;\n", 101_000) + "}}"), "M has at least 4001 fields"},
		"enum values":       {proto(syntax + "enum E {" + numbered("V%[1]d = %[1]d;\n", 101_000) + "}"), "enum values, and the limit"},
		"messages":          {proto(syntax + numbered("message M%d {}\n", 101_000)), "messages and enums, and the limit"},
		"option value":      {proto(option + "option (deep) = " + strings.Repeat("{n:", 50_000) + "{}" + strings.Repeat("}", 50_000) + ";"), "more than 100 levels"},
		"option in angles":  {proto(option + "option (deep) = {" + strings.Repeat("list:[<", 50_000) + strings.Repeat(">]", 50_000) + "};"), "more than 100 levels"},
		"option name":       {proto(option + "option (deep)" + strings.Repeat(".n", 50_000) + " = {};"), "more than 100 levels"},
		"lengths":           {hints("fake: {A.bs: {length: 100000}, C.s: {length: 100000}}"), "at C.s the fake data passes the limit"},
		"lengths in turn":   {hints("fake: {A.bs: {length: 1000}, C.s: {lengths: [0, 5000000]}}"), "the fake data passes the limit"},
		"length and chars":  {hints("fake: {A.bs: {length: 100000}, C.s: {chars: 100000}}"), "the fake data passes the limit"},
		"records":           {hints("records: 1000000\nfake: {C.s: {length: 1000}}"), "the fake data passes the limit"},
		"negative records":  {hints("records: -1"), "a.yaml:3: records: -1 isn't a number of records"},
	} {
		t.Run(name, func(t *testing.T) {
			input := "a.proto"
			if c.files["a.yaml"] != "" {
				input = "a.yaml"
			}
			runIn(t, c.files, "size", input).BadInput(t, c.message)
		})
	}
}

func TestGzipIsLimitedByWhatComesOut(t *testing.T) {
	t.Parallel()
	megabyte := packed(t, strings.Repeat(" ", 1<<20))
	clitest.Run(t, "size", clitest.File(t, "a.json.gz", strings.Repeat(megabyte, 513))).BadInput(t, "a.json.gz", "decompresses", "512 MiB")
}

func TestHugeResultsAreRefused(t *testing.T) {
	t.Parallel()
	vast := clitest.File(t, "vast.json", "")
	if err := os.Truncate(vast, 4<<30); err != nil {
		t.Fatal(err)
	}
	clitest.Run(t, "report", vast).BadInput(t, "vast.json", "100 MiB")
	rows := clitest.File(t, "rows.json", `{"version":1,"workload":{},"sizes":[`+strings.Repeat("{},", 1_000_000)+"{}]}")
	clitest.Run(t, "compare", rows, rows).BadInput(t, "rows.json", "1000000 rows")
}
