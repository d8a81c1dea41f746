package loadgen

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWeightedStepsAreDrawnInProportion(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		seen[r.URL.Path]++
	}))
	defer server.Close()
	c := Case{Endpoint: Endpoint{Origin: server.URL, Transport: HTTP1}, Shape: Shape{Users: 5, Rounds: 10}}
	for path, weight := range map[string]float64{"/never": 0, "/rare": 0.005, "/some": 0.245, "/most": 0.75} {
		c.Steps = append(c.Steps, Step{Weight: weight, Requests: []Request{{Method: http.MethodGet, Path: path}}})
	}
	g, err := New(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	if err := g.Run(0); err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	if diff := cmp.Diff(map[string]int{"/rare": 1, "/some": 49, "/most": 150}, seen); diff != "" {
		t.Error(diff)
	}
}
