package steptest

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/clitest"
)

const (
	browserCodings = "gzip, deflate, br, zstd"
	jsonType       = "application/json"
	hidden         = "hidden-hash"
)

// uploads holds {"name": "Ada"} in each format. In Protobuf the name is field 1.
var uploads = map[string]string{
	format.JSON: `{"name":"Ada"}`, format.CBOR: "\xa1\x64name\x63Ada", format.MessagePack: "\x81\xa4name\xa3Ada", format.Protobuf: "\x0a\x03Ada",
}

// Check fails the test unless the app at url has made each change, passes verify, and otherwise answers as it did before.
func (b Before) Check(t testing.TB, url string, changes ...stack.Change) {
	t.Helper()
	if verified := clitest.Run(t, "verify", b.HAR, "--target", url); verified.Code != 0 {
		t.Errorf("verify exits %d:\n%s%s", verified.Code, verified.Stdout, verified.Stderr)
	}
	b.checkReads(t, url)
	checkCreation(t, url, []byte(uploads[format.JSON]), "Content-Type", jsonType)
	checkStream(t, url)
	for _, change := range changes {
		switch {
		case change.Upload:
			checkUpload(t, url, change)
		case change.Kind == results.Compress:
			checkCompression(t, url, change)
		case change.Kind == results.Minify:
			checkMinified(t, url, change)
		case change.Kind == results.Revalidate:
			checkRevalidation(t, url)
		case change.Kind == results.Migrate:
			b.checkFormat(t, url, change)
		}
	}
}

func (b Before) checkReads(t testing.TB, url string) {
	t.Helper()
	for path, was := range b.replies {
		now := Get(t, url+path, "Accept", "*/*", "Accept-Encoding", browserCodings)
		if now.StatusCode != was.StatusCode || !reflect.DeepEqual(parsed(t, now), parsed(t, was)) {
			t.Errorf("GET %s gives %d %.300s\nand gave %d %.300s", path, now.StatusCode, now.Content, was.StatusCode, was.Content)
		}
	}
}

// parsed keeps every digit of a number.
func parsed(t testing.TB, reply Reply) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(reply.Content))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Errorf("GET %s isn't JSON: %v", reply.Request.URL.Path, err)
	}
	return value
}

func checkCreation(t testing.TB, url string, body []byte, header ...string) {
	t.Helper()
	reply := Post(t, url+"/users", body, append(header, "Accept-Encoding", browserCodings)...)
	hasCookie := slices.ContainsFunc(reply.Cookies(), func(c *http.Cookie) bool { return c.Name == "session" })
	if reply.StatusCode != http.StatusCreated || !hasCookie || !bytes.Contains(reply.Content, []byte("Ada")) || bytes.Contains(reply.Content, []byte(hidden)) {
		t.Errorf("POST /users with %q gives %d %.300q, with the headers %v", header, reply.StatusCode, reply.Content, reply.Header)
	}
}

// checkStream reads the first event of a stream that never ends, so it can't have been held back.
func checkStream(t testing.TB, url string) {
	t.Helper()
	response := send(t, http.MethodGet, url+"/stream", nil, "Accept-Encoding", browserCodings)
	defer response.Body.Close()
	var events io.Reader = response.Body
	var err error
	switch response.Header.Get("Content-Encoding") {
	case "gzip":
		events, err = gzip.NewReader(events)
	case "br":
		events = brotli.NewReader(events)
	case "zstd":
		events, err = zstd.NewReader(events, zstd.WithDecoderConcurrency(1))
	}
	first := make([]byte, len("data:"))
	if err == nil {
		_, err = io.ReadFull(events, first)
	}
	if string(first) != "data:" {
		t.Errorf("the stream starts with %q: %v", first, err)
	}
}

func checkUpload(t testing.TB, url string, change stack.Change) {
	t.Helper()
	body := []byte(uploads[cmp.Or(change.Format, format.JSON)])
	header := []string{"Content-Type", cmp.Or(change.MediaType, jsonType)}
	checkCreation(t, url, body, header...)
	if change.Kind == results.Compress {
		coding, _ := compress.Named(change.Codings[0].Compression)
		body, _ = coding.Compress(nil, body)
		header = append(header, "Content-Encoding", coding.Name)
		checkCreation(t, url, body, header...)
	}
	if reply := Post(t, url+"/users", body[:len(body)/2], header...); reply.StatusCode/100 != 4 {
		t.Errorf("half an upload gives %d %.300q", reply.StatusCode, reply.Content)
	}
}

func checkCompression(t testing.TB, url string, change stack.Change) {
	t.Helper()
	expect := func(path, accept, codings, want string) {
		t.Helper()
		if reply := Get(t, url+path, "Accept", accept, "Accept-Encoding", codings); reply.StatusCode != http.StatusOK || reply.Coding() != want {
			t.Errorf("GET %s for %q and %q gives %d in the coding %q, not %q", path, accept, codings, reply.StatusCode, reply.Coding(), want)
		}
	}
	preferred := ""
	for _, coding := range change.Codings {
		preferred = cmp.Or(preferred, coding.Compression)
		expect("/users", jsonType, coding.Compression, coding.Compression)
	}
	expect("/users", cmp.Or(change.MediaType, jsonType), browserCodings, preferred)
	expect("/users", jsonType, "", "")
	expect("/session?q=guess", jsonType, browserCodings, "")
	if change.MinBytes > len(Get(t, url+"/users/1").Content) {
		expect("/users/1", jsonType, browserCodings, "")
	}
}

func checkMinified(t testing.TB, url string, change stack.Change) {
	t.Helper()
	sent := bytes.TrimSpace(Get(t, url+"/users").Content)
	var compact bytes.Buffer
	if err := json.Compact(&compact, sent); err != nil || change.Spaced && compact.Len() != len(sent) {
		t.Errorf("the reply has white space: %.300s", sent)
	}
	if change.Escaped && (bytes.Contains(sent, []byte(`\u`)) || bytes.Contains(sent, []byte(`\/`))) {
		t.Errorf("the reply has escapes: %.300s", sent)
	}
}

func checkRevalidation(t testing.TB, url string) {
	t.Helper()
	tag := Get(t, url+"/users", "Accept-Encoding", browserCodings).Header.Get("ETag")
	if again := Get(t, url+"/users", "Accept-Encoding", browserCodings, "If-None-Match", tag); again.StatusCode != http.StatusNotModified {
		t.Errorf("the ETag %q gives %d", tag, again.StatusCode)
	}
	if other := Get(t, url+"/users/1", "If-None-Match", tag); other.StatusCode != http.StatusOK {
		t.Errorf("another reply's ETag gives %d", other.StatusCode)
	}
	mine := Get(t, url+"/me", "Cookie", "session=ada")
	if control := strings.Join(mine.Header.Values("Cache-Control"), ","); !strings.Contains(control, "private") && !strings.Contains(control, "no-store") {
		t.Errorf("a shared cache may keep a private reply, whose Cache-Control is %q", control)
	}
	if theirs := Get(t, url+"/me", "Cookie", "session=bob", "If-None-Match", mine.Header.Get("ETag")); theirs.StatusCode != http.StatusOK {
		t.Errorf("another user's ETag gives %d", theirs.StatusCode)
	}
}

func (b Before) checkFormat(t testing.TB, url string, change stack.Change) {
	t.Helper()
	list := Get(t, url+"/users", "Accept", change.MediaType)
	if !strings.HasPrefix(list.Header.Get("Content-Type"), change.MediaType) || !bytes.Contains(list.Content, []byte("Zoë")) || bytes.Contains(list.Content, []byte(hidden)) {
		t.Errorf("asking for %s gives %s %.300q", change.MediaType, list.Header.Get("Content-Type"), list.Content)
	}
	if missing := Get(t, url+"/users/0", "Accept", change.MediaType); missing.StatusCode != b.replies["/users/0"].StatusCode {
		t.Errorf("the error in %s has the status %d", change.MediaType, missing.StatusCode)
	}
	checkCreation(t, url, []byte(uploads[format.JSON]), "Content-Type", jsonType, "Accept", change.MediaType)
}
