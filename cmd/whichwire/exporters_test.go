package main

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
)

// saved is a HAR entry for a GET of JSON. Each of changes is a dotted path and then its value.
func saved(path, body string, changes ...any) string {
	var entry map[string]any
	_ = json.Unmarshal([]byte(harGet("https://a.example"+path, body)), &entry)
	for change := range slices.Chunk(changes, 2) {
		keys, at := strings.Split(change[0].(string), "."), entry
		for _, key := range keys[:len(keys)-1] {
			if at[key] == nil {
				at[key] = map[string]any{}
			}
			at = at[key].(map[string]any)
		}
		at[keys[len(keys)-1]] = change[1]
	}
	text, _ := json.Marshal(entry)
	return string(text)
}

func harHeaders(lines ...string) (headers []map[string]string) {
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		headers = append(headers, map[string]string{"name": name, "value": value})
	}
	return headers
}

func captureOf(t *testing.T, entries ...string) string {
	return clitest.File(t, "a.har", harOf(entries...))
}

func byFirefox(t *testing.T, entries ...string) string {
	return clitest.File(t, "a.har", strings.Replace(harOf(entries...), "test", "Firefox", 1))
}

func endpointNamed(t *testing.T, r *results.Results, name string) results.Endpoint {
	t.Helper()
	at := slices.IndexFunc(r.Endpoints, func(e results.Endpoint) bool { return e.Name == name && e.Direction == results.Reply })
	if at < 0 {
		t.Fatalf("no %s among %+v", name, r.Endpoints)
	}
	return r.Endpoints[at]
}

func zipped(t *testing.T, files map[string]string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(content))
	}
	_ = archive.Close()
	return clitest.File(t, "a.zip", packed.String())
}

func TestBodiesAreReadHoweverTheyWereSaved(t *testing.T) {
	t.Parallel()
	list := "[" + strings.Repeat(`{"id":1},`, 99) + `{"id":2}]`
	brotli, _ := compress.Named("br")
	packed, _ := brotli.Compress(nil, []byte(list))
	in64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	chunks := fmt.Sprintf("[%q,%q]", in64(string(packed[:10])), in64(string(packed[10:])))
	declared := func(charset, text string) string {
		return captureOf(t, saved("/a", in64(text), "response.content.encoding", "base64", "response.content.mimeType", "application/json; charset="+charset))
	}
	attached := harOf(saved("/a", "", "response.content._file", "1f.json"))
	gzipped := func(headers ...string) []map[string]string {
		return harHeaders(append(headers, "Content-Encoding: gzip")...)
	}

	for name, c := range map[string]struct {
		path, compression string
		plain, wire       int
	}{
		"hex chunks": {caseFile("gzip_chunks.har"), "gzip", 1296, 442},
		"base64 chunks": {captureOf(t, saved("/a", chunks, "response.content.encoding", "base64", "response.headers", harHeaders("content-encoding: br"))),
			"br", len(list), len(packed)},
		"beside the file": {caseFile("attached_bodies/capture.har"), "none", 1296, 1296},
		"in its folder":   {folder(t, map[string]string{"a.har": attached, "1f.json": list}), "none", len(list), len(list)},
		"in a zip":        {zipped(t, map[string]string{"s/har.har": attached, "s/1f.json": list}), "none", len(list), len(list)},
		"Angular's guard": {caseFile("guard_prefix.har"), "none", 1296, 1302},
		"an endless loop": {captureOf(t, saved("/a", "for (;;);"+list, "response.content.mimeType", "application/x-javascript")), "none", len(list), len(list) + 9},
		"Latin-1":         {caseFile("declared_charset.har"), "none", 45, 43},
		"Shift JIS":       {declared("Shift_JIS", savedAs(t, japanese.ShiftJIS, `["東京"]`)), "none", 10, 8},
		"UTF-16":          {declared("UTF-16", savedAs(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), `["é"]`)), "none", 6, 12},
		"a wrong charset": {declared("ISO-8859-1", `["é"]`), "none", 6, 6},
		"nginx":           {caseFile("nginx_level_1.har"), "gzip", 60726, 15956},
		"escapes":         {caseFile("escaped_text.har"), "none", 2340, 4308},
		"Content-Length":  {captureOf(t, saved("/a", list, "response.headers", gzipped("Content-Length: 50"), "response.bodySize", 70)), "gzip", len(list), 50},
		"compression":     {captureOf(t, saved("/a", list, "response.headers", gzipped(), "response.content.compression", len(list)-50)), "gzip", len(list), 50},
		"the plain size":  {captureOf(t, saved("/a", list, "response.headers", gzipped(), "response.bodySize", len(list))), "gzip", len(list), 0},
		"a transfer": {captureOf(t, saved("/a", list, "response.headers", gzipped(), "response._transferSize", 250, "response.headersSize", 200)),
			"gzip", len(list), 50},
		"Firefox": {byFirefox(t, saved("/a", list, "response.headers", gzipped(), "response.bodySize", 250, "response.headersSize", 200)), "gzip", len(list), 50},
	} {
		r := clitest.Results(t, "size", c.path, "--format", "json", "--compression", "none")
		if e := r.Endpoints[0]; len(r.Endpoints) != 1 || e.Compression != c.compression || r.Sizes[0].Bytes != c.plain || e.WireBytes != c.wire {
			t.Errorf("%s: %d bytes of JSON, and %+v", name, r.Sizes[0].Bytes, r.Endpoints)
		}
	}
	contains(t, encode(t, "json", caseFile("declared_charset.har")), "Besançon")
}

func TestNoFileOutsideTheCapturesFolderIsOpened(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"outside.json": `{"a":1}`, "in/keep": ""})
	outside := filepath.Join(dir, "outside.json")
	if err := os.Symlink(outside, filepath.Join(dir, "in", "link.json")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"../outside.json", outside, "link.json"} {
		path := filepath.Join(dir, "in", "a.har")
		if err := os.WriteFile(path, []byte(harOf(saved("/a", "", "response.content._file", name))), 0o600); err != nil {
			t.Fatal(err)
		}
		clitest.Run(t, "size", path).BadInput(t, "without their bodies")
	}
	clitest.Run(t, "size", zipped(t, map[string]string{"a.json": "{}"})).BadInput(t, "a.zip", "one .har")
	clitest.Run(t, "size", clitest.File(t, "a.zip", "PK")).BadInput(t, "a.zip", "damaged")
}

func TestAnEndpointIsNotJudgedByTheRepliesThatSurvived(t *testing.T) {
	t.Parallel()
	dropped := clitest.Results(t, "size", caseFile("large_bodies_missing.har"))
	if e := endpointNamed(t, dropped, "GET /plants"); e.WireBytes != 360045 || e.Payload != "" || !strings.Contains(e.Unjudged, "whichwire record") {
		t.Errorf("%+v", e)
	}
	contains(t, clitest.Run(t, "size", caseFile("large_bodies_missing.har")).OK(t), "GET /plants", "3 of its 4 bodies")

	lines := `{"type":"ADDED"}` + "\n" + `{"type":"DELETED"}` + "\n"
	r := clitest.Results(t, "size", byFirefox(t,
		saved("/cut", `[1]`), saved("/cut", `[1,2,3,`, "response.content.size", 3e6),
		saved("/alike", `[1]`), saved("/alike", "", "response.content.size", 3),
		saved("/pods", `[1]`), saved("/pods?watch=1", lines), saved("/log", lines, "response.content.mimeType", "application/x-ndjson"),
		saved("/had", `[1]`, "response.status", 304),
		saved("/events", "data: {\"a\":1}\n\n", "response.content.mimeType", "text/event-stream"),
	))
	for name, wire := range map[string]int{"GET /had": 0, "GET /cut": 1500002, "GET /pods (stream)": len(lines), "GET /log (stream)": len(lines), "GET /events (stream)": 15} {
		if e := endpointNamed(t, r, name); e.Unjudged == "" || e.WireBytes != wire {
			t.Errorf("%+v", e)
		}
	}
	for _, name := range []string{"GET /alike", "GET /pods"} {
		if e := endpointNamed(t, r, name); e.Unjudged != "" {
			t.Errorf("%+v", e)
		}
	}
	clitest.Run(t, "size", caseFile("large_bodies_missing.har"), "--endpoint", "/plants").BadInput(t, "GET /plants can't be judged", "whichwire record")
}

func TestCacheHitsAreNoCalls(t *testing.T) {
	t.Parallel()
	sent := saved("/plants", "[1]", "timings.wait", 120, "response.bodySize", 90)
	for _, path := range []string{caseFile("cache_hits.har"), byFirefox(t, sent,
		saved("/plants", "[1]", "response.bodySize", 0, "response.content.size", 3), saved("/plants", "[1]", "_fetchType", "Service Worker"), saved("/plants", "[1]", "_fromCache", "disk"),
	)} {
		r := clitest.Results(t, "size", path)
		if e := r.Endpoints[0]; e.Calls != 1 || e.ServerMS != 120 || !slices.Equal(r.LeftOut, []results.LeftOut{{Reason: "calls answered from a cache", Count: 3}}) {
			t.Errorf("%+v; left out: %v", e, r.LeftOut)
		}
	}
}

func TestCallsThatShareAPathAreToldApart(t *testing.T) {
	t.Parallel()
	replies := func(args ...string) *results.Results {
		return clitest.Results(t, append([]string{"size", "--direction", "reply", "--format", "json"}, args...)...)
	}
	hasEndpoints(t, replies(caseFile("odata_keys.har")), "GET /odata/Depots({id}) 1/1", "GET /odata/Orders({id}) 1/1", "GET /odata/Plants({id}) 2/2")
	hasEndpoints(t, replies(caseFile("json_rpc.har")), "POST /rpc depot.status 2/2", "POST /rpc orders.count 1/1", "POST /rpc plants.list 1/1")
	hasEndpoints(t, replies(caseFile("graphql_document_ids.har")), "POST /graphql basket#2f124c 1/1", "POST /graphql offers#3b2061 1/1")
	hasEndpoints(t, replies(caseFile("word_paths.har")), "GET /api/orders/findByCustomer 1/1", "GET /api/orders/findByStatus 1/1",
		"GET /api/reports/refunds 1/1", "GET /api/reports/revenue 1/1", "GET /trpc/plant.list,depot.get 1/1")

	posted := func(changes ...any) string { return saved("/", "{}", append(changes, "request.method", "POST")...) }
	hasEndpoints(t, replies(captureOf(t,
		posted("request.headers", harHeaders("x-amz-target: DynamoDB_20120810.GetItem")), posted("request.headers", harHeaders("X-Amz-Target: DynamoDB_20120810.Scan")),
		posted("request.postData.mimeType", "application/x-www-form-urlencoded", "request.postData.text", "nonce=1&action=load_more"),
	)), "POST / GetItem 1/1", "POST / Scan 1/1", "POST / load_more 1/1")

	guessed := captureOf(t, saved("/reports/churn", `{"n":1}`), saved("/reports/margin", `{"n":2}`))
	merged := replies(guessed)
	hasEndpoints(t, merged, "GET /reports/{id} 2/2")
	contains(t, warningsOf(merged), "GET /reports/{id} (2 words)", "--route '/reports/*'")
	hasEndpoints(t, replies(guessed, "--route", "/reports/*"), "GET /reports/churn 1/1", "GET /reports/margin 1/1")
}

func TestADocumentsBasePathJoinsItToACapture(t *testing.T) {
	t.Parallel()
	document := func(servers string) string {
		return clitest.File(t, "api.yaml", "openapi: 3.0.3\ninfo: {title: a, version: '1'}\nservers: "+servers+`
paths:
  /pets/{name}: {get: {responses: {'200': {description: a, content: {application/json: {example: {age: 1}}}}}}}
  /vets: {get: {responses: {'200': {description: a, content: {application/json: {example: [1]}}}}}}`)
	}
	capture := captureOf(t, saved("/shop/v2/pets/rex", `{"age":2}`), saved("/shop/v2/pets/all", `{"age":3}`))
	for _, servers := range []string{`[{url: "https://a.example/shop/v2/"}]`, `[{url: /old}, {url: "/shop/{v}", variables: {v: {default: v2}}}]`} {
		hasEndpoints(t, clitest.Results(t, "size", capture, document(servers)), "GET /shop/v2/pets/{name} 2/2", "GET /shop/v2/vets 0/1")
	}
}

func TestNamesInPathsAndKeysStayOut(t *testing.T) {
	t.Parallel()
	r := clitest.Results(t, "size", caseFile("private_words.har"))
	hasEndpoints(t, r, "GET /api/scores 1/1", "GET /api/users/{id}/settings 1/1")
	contains(t, r.Workload.Proto, "map<string, ")
	second := captureOf(t, saved("/orgs/canaryworks/teams/canaries", `{"votes":{"canaryone":1,"canarytwo":2},
		"desk":{"canarya":{"floor":1},"canaryb":{"floor":2}},"photo":{"small":{"url":""},"large":{"url":""}}}`))
	for _, path := range []string{caseFile("private_words.har"), second} {
		keepsSecrets(t, "size", path).OK(t)
		keepsSecrets(t, "schema", path).OK(t)
	}
	contains(t, clitest.Results(t, "size", second).Workload.Proto, " small = ", " large = ")
}

func TestAReplyIsUnchangedOnlyForTheClientThatHadIt(t *testing.T) {
	t.Parallel()
	if e := clitest.Results(t, "size", caseFile("unchanged_polls.har")).Endpoints[0]; *e.Unchanged != 0.75 || e.ETag || e.DeltaBytes == 0 {
		t.Errorf("%+v", e)
	}
	with := func(path, header string, changes ...any) string {
		return saved(path, "[1]", append(changes, "request.headers", harHeaders(header))...)
	}
	r := clitest.Results(t, "size", captureOf(t,
		with("/tokens", "Authorization: Bearer a"), with("/tokens", "Authorization: Bearer b"),
		with("/cookies", "Cookie: s=a"), with("/cookies", "Cookie: s=b"),
		with("/renewed", "Cookie: s=c", "response.headers", harHeaders("Set-Cookie: s=d; Path=/")), with("/renewed", "Cookie: s=d"),
		saved("/labels", "[1]", "_client", "a"), saved("/labels", "[1]", "_client", "b"),
		saved("/pages?p=1", "[1]"), saved("/pages?p=2", "[1]"),
		saved("/tagged", "[1]", "response.headers", harHeaders(`etag: "a"`)), saved("/tagged", "", "response.status", 304), saved("/tagged", "[1]"), saved("/tagged", "[2]"),
		saved("/played", "[1]"), with("/played", `If-None-Match: "a"`, "response.headers", harHeaders(`ETag: "a"`), "response.headersSize", 90, "response._transferSize", 90),
	))
	for path, want := range map[string]float64{"/tokens": 0, "/cookies": 0, "/renewed": 0.5, "/labels": 0, "/pages": 0, "/tagged": 0.5} {
		if e := endpointNamed(t, r, "GET "+path); *e.Unchanged != want {
			t.Errorf("%s: %v are unchanged", path, *e.Unchanged)
		}
	}
	if e := endpointNamed(t, r, "GET /tagged"); e.Calls != 4 || e.NotModified != 0.25 || !e.ETag {
		t.Errorf("%+v", e)
	}
	if e := endpointNamed(t, r, "GET /played"); e.NotModified != 0.5 {
		t.Errorf("a 304 that was saved as a 200: %+v", e)
	}
}

func TestADeltaCostsAboutWhatChanged(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(bytes int) string {
		var text strings.Builder
		for range bytes / 8 {
			fmt.Fprintf(&text, "%016x", random.Uint64())
		}
		return text.String()
	}
	same := noise(100_000)
	r := clitest.Results(t, "size", "--format", "json", captureOf(t, saved("/a", fmt.Sprintf("[%q,%q]", noise(2000), same)), saved("/a", fmt.Sprintf("[%q,%q]", noise(2000), same))))
	if got := float64(r.Endpoints[0].DeltaBytes); math.Abs(got/2000-1) > 0.25 {
		t.Errorf("2,000 new bytes cost %v", got)
	}
}

func TestHeadersAreCountedAsTheyTravelled(t *testing.T) {
	t.Parallel()
	headers := harHeaders("content-security-policy: " + strings.Repeat("a", 500))
	var entries []string
	for range 20 {
		entries = append(entries, saved("/old", "[1]", "response.headers", headers), saved("/new", "[1]", "response.headers", headers, "response.httpVersion", "h2"))
	}
	r := clitest.Results(t, "size", captureOf(t, entries...))
	whole := len("HTTP/1.1 200 OK\r\ncontent-security-policy: \r\n\r\n") + 500
	if old, packed := endpointNamed(t, r, "GET /old"), endpointNamed(t, r, "GET /new"); old.HeaderBytes != whole || old.HTTP2 || !packed.HTTP2 || packed.HeaderBytes < 20 || packed.HeaderBytes > 40 {
		t.Errorf("%+v\n%+v", old, packed)
	}
}
