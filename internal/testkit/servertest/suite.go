package servertest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Run checks a language's server against "Servers" in docs/runner-protocol.md: list and get, and
// whatever else its runner.Server declares or its ready line offers.
func Run(t *testing.T, language string) {
	found, err := lang.Find(language, nil)
	if err != nil {
		t.Fatal(err)
	}
	declared, options := found.Server, server.Options{Language: language}
	beers := Start(t, Load(t, "beers"), options)
	t.Run("paging", func(t *testing.T) { testPaging(t, beers) })
	t.Run("negotiation", func(t *testing.T) { testNegotiation(t, beers) })
	t.Run("headers", func(t *testing.T) { testHeaders(t, beers, "/beers", "/beers/0") })
	t.Run("problems", func(t *testing.T) { testProblems(t, beers) })
	t.Run("payloads", func(t *testing.T) { testPayloads(t, beers) })

	serves := slices.Contains(beers.Features, contract.FeaturePayloads) || len(declared.Undoes) > 0
	load := func(input string) *workload.Workload {
		if serves {
			return WithPayloads(Load(t, input))
		}
		return Load(t, input)
	}
	t.Run("keys", func(t *testing.T) {
		forPeople := options
		forPeople.PageDir = t.TempDir()
		bank := Start(t, load("bank"), forPeople)
		if bank.PageURL != "" {
			t.Run("browser", func(t *testing.T) { testBrowser(t, bank) })
		}
		testPayloads(t, bank)
		bank.Get(t, "/account/0").Problem(t, http.StatusNotFound)
		bank.Expect(t, "/account/%31", format.All[0], bank.Workload.Record, bank.Workload.Records[0])
		if serves {
			t.Run("served", func(t *testing.T) { testServed(t, bank, declared) })
		}
	})
	if slices.Contains(beers.Features, contract.FeatureETag) {
		t.Run("switches", func(t *testing.T) { testSwitches(t, beers, options) })
	}
	t.Run("options", func(t *testing.T) { testOptions(t, beers, load("beers"), options, declared) })
}

// testOptions changes every option in one further server, since some frameworks take seconds to start.
func testOptions(t *testing.T, usual *Service, w *workload.Workload, options server.Options, declared *runner.Server) {
	changed := options
	changed.TLS, changed.Objects = declared.TLS, results.Generated
	for _, coding := range declared.Codings {
		if coding.Compressor == "" && !declared.FixedLevels {
			changed.Codings = append(changed.Codings, farFrom(coding))
		}
	}
	tuned := Start(t, w, changed)
	testPayloads(t, tuned)
	if secure := tuned.Get(t, "/healthz").TLS != nil; secure != declared.TLS {
		t.Errorf("TLS is %t", secure)
	}
	if len(w.Served) > 0 {
		t.Run("served", func(t *testing.T) { testServed(t, tuned, declared) })
	}
	for _, coding := range declared.Codings {
		t.Run(coding.String(), func(t *testing.T) {
			switch offered := slices.Contains(usual.Compressions, coding.Compression); {
			case !offered && coding.Compression == "zstd":
				t.Skip("skipped: the installed runtime has no zstd")
			case !offered:
				t.Errorf("the ready line has only %v", usual.Compressions)
			case coding.Compressor != "":
				other := options
				other.Codings = []results.Coding{coding}
				testCompressor(t, usual, Start(t, usual.Workload, other), coding)
			case declared.FixedLevels:
				compressedJSON(t, usual, coding.Compression)
			default:
				testLevel(t, usual, tuned, coding)
			}
		})
	}
}

func testPayloads(t *testing.T, s *Service) {
	if len(s.Formats()) < 2 {
		t.Fatalf("the server has only %v", s.Chosen)
	}
	for _, payload := range s.Workload.Payloads {
		for _, f := range s.Formats() {
			s.Expect(t, payload.Paths[0], f, payload.Message, payload.Values[0])
		}
	}
}

func testPaging(t *testing.T, s *Service) {
	w, n := s.Workload, len(s.Workload.Records)
	for query, page := range map[string][2]int{
		"":                                   {0, 10},
		"?start=5":                           {5, 15},
		"?limit=3&other=x":                   {0, 3},
		"?limit=0":                           {0, 0},
		"?start=7&limit=2":                   {7, 9},
		"?limit=100000":                      {0, n},
		fmt.Sprintf("?start=%d", n-1):        {n - 1, n},
		fmt.Sprintf("?start=%d", n):          {n, n},
		fmt.Sprintf("?start=%d", n+500):      {n, n},
		"?start=1&limit=9223372036854775807": {1, n},
	} {
		for _, f := range s.Formats() {
			s.Expect(t, "/beers"+query, f, w.Root, w.Page(w.Records[page[0]:page[1]]))
		}
	}
	if body := s.Get(t, "/beers?limit=0").Bytes; string(body) != `{"beers":[]}` {
		t.Errorf("an empty page is %s", body)
	}
	for _, f := range s.Formats() {
		s.Expect(t, fmt.Sprintf("/beers/%d", n-1), f, w.Record, w.Records[n-1])
	}
}

// binary returns Protobuf, or the server's last format where it lacks that.
func (s *Service) binary() format.Format {
	if protobuf, _ := format.Named(format.Protobuf); s.Chosen[protobuf.Name] != "" {
		return protobuf
	}
	formats := s.Formats()
	return formats[len(formats)-1]
}

func testNegotiation(t *testing.T, s *Service) {
	const json = "application/json"
	other := s.binary().MediaType
	wants := map[string]string{
		"":                                      json,
		"*/*":                                   json,
		"application/*":                         json,
		"text/html, */*;q=0.8":                  json,
		"application/json; charset=utf-8":       json,
		"text/json":                             "text/json",
		other:                                   other,
		strings.ToUpper(other):                  other,
		json + ";q=0.5, " + other:               other,
		other + " ; q=0.2 , " + json + ";q=0.9": json,
		other + ", " + json:                     other,
		"*/*, " + other:                         other,
		other + ";q=0.5, */*":                   json,
		"image/png, " + other + ";q=0.001":      other,
	}
	if s.Chosen[format.Protobuf] != "" {
		for _, alias := range []string{"application/protobuf", "application/octet-stream", "application/x-google-protobuf"} {
			wants[alias] = alias
		}
	}
	for accept, want := range wants {
		reply := s.Get(t, "/beers", "Accept", accept)
		if got := strings.TrimSuffix(reply.Header.Get("Content-Type"), "; charset=utf-8"); reply.StatusCode != http.StatusOK || got != want {
			t.Errorf("Accept %q: status %d with %s, want %s", accept, reply.StatusCode, got, want)
		}
	}
	if reply := s.Get(t, "/beers", "Accept", json+";q=0, */*"); reply.StatusCode != http.StatusOK || strings.Contains(reply.Header.Get("Content-Type"), "/json") {
		t.Errorf("refusing JSON gave status %d with %s", reply.StatusCode, reply.Header.Get("Content-Type"))
	}
	for _, accept := range []string{"image/png", "video/*", json + ";q=0", "*/*;q=0"} {
		reply := s.Get(t, "/beers", "Accept", accept)
		if reply.Problem(t, http.StatusNotAcceptable); !strings.Contains(strings.ReplaceAll(string(reply.Bytes), `\/`, "/"), other) {
			t.Errorf("Accept %q: the problem doesn't name the types on offer: %s", accept, reply.Bytes)
		}
	}
}

func testHeaders(t *testing.T, s *Service, paths ...string) {
	for _, path := range paths {
		reply := s.Get(t, path)
		vary := strings.Split(strings.ToLower(strings.ReplaceAll(reply.list("Vary"), " ", "")), ",")
		if !slices.Contains(vary, "accept") || !slices.Contains(vary, "accept-encoding") {
			t.Errorf("%s: Vary is %q", path, vary)
		}
		if timing := reply.list("Server-Timing"); !timingOf("encode").MatchString(timing) {
			t.Errorf("%s: Server-Timing is %q", path, timing)
		}
		if reply.ContentLength != int64(len(reply.Bytes)) {
			t.Errorf("%s: Content-Length is %d for %d bytes", path, reply.ContentLength, len(reply.Bytes))
		}
	}
	if reply := s.Get(t, "/healthz"); reply.StatusCode != http.StatusOK {
		t.Errorf("/healthz: status %d", reply.StatusCode)
	}
}

func testProblems(t *testing.T, s *Service) {
	for _, query := range []string{"start=-1", "limit=-1", "limit=ten", "start=1.5", "limit="} {
		name, _, _ := strings.Cut(query, "=")
		if detail := s.Get(t, "/beers?"+query).Problem(t, http.StatusBadRequest); !strings.Contains(detail, name) {
			t.Errorf("%s: %q doesn't name the parameter", query, detail)
		}
	}
	for _, path := range []string{"/nowhere", "/beers/100000", "/beers/-1", "/beers/x", "/beers/01", "/beers/0/more"} {
		s.Get(t, path).Problem(t, http.StatusNotFound)
	}
	s.Do(t, http.MethodDelete, "/beers", nil).Problem(t, http.StatusMethodNotAllowed)
}
