package workload

import (
	"math"
	"path/filepath"
	"slices"
	"testing"
)

func loadCase(t *testing.T, name string, options Options) *Workload {
	t.Helper()
	w, err := Load([]string{filepath.Join("..", "..", "testdata", "cases", name)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestUnmeasuredIsTheRestOfTheServersCalls(t *testing.T) {
	// The shop's own host gets 17 calls, of which a script, a 404 and a preflight are no endpoint's.
	for _, c := range []struct {
		name      string
		endpoints []string
		want      float64
	}{{"shop.har", nil, 3.0 / 17}, {"shop.har", []string{"/api/status"}, 12.0 / 17}, {"cache_hits.har", nil, 0}, {"large_bodies_missing.har", nil, 0.8}} {
		if got := loadCase(t, c.name, Options{Endpoints: c.endpoints}).Unmeasured; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s %v: %v, not %v", c.name, c.endpoints, got, c.want)
		}
	}
}

func TestACaptureShowsItsStackAndWhatWasSent(t *testing.T) {
	w := loadCase(t, "nginx_level_1.har", Options{})
	caller, reply, sent := w.Observed.Callers[0], w.Observed.Replies[0], w.Payloads[0].Sent[0]
	if caller.Share != 1 || caller.AcceptEncoding != "gzip, deflate, br, zstd" || reply.Get("Server") != "nginx/1.22.1" || sent.WireBytes != 15956 || len(sent.Text) != 60726 {
		t.Errorf("%+v, %v, %d bytes as %d", caller, reply, len(sent.Text), sent.WireBytes)
	}
	if got := loadCase(t, "shop.har", Options{}).Payloads[0].Recorded; !slices.Equal(got, []string{"/api/orders?page=1", "/api/orders?page=2"}) {
		t.Errorf("recorded at %v", got)
	}
}
