package main

import (
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"whichwire/internal/testkit/clitest"
)

const parts = `[{"id":1,"item":"bolt","count":40},{"id":2,"item":"washer","count":15}]`

func packed(t *testing.T, text string) string {
	t.Helper()
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	if _, err := writer.Write([]byte(text)); err != nil || writer.Close() != nil {
		t.Fatal("can't compress")
	}
	return out.String()
}

// piped returns the input as whichwire reads it from stdin.
func piped(t *testing.T, content string, flags ...string) clitest.Result {
	t.Helper()
	cmd := clitest.Command(t, append([]string{"encode", "-", "--format", "json"}, flags...)...)
	cmd.Stdin = strings.NewReader(content)
	return clitest.Finish(t, cmd)
}

func TestSavedRepliesGiveTheirBody(t *testing.T) {
	t.Parallel()
	const ok = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
	for name, content := range map[string]string{
		"headers":         readFile(t, caseFile("curl_include_headers.txt")),
		"status after":    readFile(t, caseFile("curl_status_after_array.txt")),
		"gzip":            readFile(t, caseFile("reply.json.gz")),
		"HTTP/2":          "HTTP/2 200 \r\ncontent-type: application/json\r\n\r\n" + parts,
		"pasted":          "\nHTTP/3 201\nserver: x\n\n" + parts + "\n",
		"continue":        "HTTP/1.1 100 Continue\r\n\r\n" + ok + "\r\n" + parts,
		"redirects":       "HTTP/1.1 200 Connection established\r\n\r\nHTTP/2 301\r\nlocation: /a\r\ncontent-length: 9\r\n\r\n" + ok + "\r\n" + parts,
		"with request":    "GET /parts HTTP/1.1\r\nHost: a\r\n\r\n" + ok + "\r\n" + parts,
		"gzip body":       ok + "Content-Encoding: gzip\r\n\r\n" + packed(t, parts),
		"codings undone":  ok + "Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\nContent-Length: 9\r\n\r\n" + parts,
		"chunks":          fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n7\r\n%s\r\n40\r\n%s\r\n0\r\n\r\n", ok, parts[:7], parts[7:]),
		"UTF-16":          savedAs(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), ok+"\r\n"+parts),
		"status and time": ok + "\r\n" + parts + "\n200 0.031\n",
		"calls in a loop": strings.ReplaceAll(strings.Trim(parts, "[]"), "},", "}200") + "200",
		"table":           "HTTP/2 200\r\ncontent-type: text/csv\r\n\r\nid,item,count\r\n1,bolt,40\r\n2,washer,15\r\n",
	} {
		if got := piped(t, content); got.Stdout != parts {
			t.Errorf("%s gave %s%s", name, got.Stdout, got.Stderr)
		}
	}
	for name, warning := range map[string]string{"curl_include_headers.txt": "", "reply.json.gz": "", "curl_status_after_array.txt": "status code"} {
		if got := clitest.Run(t, "encode", caseFile(name), "--format", "json"); got.Stdout != parts || !strings.Contains(got.Stderr, warning) {
			t.Errorf("%s gave %s%s", name, got.Stdout, got.Stderr)
		}
	}
	for content, want := range map[string]string{"{}\n7\n": "[{},7]", "id\n1\n2\n": `[{"id":1},{"id":2}]`, "<a>,<b>\n1,2\n": `[{"<a>":1,"<b>":2}]`} {
		if got := piped(t, content); got.Stdout != want {
			t.Errorf("%q gave %s%s", content, got.Stdout, got.Stderr)
		}
	}
}

func TestErrorPagesAreNotData(t *testing.T) {
	t.Parallel()
	const noTable = "neither JSON nor plainly a table"
	page := readFile(t, caseFile("html_error_page.txt"))
	for _, c := range []struct{ content, want string }{
		{page, "this is HTML"},
		{"HTTP/2 200\r\n\r\n" + page, "stdin:3:1: this is HTML"},
		{"<h1>Down, sorry</h1>\n<p>Come back, soon</p>", "this is HTML"},
		{"<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>", "this is XML"},
		{"Forbidden", noTable},
		{"Bad Gateway\nThe server is down\nTry again\n", noTable},
		{"Sorry, we are down.\nPlease, try later.\n", noTable},
		{"java.lang.Error\n\tat a.B(B.java:1)\n\tat a.C(C.java:2)\n", noTable},
		{"HTTP/1.1 401 Unauthorized\r\n\r\n{\"error\":1}", "status 401"},
		{"HTTP/2 302\r\nlocation: /in\r\n\r\n", "curl -L"},
		{"HTTP/2 204\r\nserver: x\r\n\r\n", "no body"},
		{"HTTP/2 200\r\n\r\n{\n\"a\":}", "stdin:4:"},
		{`{"error":1}503`, "stdin:1:12: the reply has status 503"},
		{parts + "\nStatus: 200", "curl -w"},
		{"HTTP/2 200\r\ncontent-encoding: zstd\r\n\r\n\x28\xb5\x2f\xfd\x04\x58\x11\x00\x00[]", "--compressed"},
	} {
		piped(t, c.content).BadInput(t, c.want)
	}
	clitest.Run(t, "size", clitest.File(t, "a.csv", page)).BadInput(t, "this is HTML")
	clitest.Run(t, "size", clitest.File(t, "a.json", page)).BadInput(t, "this is HTML")
	clitest.Run(t, "size", clitest.File(t, "a.csv", "{\n\"error\": 1\n}")).BadInput(t, "this is JSON")
}

func TestCellsLoseNothingUnannounced(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ content, flags, want, warning string }{
		{readFile(t, caseFile("id_lists.csv")), "", `"rooms":"101,102,103"`, `column "rooms"`},
		{readFile(t, caseFile("id_lists.csv")), "--decimal point", `"rooms":101102103`, `"rooms"`},
		{readFile(t, caseFile("point_beside_decimal_commas.csv")), "", `"price":3.5`, `column "latitude" doesn't show`},
		{readFile(t, caseFile("point_beside_decimal_commas.csv")), "--decimal point", `"latitude":52.520,`, ""},
		{"rooms,price\n\"101,102\",1.5\n", "", `"rooms":"101,102"`, `column "rooms"`},
		{"host;price\n10.100.100.200;1,5\n", "", `"host":"10.100.100.200"`, `column "host"`},
		{"id,people\n1,\"1,234,567\"\n", "", `"people":1234567`, `"people" are read as numbers`},
	} {
		got := piped(t, c.content, strings.Fields(c.flags)...)
		contains(t, got.OK(t), c.want)
		contains(t, got.Stderr, c.warning)
	}
}

func TestARecordIsNotTakenForTheHeader(t *testing.T) {
	t.Parallel()
	clitest.Run(t, "size", caseFile("headerless_text.csv")).BadInput(t, "--header-line 1")
	for _, content := range []string{
		"ada@example.com,n/a\nbob@example.com,4\n", "Ada,gold\nBob,silver\nCy,gold\n", "AB-12,Ada\nCD-34,Bob\n", "patient one,flu\npatient two,cold\n",
	} {
		piped(t, content).BadInput(t, "may not be a header")
	}
	contains(t, piped(t, "Ada,London\nBob,Paris\n").Stderr, "taken for the header")
	for _, content := range []string{"name,city\nAda,London\n", "Line1,Zip\n1 High St,90210\n", "Land,Q1\nPeru,1234567\n"} {
		if got := piped(t, content); got.Code != 0 || got.Stderr != "" {
			t.Errorf("%q gave %s", content, got.Stderr)
		}
	}
}

func TestLooselyWrittenAPIsAreRead(t *testing.T) {
	t.Parallel()
	capture := `{"log":{"entries":[{"request":{"method":"GET","url":"http://a/parts"},"timings":{"wait":"n/a","connect":"3"},
		"response":{"status":200.0,"content":{"mimeType":"application/json","text":"[1]"}}}]}}`
	document := `{"openapi":"3.1.0","webhooks":{"sold":{}},"paths":{"/parts":{"get":{"responses":{"200":{"content":{"application/json":
		{"schema":{"type":"OBJECT","properties":{"id":{"type":"INTEGER","example":5}}}}}}}}}}}`
	if got := piped(t, capture).OK(t); got != "[1]" {
		t.Errorf("the capture gave %s", got)
	}
	contains(t, piped(t, "HTTP/2 200\r\n\r\n"+document).OK(t), `{"id":5}`)
	contains(t, clitest.Run(t, "size", clitest.File(t, "a.json", document), "--json").OK(t), `"webhooks"`)
}

func TestWarningsHoldNoValues(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"map.json":  `{"CANARY@example.com":1,"b@example.com":2,"CANARY@example.com":3}`,
		"text.csv":  "id,price,rooms\n1,1,\"731,732,733\"\n2,2,\n3,CANARY,\n",
		"marks.csv": "id;price\nCANARY;731,732\n",
		"rows.csv":  "CANARY@example.com,a\nb@example.com,b\n",
	}
	dir := folder(t, files)
	for input, warning := range map[string]string{"map.json": "appears twice", "text.csv": "mostly numbers", "": "marks.csv:2:8"} {
		printed := clitest.Run(t, "size", filepath.Join(dir, input), "--json").OK(t)
		if contains(t, printed, warning); strings.Contains(printed, "CANARY") || strings.Contains(printed, "731,732") {
			t.Errorf("a value of %q is in the results:\n%s", input, printed)
		}
	}
	mixed := clitest.File(t, "a.json", `{"total":2,"ada@example.com":{"age":3}}`)
	contains(t, warningsOf(clitest.Results(t, "size", mixed)), "field names (1) look like data")
}
