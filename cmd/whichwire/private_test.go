package main

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// markedRecords has a mark in ids, values, a map's keys and under a key that comes twice. Numbers can't
// spell the mark, so they have markedNumber.
const (
	markedNumber  = "7310731073"
	markedRecords = `{"people":[
		{"id":"CANARY-1","name":"CANARY","name":"CANARY too","pin":` + markedNumber + `,"seen":{"canary@example.com":1,"canary2@example.com":2}},
		{"id":"CANARY-2","name":"CANARY","pin":` + markedNumber + `,"seen":{}}]}`
)

func markedCapture(t *testing.T) string {
	headers := `[{"name":"Authorization","value":"Bearer CANARY"},{"name":"Cookie","value":"a=CANARY"},{"name":"Set-Cookie","value":"a=CANARY"}]`
	var entries []string
	for _, call := range []string{"GET /people?q=CANARY", "GET /people/CANARY-1", "PUT /people/" + markedNumber + "?key=CANARY"} {
		method, path, _ := strings.Cut(call, " ")
		body := fmt.Sprintf(`{"mimeType":"application/json","text":%q}`, markedRecords)
		entries = append(entries, fmt.Sprintf(`{"request":{"method":%q,"url":"https://shop.example%s","headers":%s,"cookies":%[3]s,"postData":%s},`+
			`"response":{"status":200,"headers":%[3]s,"content":%[5]s}}`, method, path, headers, map[string]string{"GET": "{}", "PUT": body}[method], body))
	}
	return clitest.File(t, "people.har", harOf(entries...))
}

func holdsNoMark(t *testing.T, what, text string) {
	t.Helper()
	for _, mark := range []string{"canary", markedNumber} {
		if at := strings.Index(strings.ToLower(text), mark); at >= 0 {
			t.Errorf("%s shows a marked value: %.200s", what, text[max(at-100, 0):])
		}
	}
}

// keepsSecrets runs a command, and looks for the marks in all that it prints and writes. An export's
// requests are its job.
func keepsSecrets(t *testing.T, args ...string) clitest.Result {
	t.Helper()
	result := clitest.Run(t, args...)
	holdsNoMark(t, args[0], result.Stdout+result.Stderr)
	err := filepath.WalkDir(result.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Base(filepath.Dir(path)) != "requests" {
			holdsNoMark(t, args[0]+"'s "+entry.Name(), entry.Name()+readFile(t, path))
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
	return result
}

// reportsKeepSecrets renders a command's results in every way.
func reportsKeepSecrets(t *testing.T, measured clitest.Result) {
	t.Helper()
	saved := filepath.Join(measured.Dir, defaultOut, "results.json")
	for _, kind := range []string{"markdown", "csv", "bench"} {
		keepsSecrets(t, "report", saved, "--format", kind).OK(t)
	}
	keepsSecrets(t, "compare", saved, saved).OK(t)
}

func TestMarkedValuesStayOutOfSizesSchemasAndExports(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, input := range map[string][]string{
		"records": {clitest.File(t, "people.json", markedRecords), "--records", "all,single"},
		"cells":   {clitest.File(t, "people.csv", "id,name,pin\nCANARY-1,CANARY,"+markedNumber+"\nCANARY-2,CANARY,1\nCANARY-3,CANARY,CANARY\n")},
		"no header row": {clitest.File(t, "people.csv", "CANARY one,CANARY a\nCANARY two,CANARY b\n"), "--header-line", "0",
			clitest.File(t, "person.proto", `syntax = "proto3"; message Person { string name = 1; string city = 2; }`)},
		"capture": {markedCapture(t)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, command := range []string{"size", "schema --lang swift", "export k6", "export gatling", "export locust"} {
				result := keepsSecrets(t, append(strings.Fields(command), input...)...)
				if result.OK(t); command == "size" {
					reportsKeepSecrets(t, result)
				}
			}
		})
	}
}

// markedServer echoes what it is sent wherever a server can.
func markedServer(t *testing.T, status int, body string) []string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Set-Cookie", "session=CANARY")
		w.Header().Set("Location", "/login?next="+r.RequestURI)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return []string{"--target", strings.Replace(server.URL, "//", "//ada:CANARY@", 1) + "?key=CANARY", "--header", "Cookie: session=CANARY"}
}

func TestMarkedValuesStayOutOfWhatIsSaidOfAServer(t *testing.T) {
	t.Parallel()
	records := clitest.File(t, "people.json", markedRecords)
	for status, body := range map[int]string{
		http.StatusNotFound: `{"error":"no CANARY-1"}`, http.StatusFound: "", http.StatusOK: `{"id":"CANARY-1","pin":"CANARY"}`,
	} {
		args := append([]string{"load", records, "--records", "single", "--format", "json", "--quick"}, markedServer(t, status, body)...)
		if result := keepsSecrets(t, args...); result.Code != exitFailed {
			t.Errorf("a server that answers %d %s gave exit %d:\n%s", status, body, result.Code, result.Stderr)
		}
	}
}
