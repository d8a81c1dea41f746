package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"whichwire/internal/testkit/clitest"
)

const (
	cleanCSV  = "code,city,price,count,open\n007,Köln,12.5,1200,true\n0E8,Oslo,1234.75,,false\nA1,Graz,0.25,7,true\n"
	cleanJSON = `[{"code":"007","city":"Köln","price":12.5,"count":1200,"open":true},` +
		`{"code":"0E8","city":"Oslo","price":1234.75,"count":null,"open":false},` +
		`{"code":"A1","city":"Graz","price":0.25,"count":7,"open":true}]`
)

func savedAs(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	saved, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanCSV) }
	lines := strings.ReplaceAll(strings.Trim(cleanJSON, "[]"), "},", "}\r\n\r\n")
	for name, content := range map[string]string{
		"clean.csv":          cleanCSV,
		"tabs.tsv":           replace(",", "\t"),
		"tabs.csv":           replace(",", "\t"),
		"pipes.csv":          replace(",", "|"),
		"spaced.csv":         replace(",", ", "),
		"decimal-commas.csv": replace(",", ";", ".", ","),
		"thousands.csv":      replace(",", ";", "1234.75", "1.234,75", "1200", "1.200", ".", ","),
		"quoted-commas.csv":  replace("12.5", `"12,5"`, "1234.75", `"1234,75"`, "0.25", `"0,25"`),
		"sep-line.csv":       "sep=;\n" + replace(",", ";"),
		"crlf.csv":           replace("\n", "\r\n"),
		"cr.csv":             replace("\n", "\r"),
		"blank-rows.csv":     "\n" + replace("\n", "\n\n,,,,\n"),
		"padded.csv":         replace("\n", ",,\n"),
		"title.csv":          "Depots, by city\n\n" + cleanCSV,
		"padded-title.csv":   "Depots,,,,\n" + cleanCSV,
		"capitals.csv":       replace("true", "TRUE", "false", "FALSE"),
		"bom.csv":            "\ufeff" + cleanCSV,
		"utf16.csv":          savedAs(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV),
		"utf16-bare.csv":     savedAs(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanCSV),
		"windows.csv":        savedAs(t, charmap.Windows1252, cleanCSV),
		"bom.json":           "\ufeff" + cleanJSON,
		"utf16.json":         savedAs(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanJSON),
		"lines.json":         lines,
		"lines.JSONL":        lines,
		"array.ndjson":       cleanJSON,
	} {
		if got := encode(t, "json", clitest.File(t, name, content)); got != cleanJSON {
			t.Errorf("%s gave %s", name, got)
		}
	}
	for _, piped := range []string{cleanCSV, cleanJSON} {
		cmd := clitest.Command(t, "encode", "-", "--format", "json")
		cmd.Stdin = strings.NewReader(piped)
		if got := clitest.Finish(t, cmd).OK(t); got != cleanJSON {
			t.Errorf("stdin gave %s", got)
		}
	}
}

func TestFlagsSettleAmbiguousFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ content, flags, want string }{
		{"a;b\nx;1,234\n", "--decimal comma", `[{"a":"x","b":1.234}]`},
		{"a;b\nx;1,234\n", "--decimal point", `[{"a":"x","b":1234}]`},
		{"land,2023\nx,5\n", "--header-line 1", `[{"land":"x","2023":5}]`},
		{"a:b\nx:y\n", "--separator :", `[{"a":"x","b":"y"}]`},
		{"a,b\nx,\xe8\n", "--encoding windows-1250", `[{"a":"x","b":"č"}]`},
	} {
		if got := encode(t, "json", append(strings.Fields(c.flags), clitest.File(t, "a.csv", c.content))...); got != c.want {
			t.Errorf("%s gave %s, want %s", c.flags, got, c.want)
		}
	}
}

func TestOddRowsAreWarnedOf(t *testing.T) {
	t.Parallel()
	result := clitest.Run(t, "size", clitest.File(t, "a.csv", "item,price\na,1\nb,2\nc,n/a\nTotal,3\n"))
	result.OK(t)
	contains(t, result.Stderr, `column "price" is mostly numbers`, "4:3", "looks like a total")
}

func TestWorkloadFileFillsANestedListFromCSVWithNoHeader(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"bank.proto": `syntax = "proto3";
			message Entry { enum Kind { Credit = 0; Debit = 1; } uint64 id = 1; Kind kind = 2; string details = 3; double amount = 4; }
			message Account { uint64 id = 1; string name = 2; repeated Entry entries = 3; }
			message Accounts { repeated Account accounts = 1; }`,
		"rows.csv": "70;0;Rent, May;12,5\n71;1;007;3\n",
		"w.yaml": `proto: bank.proto
list: accounts
fake:
  Accounts.accounts: {length: 3}
  Account.name: {values: [Savings]}
fill:
  - {key: "2", field: entries, data: rows.csv}
payloads:
  - {name: second, key: "2"}
  - {first: 1}
`,
	}
	want := `{"id":2,"name":"Savings","entries":[{"id":70,"kind":"Credit","details":"Rent, May","amount":12.5},{"id":71,"kind":"Debit","details":"007","amount":3}]}`
	if got := runIn(t, files, "encode", "w.yaml", "--format", "json").OK(t); got != want {
		t.Errorf("got %s", got)
	}
	contains(t, runIn(t, files, "encode", "w.yaml", "--format", "json", "--records", "all").OK(t), want)
}
