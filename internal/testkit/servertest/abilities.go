package servertest

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// WithPayloads serves a page, single records and the lists inside a record, each as a reply and as an upload.
func WithPayloads(w *workload.Workload) *workload.Workload {
	payloads := []workload.Payload{
		{Name: "page", Message: w.Root, Values: []schema.Value{w.Page(w.Records[:min(100, len(w.Records))])}},
		{Name: "records", Message: w.Record, Values: w.Records[:2]},
	}
	for _, f := range w.Record.Fields {
		if items := w.Records[0].Get(f); f.List && f.Message != nil && len(items.Items()) > 0 {
			w.Extra = append(w.Extra, f.Message)
			payloads = append(payloads, workload.Payload{Name: f.Key, Message: f.Message, Values: items.Items()[:1]})
		}
	}
	for _, p := range payloads {
		for _, p.Direction = range []string{results.Reply, results.Request} {
			w.Serve(p)
		}
	}
	return w
}

func timingOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`(^|, *)` + name + `;dur=\d+(\.\d+)?($|,)`)
}

func testServed(t *testing.T, s *Service, declared *runner.Server) {
	if !slices.Contains(s.Operations, contract.Accept) {
		t.Errorf("the operations %v lack accept", s.Operations)
	}
	for _, p := range s.Workload.Served {
		for _, f := range s.Formats() {
			for i, value := range p.Values {
				if p.Direction == results.Reply {
					s.Expect(t, p.Paths[i], f, p.Message, value)
				} else {
					testAccept(t, s, p.Paths[i], f, encode(t, f, p.Message, value), declared.Undoes)
				}
			}
		}
	}
	testHeaders(t, s, contract.PayloadsPath+"/0/0")
	for _, path := range []string{"/0/1", "/0/-1", "/0/x", "/99/0"} {
		s.Get(t, contract.PayloadsPath+path).Problem(t, http.StatusNotFound)
	}
	const upload, json = contract.PayloadsPath + "/1", "application/json"
	s.Do(t, http.MethodPost, contract.PayloadsPath+"/99", []byte("{}"), "Content-Type", json).Problem(t, http.StatusNotFound)
	s.Do(t, http.MethodPost, upload, []byte("{}"), "Content-Type", "image/png").Problem(t, http.StatusUnsupportedMediaType)
	s.Do(t, http.MethodPost, upload, []byte("{}"), "Content-Type", json, "Content-Encoding", "compress").Problem(t, http.StatusUnsupportedMediaType)
	for _, coding := range declared.Undoes {
		s.Do(t, http.MethodPost, upload, []byte("not compressed"), "Content-Type", json, "Content-Encoding", coding).Problem(t, http.StatusBadRequest)
	}
	for _, f := range []format.Format{format.All[0], s.binary()} {
		page := s.Workload.Served[1]
		whole := encode(t, f, page.Message, page.Values[0])
		s.Do(t, http.MethodPost, upload, whole[:len(whole)-1], "Content-Type", f.MediaType).Problem(t, http.StatusBadRequest)
	}
}

func testAccept(t *testing.T, s *Service, path string, f format.Format, body []byte, codings []string) {
	for _, coding := range append([]string{compress.None}, codings...) {
		compressor, _ := compress.Named(coding)
		sent, err := compressor.Compress(nil, body)
		if err != nil {
			t.Fatal(err)
		}
		headers := []string{"Content-Type", f.MediaType}
		if coding != compress.None {
			headers = append(headers, "Content-Encoding", coding)
		}
		reply := s.Do(t, http.MethodPost, path, sent, headers...)
		if timing := reply.list("Server-Timing"); reply.StatusCode != http.StatusNoContent || !timingOf("decode").MatchString(timing) {
			t.Errorf("POST %s in %s with %s: status %d, Server-Timing %q: %.300s", path, f.Name, coding, reply.StatusCode, timing, reply.Bytes)
		}
	}
}

func encode(t *testing.T, f format.Format, m *schema.Message, v schema.Value) []byte {
	t.Helper()
	data, err := f.Encode(m, v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// compressedJSON checks that every format comes compressed when that is asked for, and returns the JSON
// as it was sent. The page is far above any framework's least size to compress.
func compressedJSON(t *testing.T, s *Service, coding string) (json []byte) {
	t.Helper()
	const path = "/beers?limit=100"
	compressor, _ := compress.Named(coding)
	for _, f := range s.Formats() {
		reply := s.Get(t, path, "Accept", f.MediaType, "Accept-Encoding", coding)
		if got := reply.Header.Get("Content-Encoding"); got != coding || !timingOf("encode").MatchString(reply.list("Server-Timing")) {
			t.Fatalf("%s with %s: Content-Encoding %q, Server-Timing %q", f.Name, coding, got, reply.list("Server-Timing"))
		}
		body, err := compressor.Decompress(nil, reply.Bytes, 0)
		var got schema.Value
		if err == nil {
			got, err = f.Decode(s.Workload.Root, body)
		}
		if err == nil {
			err = schema.Diff(s.Workload.Root, s.Workload.Page(s.Workload.Records[:100]), got)
		}
		if err != nil {
			t.Errorf("%s with %s: %v", f.Name, coding, err)
		}
		if f.Name == format.JSON {
			json = reply.Bytes
		}
	}
	if reply := s.Get(t, path, "Accept-Encoding", "identity"); reply.Header.Get("Content-Encoding") != "" {
		t.Errorf("a client that asked for identity got %s", reply.Header.Get("Content-Encoding"))
	}
	return json
}

// farFrom returns the coding at a level whose replies must differ in size.
func farFrom(coding results.Coding) results.Coding {
	if coding.Level <= 3 {
		coding.Level = 9
	} else {
		coding.Level = 1
	}
	return coding
}

func testLevel(t *testing.T, usual, tuned *Service, coding results.Coding) {
	level := farFrom(coding).Level
	before, after := len(compressedJSON(t, usual, coding.Compression)), len(compressedJSON(t, tuned, coding.Compression))
	if before == after || (after < before) != (level > coding.Level) {
		t.Errorf("%d bytes at level %d, and %d at level %d", before, coding.Level, after, level)
	}
}

func testCompressor(t *testing.T, usual, other *Service, coding results.Coding) {
	if bytes.Equal(compressedJSON(t, usual, coding.Compression), compressedJSON(t, other, coding.Compression)) {
		t.Errorf("%s gives the very bytes of the usual library", coding)
	}
}

// list joins the lines of a header that may have several.
func (r Reply) list(name string) string { return strings.Join(r.Header.Values(name), ", ") }
