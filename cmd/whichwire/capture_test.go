package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

var shopEndpoints = []string{
	"GET /api/orders 2/2", "GET /api/orders/{id} 4/2", "GET /api/status 5/5",
	"POST /api/orders (request) 1/1", "POST /api/orders 1/1",
	"POST /graphql Basket (request) 1/1", "POST /graphql Basket 1/1", "POST /graphql Offers (request) 1/1", "POST /graphql Offers 1/1",
}

// hasEndpoints takes each as "PAYLOAD CALLS/SAMPLES", in the order of their names.
func hasEndpoints(t *testing.T, r *results.Results, want ...string) {
	t.Helper()
	var got []string
	for _, e := range r.Endpoints {
		got = append(got, fmt.Sprintf("%s %d/%d", api.PayloadName(e.Name, e.Direction), e.Calls, e.Samples))
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("endpoints (-want +got):\n%s", diff)
	}
}

func warningsOf(r *results.Results) (text string) {
	for _, warning := range r.Warnings {
		text += warning.Message + "\n"
	}
	return text
}

func harOf(entries ...string) string {
	return `{"log":{"creator":{"name":"test"},"entries":[` + strings.Join(entries, ",") + `]}}`
}

func harGet(url, body string) string {
	quoted, _ := json.Marshal(body)
	return fmt.Sprintf(`{"request":{"method":"GET","url":%q},"response":{"status":200,"content":{"mimeType":"application/json","text":%s}}}`, url, quoted)
}

func TestCaptureGivesItsEndpoints(t *testing.T) {
	t.Parallel()
	r, found := sizes(t, caseFile("shop.har"))
	hasEndpoints(t, r, shopEndpoints...)
	first := r.Endpoints[0]
	if first.Name != "GET /api/orders" || first.Compression != "gzip" || first.Weight != 2.0/14 || first.ServerMS != 71 || r.Endpoints[1].Compression != "none" {
		t.Errorf("the heaviest are %+v", r.Endpoints[:2])
	}
	if got := found["GET /api/orders json none"]; got != (559+290+1)/2 {
		t.Errorf("the mean of the two pages is %d bytes", got)
	}
	contains(t, r.Workload.Proto, "message GetOrdersByIdReply {", "message PostGraphqlOffersReplyData {", "optional string coupon")
	want := []results.LeftOut{
		{Reason: "calls that aren't JSON", Count: 2},
		{Reason: "failed calls", Count: 1}, {Reason: "preflight and HEAD calls", Count: 1},
	}
	if diff := cmp.Diff(want, r.LeftOut); diff != "" {
		t.Errorf("left out (-want +got):\n%s", diff)
	}
}

func TestCaptureKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	entries := []string{
		harGet("https://ada:CANARY@shop.example/reset/CANARY-token;sid=CANARY?CANARY=1#CANARY", `{"ok":true,"canary@example.com":{"n":1}}`),
		harGet("https://shop.example/users/canary", `{"login":"canary","roles":{"canary":true}}`),
		harGet("https://shop.example/cut", `{"a":"CANARY`),
		harGet("https://shop.example/twice", `{"canary@example.com":1,"canary@example.com":2}`),
		harGet("https://shop.example/%CANARY", `{}`),
		`{"request":{"method":"GET","url":"https://shop.example/a"},"response":{"status":200,
			"headers":[{"name":"Content-Encoding","value":"CANARY"}],"content":{"mimeType":"application/json","text":"[1]"}}}`,
	}
	for i := range 10 {
		entries = append(entries, harGet("https://shop.example/polled", fmt.Sprintf(`{"canary_204817":%d}`, i)))
	}
	for _, path := range []string{caseFile("shop.har"), clitest.File(t, "keys.har", harOf(entries...))} {
		keepsSecrets(t, "size", path).OK(t)
		keepsSecrets(t, "schema", path).OK(t)
		keepsSecrets(t, "encode", path, "--format", "json").BadInput(t, "--endpoint")
	}
	keepsSecrets(t, "size", clitest.File(t, "a.har", harOf(entries[0], `{"a": CANARY}`))).BadInput(t, "a.har:1", "not valid JSON")
	keepsSecrets(t, "size", clitest.File(t, "a.proto", `syntax = "proto3"; message A { int32 a = 1; }`),
		clitest.File(t, "a.har", harOf(harGet("http://a/a", `{"a":"CANARY"}`)))).BadInput(t, "GET /a is left out")
}

func TestCaptureIsTimedWithOneProgram(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	result := keepsSecrets(t, "codec", caseFile("shop.har"), "--json", "--quick", "--library", "encoding/json,vtprotobuf", "--compression", "none")
	var r results.Results
	if err := json.Unmarshal([]byte(result.OK(t)), &r); err != nil || len(r.Failed) > 0 || len(r.Runtimes) != 1 {
		t.Fatalf("%v; failed: %v; runtimes: %v", err, r.Failed, r.Runtimes)
	}
	if !slices.ContainsFunc(r.Codecs, func(row results.Codec) bool {
		return row.Payload == "GET /api/orders/{id}" && row.Library == "vtprotobuf"
	}) {
		t.Errorf("the second endpoint wasn't timed: %+v", r.Codecs)
	}
}

func TestCaptureIsKnownHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	text := readFile(t, caseFile("shop.har"))
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	for name, content := range map[string]string{
		"shop.json": text, "shop.yaml": text, "shop.export": text, "bom.har": "\ufeff" + text, "shop.har.gz": packed.String(),
		"wide.har": savedAs(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text),
	} {
		t.Run(name, func(t *testing.T) {
			hasEndpoints(t, clitest.Results(t, "size", clitest.File(t, name, content)), shopEndpoints...)
		})
	}
	piped := clitest.Command(t, "size", "-")
	piped.Stdin = strings.NewReader(text)
	contains(t, clitest.Finish(t, piped).OK(t), "GET /api/status")

	hasEndpoints(t, clitest.Results(t, "size", clitest.File(t, "log.json", `{"log":{"entries":[{"level":"info"}]}}`)))
	contains(t, encode(t, "json", caseFile("shop.har"), "--as", "data"), `{"log":{"version":"1.2"`)
}

func TestServerTimeIsTheWaitLessTheRoundTrip(t *testing.T) {
	t.Parallel()
	timed := func(timings string) string {
		return strings.TrimSuffix(harGet("https://a/a", "{}"), "}") + `,"timings":` + timings + "}"
	}
	reused := timed(`{"connect":-1,"ssl":-1,"wait":50}`)
	for name, text := range map[string]string{
		"TLS within connect": harOf(timed(`{"connect":70,"ssl":50,"wait":900}`), reused, reused),
		"TLS apart":          strings.Replace(harOf(timed(`{"connect":20,"ssl":15,"wait":900}`), reused, reused), "test", "Firefox", 1),
	} {
		if got := clitest.Results(t, "size", clitest.File(t, "a.har", text)).Endpoints[0].ServerMS; got != 30 {
			t.Errorf("%s: %v ms", name, got)
		}
	}
}

func TestEverySampleFeedsTheSchemaAndTheMeanSize(t *testing.T) {
	t.Parallel()
	var entries []string
	total := 0
	for i := range 1000 {
		body := fmt.Sprintf(`{"n":%d,"text":%q}`, i, strings.Repeat("x", 20000/(1+i%250)))
		if i == 617 {
			body = `{"n":0.5,"text":"","rare":true}`
		}
		entries, total = append(entries, harGet("https://a/a", body)), total+len(body)
	}
	r, found := sizes(t, clitest.File(t, "a.har", harOf(entries...)), "--compression", "none")
	contains(t, r.Workload.Proto, "double n", "optional bool rare")
	if got := float64(found["GET /a json none"]); math.Abs(got/float64(total/1000)-1) > 0.08 {
		t.Errorf("%v bytes, but the mean is %d", got, total/1000)
	}
}

func TestALargeAPIKeepsEachEndpointsMeanSize(t *testing.T) {
	t.Parallel()
	entries := []string{harGet("https://a/api/rare", fmt.Sprintf("[%q]", strings.Repeat("x", 2996)))}
	for range 29 {
		entries = append(entries, harGet("https://a/api/rare", `["12345"]`))
	}
	for i := range 250 {
		entries = append(entries, harGet(fmt.Sprintf("https://h%d/a", i), fmt.Sprintf("[%q]", strings.Repeat("x", 9000))))
	}
	if _, found := sizes(t, captureOf(t, entries...), "--format", "json", "--compression", "none"); found["GET /api/rare json none"] != 109 {
		t.Errorf("%d bytes, but the mean is 109", found["GET /api/rare json none"])
	}
}

func TestOneBadEndpointCostsOnlyItself(t *testing.T) {
	t.Parallel()
	r := clitest.Results(t, "size", clitest.File(t, "a.har", harOf(
		harGet("https://a/good", "{\n  \"a\": 1\n}"), harGet("https://a/cut", `{"a":`), `{"request":7}`, `7`, `[[]]`, `{"request":{"url":{"a":[1]},"method":"GET"}}`,
		harGet("https://a/deep", strings.Repeat("[", 600)+strings.Repeat("]", 600)),
	)))
	hasEndpoints(t, r, "GET /cut 1/0", "GET /good 1/1")
	if !slices.Contains(r.LeftOut, results.LeftOut{Reason: "calls without an HTTP address", Count: 4}) {
		t.Errorf("left out: %v", r.LeftOut)
	}
	contains(t, warningsOf(r), "GET /cut can't be judged", "GET /deep is left out", "pretty-printed by GET /good")
}

func TestFlagsChooseWithinAnAPI(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	shop := caseFile("shop.har")
	hasEndpoints(t, clitest.Results(t, "size", shop, "--endpoint", "GET /api/orders", "--endpoint", "/api/orders/{order}"), shopEndpoints[:2]...)
	hasEndpoints(t, clitest.Results(t, "size", shop, "--endpoint", "graphql", "--direction", "request"), shopEndpoints[5], shopEndpoints[7])
	other := clitest.File(t, "b.har", harOf(harGet("https://ads.example:8443/bid", "{}"), harGet("https://shop.example.com/api/status", "{}")))
	hasEndpoints(t, clitest.Results(t, "size", shop, other, "--host", "ads.example"), "GET /bid 1/1")
	hasEndpoints(t, clitest.Results(t, "size", shop, other, "--endpoint", "*/status"), "GET /api/status 6/6")
	contains(t, warningsOf(clitest.Results(t, "size", shop, other)), "2 hosts", "ads.example:8443")

	survives(t, `{"id":108}`, shop, "--endpoint", "POST /api/orders")
	survives(t, `{"lines":[{"sku":"B-9","count":2}],"gift":true}`, shop, "--endpoint", "POST /api/orders", "--direction", "request")
	if _, found := sizes(t, shop, "--endpoint", "GET /api/orders", "--records", "single"); found["single json none"] == 0 {
		t.Errorf("no single record among %v", found)
	}

	clitest.Run(t, "decode", shop, "--format", "cbor").BadInput(t, "--endpoint", `"GET /api/orders/{id}"`)
	clitest.Run(t, "size", shop, "--endpoint", "nope").BadInput(t, "nope", "GET /api/status")
	clitest.Run(t, "size", shop, "--host", "nope").BadInput(t, "nope", "shop.example.com")
	clitest.Run(t, "size", shop, "--records", "2").BadInput(t, "--records", "--endpoint")
	clitest.Run(t, "size", shop, "--direction", "up").BadInput(t, "reply, request")
	clitest.Run(t, "size", "bank", "--endpoint", "a").BadInput(t, "one payload")
}

func TestCaptureThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	whole := harOf(harGet("https://a/a", ""), harGet("https://a/a", ""))
	clitest.Run(t, "size", clitest.File(t, "a.har", whole)).BadInput(t, "saved without their bodies: 2", "Export HAR", "whichwire record")
	clitest.Run(t, "size", clitest.File(t, "a.har", harOf())).BadInput(t, "no JSON bodies", "Export HAR")
	clitest.Run(t, "size", clitest.File(t, "a.har", whole[:len(whole)-20])).BadInput(t, "a.har", "cut off")
	var entries []string
	for i := range 5001 {
		entries = append(entries, harGet(fmt.Sprintf("https://h%d.example/a", i), "{}"))
	}
	clitest.Run(t, "size", clitest.File(t, "a.har", harOf(entries...))).BadInput(t, "5001 endpoints", "--host")
	clitest.Run(t, "size", clitest.File(t, "a.har", harOf(strings.Repeat("{},", 500_000)+"{}"))).BadInput(t, "500000 entries")
}

// folder writes files, which may be in folders of their own, and returns where.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestACaptureIsReplayedToATargetWithItsIDsAndNothingElse(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	seen := map[string]bool{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if seen[r.Method+" "+r.URL.RequestURI()] = true; strings.HasPrefix(r.URL.Path, "/gone") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"a":1}`)
	}))
	defer server.Close()
	capture := clitest.File(t, "c.har", harOf(harGet("https://shop.example/orders/11?key=CANARY", `{"a":1}`), harGet("https://shop.example/orders/12", `{"a":2}`),
		harGet("https://shop.example/gone/4242424242/items/5353535353", `{"a":3}`),
		strings.Replace(harGet("https://shop.example/orders", `{"a":4}`), "GET", "POST", 1)))
	r := clitest.Results(t, "load", capture, "--target", server.URL, "--format", "json", "--users", "1", "--rounds", "4")
	want := map[string]bool{"GET /orders/11": true, "GET /orders/12": true, "GET /gone/4242424242/items/5353535353": true}
	if diff := cmp.Diff(want, seen); diff != "" || len(r.Loads) != 1 || r.Loads[0].Failed > 0 {
		t.Errorf("%s\nloads %+v", diff, r.Loads)
	}
	contains(t, fmt.Sprint(r.Skipped), "GET /gone/{id}/items/{id} answered 404")
}
