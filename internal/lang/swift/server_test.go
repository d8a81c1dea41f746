package swift_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

func TestServerOnEveryKind(t *testing.T) {
	w := kinds(t)
	for _, options := range []server.Options{{}, {Floor: true}, {Libraries: []string{"JSONSerialization"}}} {
		options.Language = "swift"
		s := servertest.Start(t, w, options)
		var users sync.WaitGroup
		for _, f := range s.Formats() {
			users.Go(func() {
				t.Run(s.Chosen[f.Name], func(t *testing.T) {
					for range 20 {
						s.Expect(t, "/records", f, w.Root, w.Data)
						s.Expect(t, "/records?%73tart=%31&limit=99999999999999999999", f, w.Root, w.Page(w.Records[1:]))
						s.Expect(t, "/records/a%2Fb%20%C3%A9%3F", f, w.Record, w.Records[0])
					}
				})
			})
		}
		users.Wait()
	}

	s := servertest.Start(t, w, server.Options{Language: "swift"})
	s.Get(t, "/records/a%2Fb%20e%CC%81%3F").Problem(t, http.StatusNotFound) // the other spelling of é
	s.Get(t, "/records/%FF%00").Problem(t, http.StatusNotFound)
	s.Do(t, http.MethodPost, "/records", make([]byte, 1<<20)).Problem(t, http.StatusMethodNotAllowed)
	if head := s.Do(t, http.MethodHead, "/records", nil); head.ContentLength <= 0 || head.Close {
		t.Errorf("HEAD gave a length of %d, and closed the connection: %t", head.ContentLength, head.Close)
	}
	reply := s.Get(t, "/records", "Accept", `text/html;note="a, application/json"`, "Accept", "application/protobuf;q=0.1")
	if got := reply.Header.Get("Content-Type"); got != "application/protobuf" {
		t.Errorf("two Accept headers gave %s", got)
	}
	_, err := server.Start(t.Context(), w, server.Options{Language: "swift", Listen: strings.TrimPrefix(s.URL, "http://")})
	if !badinput.Is(err) || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("a port in use gave %v", err)
	}
}

func TestServer(t *testing.T) { servertest.Run(t, "swift") }

func TestEachClientReadsEachServer(t *testing.T) {
	testenv.Tool(t, "swift")
	for _, ends := range [][2]string{{"swift", "swift"}, {"go", "swift"}, {"swift", "go"}} {
		r := clitest.Results(t, "fetch", "beers", "--server", ends[0], "--client", ends[1],
			"--records", "10", "--network", "loopback", "--format", "json,protobuf", "--compression", "none", "--quick")
		formats := map[string]bool{}
		for _, row := range r.Fetches {
			if row.Server == ends[0] && row.Client == ends[1] && row.Bytes > 0 && row.TLS {
				formats[row.Format] = true
			}
		}
		if !formats["json"] || !formats["protobuf"] || len(r.Failed) > 0 {
			t.Errorf("a %s server and a %s client: rows for %v, failed %v, skipped %v", ends[0], ends[1], formats, r.Failed, r.Skipped)
		}
	}
}
