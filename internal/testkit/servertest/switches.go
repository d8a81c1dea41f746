package servertest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/input/api"
	"whichwire/internal/stage/server"
	"whichwire/runners/go/server/contract"
)

// testSwitches turns on etag and as_sent, which the usual server has off.
func testSwitches(t *testing.T, usual *Service, options server.Options) {
	if tag := usual.Get(t, "/beers").Header.Get("ETag"); tag != "" {
		t.Errorf("with the switch off, the ETag is %s", tag)
	}
	w := WithPayloads(Load(t, "beers"))
	page, records := w.Served[0], &w.Served[2]
	for _, value := range records.Values {
		var spaced bytes.Buffer
		if err := json.Indent(&spaced, encode(t, format.All[0], records.Message, value), "", "\t"); err != nil {
			t.Fatal(err)
		}
		records.Sent = append(records.Sent, api.Sent{Text: spaced.Bytes()})
	}
	options.ETag, options.AsSent = true, true
	s := Start(t, w, options)
	if !slices.Contains(s.Features, contract.FeatureAsSent) {
		t.Errorf("the features are %v", s.Features)
	}
	s.Expect(t, page.Paths[0], format.All[0], page.Message, page.Values[0]) // it has no recorded text
	for i, path := range records.Paths {
		s.Expect(t, path, s.binary(), records.Message, records.Values[i])
		for _, coding := range s.Compressions {
			testSentText(t, s, path, coding, records.Sent[i].Text)
			for _, f := range []format.Format{format.All[0], s.binary()} {
				testETag(t, s, path, records.Paths[1-i], "Accept", f.MediaType, "Accept-Encoding", coding)
			}
		}
	}
}

// testSentText has a small body, which must be compressed all the same.
func testSentText(t *testing.T, s *Service, path, coding string, want []byte) {
	compressor, _ := compress.Named(coding)
	got, err := compressor.Decompress(nil, s.Get(t, path, "Accept-Encoding", coding).Bytes, 0)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("GET %s with %s gives %.100q: %v", path, coding, got, err)
	}
}

func testETag(t *testing.T, s *Service, path, otherPath string, headers ...string) {
	tag := s.Get(t, path, headers...).Header.Get("ETag")
	headers = append(headers, "If-None-Match", tag)
	again := s.Get(t, path, headers...)
	if again.StatusCode != http.StatusNotModified || again.Header.Get("ETag") != tag || !timingOf("encode").MatchString(again.list("Server-Timing")) {
		t.Errorf("GET %s with %q gives %d and %v", path, headers, again.StatusCode, again.Header)
	}
	if other := s.Get(t, otherPath, headers...); other.StatusCode != http.StatusOK {
		t.Errorf("GET %s with the ETag of %s gives %d", otherPath, path, other.StatusCode)
	}
}
