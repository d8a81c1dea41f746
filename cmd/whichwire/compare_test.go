package main

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/testkit/testenv"
)

// sizesOfCapture sizes a capture in which a small endpoint gave this reply, beside a larger one that never changes.
func sizesOfCapture(t *testing.T, body, encoding string) string {
	return sizesOfReplies(t, []sentReply{
		{url: "https://shop.invalid/news", body: newsOf(200), wireBytes: 40, headers: []string{"Content-Encoding", "gzip"}},
		{url: "https://shop.invalid/me", body: body, wireBytes: map[string]int{"gzip": 100}[encoding], headers: []string{"Content-Encoding", encoding}},
	})
}

func TestCompareNamesWhatChangedInAnEndpoint(t *testing.T) {
	t.Parallel()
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

// sentReply is one call of a capture, with headers as names and values in turn.
type sentReply struct {
	url, body string
	wireBytes int
	headers   []string
}

// sizesOfReplies sizes a capture. routes are given to it as an OpenAPI document's, to group it otherwise.
func sizesOfReplies(t *testing.T, replies []sentReply, routes ...string) string {
	type object = map[string]any
	var entries []object
	for _, r := range replies {
		headers := []object{}
		for pair := range slices.Chunk(r.headers, 2) {
			headers = append(headers, object{"name": pair[0], "value": pair[1]})
		}
		entries = append(entries, object{"request": object{"method": "GET", "url": r.url}, "response": object{
			"status": 200, "headers": headers, "bodySize": cmp.Or(r.wireBytes, len(r.body)), "content": object{"mimeType": "application/json", "text": r.body},
		}})
	}
	capture, _ := json.Marshal(object{"log": object{"version": "1.2", "entries": entries}})
	args := []string{"size", clitest.File(t, "shop.har", string(capture)), "--json"}
	if len(routes) > 0 {
		paths, content := object{}, object{"application/json": object{"schema": object{"type": "object"}}}
		for _, route := range routes {
			paths[route] = object{"get": object{"responses": object{"200": object{"description": "It", "content": content}}}}
		}
		document, _ := json.Marshal(object{"openapi": "3.0.0", "info": object{"title": "Shop", "version": "1"}, "paths": paths})
		args = append(args, clitest.File(t, "openapi.json", string(document)))
	}
	return clitest.File(t, "results.json", clitest.Run(t, args...).OK(t))
}

func newsOf(words int) string {
	text := "news"
	for i := range words {
		text += fmt.Sprint(" ", 1000+i*7919%9000)
	}
	return `{"text":"` + text + `"}`
}

func TestComparePassesTheSameAPIUnderOtherNames(t *testing.T) {
	t.Parallel()
	session := func(port, words int) []sentReply {
		host := fmt.Sprint("http://localhost:", port)
		return []sentReply{
			{url: host + "/status", body: newsOf(3)}, {url: fmt.Sprint("http://localhost:", port+1, "/status"), body: `{"up":true}`},
			{url: host + "/pets/17", body: newsOf(words)}, {url: host + "/pets/18", body: newsOf(words + 7)},
			{url: host + "/pets/search", body: `{"found":[` + newsOf(300) + `]}`},
		}
	}
	before := sizesOfReplies(t, session(3000, 100))
	for _, after := range []string{sizesOfReplies(t, session(4000, 100)), sizesOfReplies(t, session(3000, 100), "/pets/{name}")} {
		contains(t, clitest.Run(t, "compare", before, after, "--threshold", "0").OK(t), "No significant change", "The same calls under other names")
		clitest.Run(t, "compare", after, before, "--threshold", "0").OK(t)
	}
	for want, after := range map[string]string{
		"+":    sizesOfReplies(t, session(4000, 400), "/pets/{name}"),
		"Gone": sizesOfReplies(t, session(4000, 100)[:4]),
	} {
		if worse := clitest.Run(t, "compare", before, after, "--threshold", "10"); worse.Code != exitFailed || !strings.Contains(worse.Stdout, want) {
			t.Errorf("exit %d, and no %q in:\n%s", worse.Code, want, worse.Stdout)
		}
	}
}

func TestCompareLeadsWithWhatTheServerDoes(t *testing.T) {
	t.Parallel()
	const url = "https://shop.invalid/news"
	plain := sizesOfReplies(t, []sentReply{{url: url, body: " " + strings.Replace(newsOf(400), ":", ":\n", 1), headers: []string{"ETag", `"1"`}}})
	longer := strings.Replace(newsOf(400), "news", "newer", 1)
	packed := sizesOfReplies(t, []sentReply{{url: url, body: longer, wireBytes: 60, headers: []string{"ETag", `"2"`, "Content-Encoding", "gzip"}}})
	better := clitest.Run(t, "compare", plain, packed, "--threshold", "10").OK(t)
	contains(t, better, "GET /news is now compressed with gzip (2.02 kB on the wire, then 60 B)", "no longer pretty-printed", "Left out: ")
	if strings.Contains(better, "protobuf") {
		t.Errorf("differences of a byte are listed:\n%s", better)
	}
	contains(t, clitest.Run(t, "compare", plain, packed, "--threshold", "0").Stdout, "protobuf")

	untagged := sizesOfReplies(t, []sentReply{{url: url, body: longer, wireBytes: 60, headers: []string{"Content-Encoding", "gzip"}}})
	if lost := clitest.Run(t, "compare", packed, untagged, "--threshold", "10"); lost.Code != exitFailed || !strings.Contains(lost.Stdout, "lost its ETag") {
		t.Errorf("exit %d:\n%s", lost.Code, lost.Stdout)
	}
}

func TestCompareNoticesATargetThatGotWorse(t *testing.T) {
	t.Parallel()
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
	better := clitest.Run(t, "compare", after, before).OK(t)
	if contains(t, better, "is now compressed with gzip", "is no longer pretty-printed"); strings.Contains(better, "worse") {
		t.Errorf("a server that got better:\n%s", better)
	}
}

func TestCompareSaysWhenTheRecommendationChanged(t *testing.T) {
	t.Parallel()
	save := func(r *results.Results) string {
		var text strings.Builder
		if err := results.Write(&text, r); err != nil {
			t.Fatal(err)
		}
		return clitest.File(t, "results.json", text.String())
	}
	before, after := save(resultstest.API(3)), save(resultstest.WorseAPI(3))
	contains(t, clitest.Run(t, "compare", before, after, "--format", "markdown").OK(t),
		"### The recommendation changed", "- It was: Turn on gzip", "- It is now: Turn on zstd")
	if same := clitest.Run(t, "compare", before, before).OK(t); strings.Contains(same, "recommendation") {
		t.Errorf("one run against itself:\n%s", same)
	}
}

func TestHeadingCountsWhatTheReplyHolds(t *testing.T) {
	t.Parallel()
	contains(t, clitest.Run(t, "size", "bank", "--records", "account/1", "--format", "json", "--compression", "none").OK(t),
		"bank: a reply with 1,001 transactions (bank.Account), synthetic data")
}
