package servertest

import (
	"net/http"
	"strings"
	"testing"
)

// testBrowser needs a server that was started with a PageDir.
func testBrowser(t *testing.T, s *Service) {
	page := s.Get(t, strings.TrimPrefix(s.PageURL, s.URL), "Accept", "text/html")
	if !strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") || !strings.Contains(string(page.Bytes), "<h2>Routes</h2>") {
		t.Errorf("the page has status %d and the headers %v", page.StatusCode, page.Header)
	}
	path := s.Workload.Service.Routes.List
	for origin, allowed := range map[string]bool{
		"http://localhost:5173": true, "https://app.localhost": true, "http://127.0.0.1:3000": true, "http://[::1]:3000": true,
		"https://shop.example": false, "http://localhost.shop.example": false, "http://127.0.0.1.shop.example": false, "null": false,
	} {
		asked := s.Do(t, http.MethodOptions, path, nil, "Origin", origin, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "content-type")
		read := s.Get(t, path+"?limit=1", "Origin", origin)
		for _, reply := range []Reply{asked, read} {
			if got := reply.Header.Get("Access-Control-Allow-Origin"); allowed && (got != origin || reply.StatusCode > 299) || !allowed && got != "" {
				t.Errorf("%s from %s has status %d and allows %q", reply.Request.Method, origin, reply.StatusCode, got)
			}
		}
		if allowed && !strings.Contains(strings.ToLower(asked.list("Access-Control-Allow-Headers")), "content-type") {
			t.Errorf("%s may not send a body: %v", origin, asked.Header)
		}
	}
}
