package loadgen

import (
	"net/http"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestOnlyUsersOfALocalServerKeepToHalfOfTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var during atomic.Int64
	s := startSite(t, HTTP1, false, func(http.ResponseWriter, *http.Request) { during.Store(int64(runtime.GOMAXPROCS(0))) })
	for want, shape := range map[int64]Shape{2: {Users: 1, Rounds: 1}, 4: {Rate: 100, Duration: 30 * time.Millisecond}} {
		measure(t, s.Endpoint, shape, get("/"))
		if got, after := during.Load(), runtime.GOMAXPROCS(0); got != want || after != 4 {
			t.Errorf("%+v: %d cores during the run and %d after it, want %d and 4", shape, got, after, want)
		}
	}
	if (Endpoint{Origin: "https://api.example.com"}).onThisMachine() {
		t.Error("another host counts as this machine")
	}
}
