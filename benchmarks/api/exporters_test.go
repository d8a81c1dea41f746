//go:build unix

package api

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

const page = `<title>shop</title><script type="module">
const get = async (path) => (await fetch(path)).text();
const post = async (path, body) =>
  (await fetch(path, {method: "POST", headers: {"content-type": "application/json"}, body: JSON.stringify(body)})).text();
for (const path of ["/api/orders?page=1", "/api/orders?page=2", "/api/orders/7", "/api/orders/8", "/api/users/ada", "/api/users/bob", "/gone"]) await get(path);
await post("/api/orders", {lines: [{sku: "é-1", count: 2}]});
await post("/graphql", {operationName: "Basket", query: "query Basket{basket{items}}"});
document.title = "done";
</script>`

func shop() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	mux.HandleFunc("GET /api/orders", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = io.WriteString(packed, "["+strings.Repeat(`{"id":1,"note":"żółć 日本語"},`, 50)+`{"id":2,"note":""}]`)
		_ = packed.Close()
	})
	for route, body := range map[string]string{
		"GET /api/orders/{id}": `{"id":7,"note":"é"}`, "GET /api/users/{name}": `{"age":30}`,
		"POST /api/orders": `{"id":9}`, "POST /graphql": `{"data":{"basket":{"items":3}}}`,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, body)
		})
	}
	return mux
}

// startMitmproxy returns the address of a reverse proxy, and a function that has it write its HAR.
func startMitmproxy(b *testing.B, target, har string) (address string, stop func()) {
	proxy := exec.CommandContext(b.Context(), installed(b, "python", "bin", "mitmdump"), "--mode", "reverse:"+target+"@127.0.0.1:0",
		"--set", "hardump="+har, "--set", "confdir="+b.TempDir())
	proxy.Env = append(os.Environ(), "PYTHONUNBUFFERED=1")
	printed, err := proxy.StdoutPipe()
	check(b, err)
	check(b, proxy.Start())
	listening := regexp.MustCompile(`listening at (127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			return "http://" + found[1], func() {
				check(b, proxy.Process.Signal(os.Interrupt))
				_, _ = io.Copy(io.Discard, printed)
				check(b, proxy.Wait())
			}
		}
	}
	b.Fatal("mitmproxy didn't start")
	return "", nil
}

// BenchmarkExporters sends Chromium through mitmproxy, so that both record the very same calls.
func BenchmarkExporters(b *testing.B) {
	chromium, node := testenv.Tool(b, "chromium"), testenv.Tool(b, "node")
	server := httptest.NewServer(shop())
	defer server.Close()
	byProxy, byBrowser := filepath.Join(b.TempDir(), "mitmproxy.har"), filepath.Join(b.TempDir(), "chromium.har")
	address, stop := startMitmproxy(b, server.URL, byProxy)
	browse := exec.CommandContext(b.Context(), node, "browse.cjs", chromium, address, byBrowser)
	browse.Env = append(os.Environ(), "NODE_PATH="+installed(b, "node_modules"))
	if printed, err := browse.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, printed)
	}
	stop()

	want := []string{
		"GET /api/orders 2/2 gzip 1870", "GET /api/orders/{id} 2/2 none 20", "GET /api/users/{id} 2/2 none 10",
		"POST /api/orders (request) 1/1 none 36", "POST /api/orders 1/1 none 8",
		"POST /graphql Basket (request) 1/1 none 64", "POST /graphql Basket 1/1 none 31",
	}
	for _, har := range []string{byBrowser, byProxy} {
		r := clitest.Results(b, "size", har, "--format", "json", "--compression", "none")
		var got []string
		for i, e := range r.Endpoints {
			got = append(got, fmt.Sprintf("%s %d/%d %s %d", e.Payload, e.Calls, e.Samples, e.Compression, r.Sizes[i].Bytes))
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			b.Errorf("%s (-want +got):\n%s", filepath.Base(har), diff)
		}
		b.ReportMetric(float64(len(got)), filepath.Base(har)+"-payloads")
	}
	b.ReportMetric(0, "ns/op")
}
