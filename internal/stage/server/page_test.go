package server_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"testing"
	"time"

	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/testenv"
)

// phone shows the page in a frame as wide as a phone, uses it, and posts what it saw.
const phone = `<!doctype html><iframe src="/" style="width: 390px; height: 844px; border: 0"></iframe><script>
const frame = document.querySelector("iframe");
frame.onload = async () => {
  const page = frame.contentDocument;
  const submit = (path) => { page.getElementById("path").value = path; page.querySelector("button").click(); };
  const settled = async () => {
    while (!page.querySelector("tr:last-child td")) await new Promise((wake) => setTimeout(wake, 20));
    return { width: page.documentElement.scrollWidth, rows: [...page.querySelectorAll("tr[data-accept]")].map((row) => row.cells[1].textContent) };
  };
  const list = await settled();
  submit("/items?slow");
  submit("/items/nothing");
  await settled();
  await fetch("/release");
  await new Promise((wake) => setTimeout(wake, 500));
  fetch("/seen", { method: "POST", body: JSON.stringify({ list, missing: await settled(), text: page.body.innerText }) });
};
</script>`

func TestIndexPageOnAPhone(t *testing.T) {
	chromium := testenv.Tool(t, "chromium")
	s := startWithGRPC(t, shop, server.Options{})
	service, _ := url.Parse(s.URL)
	proxy, mux := httputil.NewSingleHostReverseProxy(service), http.NewServeMux()
	released, posted := make(chan struct{}), make(chan []byte, 1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	mux.HandleFunc("/phone", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, phone) })
	mux.HandleFunc("/release", func(http.ResponseWriter, *http.Request) { close(released) })
	mux.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- body
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "slow" {
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		proxy.ServeHTTP(w, r)
	})
	front := httptest.NewServer(mux)
	defer front.Close()

	// Unlike t.TempDir, this forgives a helper process that is still writing at the end.
	profile, _ := os.MkdirTemp("", "whichwire-chromium")
	defer func() { _ = os.RemoveAll(profile) }()
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--user-data-dir=" + profile, front.URL + "/phone",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.CommandContext(ctx, chromium, args...)
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		cancel()
		_ = browser.Wait()
	}()

	type table struct {
		Width int
		Rows  []string
	}
	var seen struct {
		List, Missing table
		Text          string
	}
	select {
	case body := <-posted:
		_ = json.Unmarshal(body, &seen)
	case <-ctx.Done():
		t.Fatal("the page never filled its table")
	}
	if seen.List.Width != 390 || seen.Missing.Width != 390 || len(seen.Missing.Rows) != len(s.Formats()) {
		t.Errorf("saw %+v and %+v", seen.List, seen.Missing)
	}
	for _, row := range seen.Missing.Rows {
		mustContain(t, row, `404: no record has the key "nothing"`)
	}
	mustContain(t, seen.Text, s.GRPCAddress, "message Item", "GET /items/nothing")
}
