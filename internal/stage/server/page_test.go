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
	"regexp"
	"strings"
	"testing"
	"time"

	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/testenv"
)

// phone shows the page in a frame as wide as a phone, uses it, and posts what it saw.
const phone = `<!doctype html><meta charset="utf-8"><iframe src="/whichwire" style="width: 390px; height: 844px; border: 0"></iframe><script>
const frame = document.querySelector("iframe");
frame.onload = async () => {
  const page = frame.contentDocument;
  const until = async (done) => { while (!done()) await new Promise((wake) => setTimeout(wake, 20)); };
  const submit = (path) => { page.getElementById("path").value = path; page.querySelector("button").click(); };
  const table = () => ({ width: page.documentElement.scrollWidth, rows: [...page.querySelectorAll("tr[data-accept]")].map((row) => row.cells[1].textContent) });
  const settled = () => until(() => page.querySelector("table").ariaBusy === "false").then(table);
  const list = await settled();
  submit("/items?slow");
  await until(() => table().rows[0] !== "Waiting…");
  const slow = table();
  submit("/items/nothing");
  const missing = await settled();
  const copied = [];
  frame.contentWindow.navigator.clipboard.writeText = async (text) => copied.push(text);
  for (const button of page.querySelectorAll("[data-copy]")) button.click();
  const saved = await Promise.all([...page.querySelectorAll("a[download]")].map(async (a) => a.download + ": " + await (await fetch(a.href)).text()));
  fetch("/seen", { method: "POST", body: JSON.stringify({ list, slow, missing, copied, saved, text: page.body.innerText }) });
};
</script>`

func TestPageOnAPhone(t *testing.T) {
	chromium := testenv.Tool(t, "chromium")
	s := startWithGRPC(t, shop, server.Options{PageDir: t.TempDir()})
	service, _ := url.Parse(s.URL)
	proxy, mux := httputil.NewSingleHostReverseProxy(service), http.NewServeMux()
	posted := make(chan []byte, 1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	mux.HandleFunc("/phone", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, phone) })
	mux.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- body
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "slow" {
			<-r.Context().Done()
			return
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
		List, Slow, Missing table
		Copied, Saved       []string
		Text                string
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
	if !regexp.MustCompile(`^\d+$`).MatchString(seen.List.Rows[0]) || seen.Slow.Rows[0] != "Fetching…" {
		t.Errorf("the table has %q, and %q while it waits", seen.List.Rows, seen.Slow.Rows)
	}
	mustContain(t, seen.Text, s.GRPCAddress, "Returns "+string(s.Workload.Record.Desc.FullName()), "GET /items/nothing", "<script>alert(1)")
	proto, fbs := s.Workload.Schema.Source.Text, s.Workload.Schema.FBS(s.Workload.Root)
	mustContain(t, strings.Join(seen.Copied, "\n"), "curl '"+front.URL+"/items/kettle'", proto, fbs)
	mustContain(t, strings.Join(seen.Saved, "\n"), "shop.proto: "+proto, "schema.fbs: "+fbs)
}
