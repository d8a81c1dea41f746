package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

const ordersPage = `{"orders":[{"id":1,"note":"MARKbody"}]}`

func captureOfOrders(t *testing.T) string {
	text, _ := json.Marshal(ordersPage)
	return clitest.File(t, "before.har", fmt.Sprintf(`{"log":{"entries":[{"request":{"method":"GET","url":"https://shop.test/api/orders?limit=1&q=MARKquery&token=masked"},
		"response":{"status":200,"content":{"mimeType":"application/json","text":%s}}}]}}`, text))
}

func TestVerifyPassesOrExitsOne(t *testing.T) {
	t.Parallel()
	var leaking atomic.Bool
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.RequestURI() != "/api/orders?token=MARKtoken&limit=1&q=MARKquery":
			w.WriteHeader(http.StatusUnauthorized)
		case leaking.Load():
			_, _ = io.WriteString(w, `{"orders":[{"id":1,"note":"MARKbody","cardHash":"MARKleak"}]}`)
		default:
			_, _ = io.WriteString(w, ordersPage)
		}
	}))
	defer server.Close()
	args := []string{"verify", captureOfOrders(t), "--target", server.URL + "/api?token=MARKtoken"}

	passed := clitest.Run(t, args...)
	contains(t, passed.OK(t), "GET /api/orders\n", "ok    keys", "checks passed")
	contains(t, passed.Stderr, "look like secrets aren't sent")
	var announced int64
	if _, err := fmt.Sscanf(passed.Stderr, "Sending at most %d GET", &announced); err != nil || requests.Load() > announced {
		t.Errorf("it sent %d requests after saying: %s", requests.Load(), passed.Stderr)
	}
	if exists(filepath.Join(passed.Dir, defaultOut)) {
		t.Error("it wrote where run keeps its results")
	}

	leaking.Store(true)
	failed := clitest.Run(t, append(args, "--out", "checked")...)
	contains(t, failed.Stdout, "FAIL  keys", "orders[].cardHash is added")
	saved := filepath.Join(failed.Dir, "checked", "results.json")
	if r, err := results.Read(saved); err != nil || failed.Code != exitFailed || r.Checks[1].Passed {
		t.Errorf("exit %d, and saved %+v: %v", failed.Code, r, err)
	}
	if all := failed.Stdout + failed.Stderr + readFile(t, saved); strings.Contains(all, "MARK") {
		t.Errorf("a marked value got out: %.200s", all[strings.Index(all, "MARK"):])
	}
	clitest.Run(t, append(args, "--results", saved)...).BadInput(t, "holds no advice")
	clitest.Run(t, args[:2]...).BadInput(t, "--target")
	clitest.Run(t, "verify", "bank", "--target", server.URL).BadInput(t, "no recorded GET")
	clitest.Run(t, "verify", server.URL, "--target", server.URL).BadInput(t, "by itself")

	server.Close()
	if dead := clitest.Run(t, args...); dead.Code != exitFailed || !strings.Contains(dead.Stderr, "check that the server is running") {
		t.Errorf("exit %d: %s", dead.Code, dead.Stderr)
	}
}

func TestFetchAndLoadKeepACapturesQueries(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	var asked sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.RequestURI(), true)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, ordersPage)
	}))
	defer server.Close()
	for _, command := range [][]string{{"fetch", "--network", "loopback"}, {"load", "--rate", "20", "--duration", "200ms"}} {
		run := clitest.Run(t, append(command, captureOfOrders(t), "--target", server.URL, "--format", "json", "--compression", "none", "--quick", "--json")...)
		if printed := run.OK(t) + run.Stderr; strings.Contains(printed, "MARK") {
			t.Errorf("%s shows the query", command[0])
		}
	}
	for path := range asked.Range {
		if path != "/api/orders?limit=1&q=MARKquery" {
			t.Errorf("the server was asked for %s", path)
		}
	}
}
