package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/testkit/testenv"
)

// sizesOfCapture sizes a capture in which a small endpoint gave this reply, beside a larger one that never changes.
func sizesOfCapture(t *testing.T, reply, encoding string) string {
	type object = map[string]any
	entry := func(path, body, encoding string) object {
		return object{"request": object{"method": "GET", "url": "https://shop.invalid" + path}, "response": object{
			"status": 200, "headers": []object{{"name": "Content-Encoding", "value": encoding}},
			"content": object{"mimeType": "application/json", "text": body},
		}}
	}
	entries := []object{entry("/news", `{"text":"`+strings.Repeat("news ", 200)+`"}`, "gzip"), entry("/me", reply, encoding)}
	capture, err := json.Marshal(object{"log": object{"version": "1.2", "entries": entries}})
	if err != nil {
		t.Fatal(err)
	}
	return clitest.File(t, "results.json", clitest.Run(t, "size", clitest.File(t, "shop.har", string(capture)), "--json").OK(t))
}

func TestCompareNamesWhatChangedInAnEndpoint(t *testing.T) {
	// More than ten fields, so that the new one is not among the heaviest.
	var fields string
	for i := range 12 {
		fields += fmt.Sprintf(`"field_%c":"some words",`, 'a'+i)
	}
	before := sizesOfCapture(t, `{`+fields+`"name":"Ada"}`, "gzip")
	clitest.Run(t, "compare", before, before, "--threshold", "0").OK(t)

	grown := sizesOfCapture(t, `{`+fields+`"name":"Ada Lovelace","vip":true}`, "gzip")
	contains(t, clitest.Run(t, "compare", before, grown, "--format", "markdown").OK(t),
		"| GET /me | GetMeReply.vip |  | 11 B | new field |", "| GET /me | GetMeReply.name | 13 B | 22 B | +69% |")

	worse := clitest.Run(t, "compare", before, sizesOfCapture(t, "{\n"+fields+"\n\"name\": \"Ada\"\n}", "identity"), "--threshold", "50")
	contains(t, worse.Stdout, "GET /me is no longer compressed; it was sent with gzip", "GET /me is now pretty-printed")
	if worse.Code != 1 || strings.Contains(worse.Stdout, "/news") {
		t.Errorf("exit %d:\n%s", worse.Code, worse.Stdout)
	}
	clitest.Run(t, "compare", before, grown, "--format", "html").BadInput(t, "html", "markdown")
}

func TestCompareNoticesATargetThatGotWorse(t *testing.T) {
	testenv.Slow(t)
	fetch := func(reply string, compresses bool) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			var body io.Writer = w
			if compresses && r.Header.Get("Accept-Encoding") == "gzip" {
				w.Header().Set("Content-Encoding", "gzip")
				zipper := gzip.NewWriter(w)
				defer zipper.Close()
				body = zipper
			}
			_, _ = io.WriteString(body, reply)
		}))
		defer server.Close()
		run := clitest.Run(t, "fetch", "--target", server.URL, "--compression", "none,gzip", "--network", "loopback", "--quick", "--json")
		return clitest.File(t, "results.json", run.OK(t))
	}
	before, after := fetch("{\"name\":\"Ada\"}\n", true), fetch("{\n  \"name\": \"Ada\"\n}\n", false)
	contains(t, clitest.Run(t, "compare", before, after).OK(t), "your server's reply is no longer compressed", "your server's reply is now pretty-printed")
	if better := clitest.Run(t, "compare", after, before).OK(t); strings.Contains(better, "The server changed") {
		t.Errorf("a server that got better:\n%s", better)
	}
}

func TestCompareSaysWhenTheRecommendationChanged(t *testing.T) {
	save := func(r *results.Results) string {
		var text strings.Builder
		if err := results.Write(&text, r); err != nil {
			t.Fatal(err)
		}
		return clitest.File(t, "results.json", text.String())
	}
	before, after := save(resultstest.API(3)), save(resultstest.WorseAPI(3))
	contains(t, clitest.Run(t, "compare", before, after, "--format", "markdown").OK(t),
		"### The recommendation changed", "- It was: Turn on gzip", "- It is now: Turn on zstd.")
	if same := clitest.Run(t, "compare", before, before).OK(t); strings.Contains(same, "recommendation") {
		t.Errorf("one run against itself:\n%s", same)
	}
}

func TestHeadingCountsWhatTheReplyHolds(t *testing.T) {
	contains(t, clitest.Run(t, "size", "bank", "--records", "account/1", "--format", "json", "--compression", "none").OK(t),
		"bank: a reply with 1,001 transactions (bank.Account), synthetic data")
}
