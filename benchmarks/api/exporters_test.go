//go:build unix

package api

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

const page = `<title>shop</title><script type="module">
const get = async (path) => (await fetch(path)).text();
const post = async (path, body) =>
  (await fetch(path, {method: "POST", headers: {"content-type": "application/json"}, body: JSON.stringify(body)})).text();
for (const path of ["/api/orders?page=1", "/api/orders?page=2", "/api/orders/7", "/api/orders/8", "/api/users/ada", "/api/users/bob", "/gone"]) await get(path);
for (let i = 0; i < 4; i++) await get("/api/stock");
for (let i = 0; i < 3; i++) await get("/api/config");
await post("/api/orders", {lines: [{sku: "é-1", count: 2}]});
await post("/graphql", {operationName: "Basket", query: "query Basket{basket{items}}"});
document.title = "done";
</script>`

func shop() http.Handler {
	random := rand.New(rand.NewPCG(1, 1))
	orders := []byte(`[{"note":"żółć 日本語"}`)
	for range 300 { // enough to be sent in chunks, with no Content-Length
		orders = append(orders, ","+record("order", random)...)
	}
	orders = append(orders, ']')
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	mux.HandleFunc("GET /api/orders", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(orders)
		_ = packed.Close()
	})
	mux.HandleFunc("GET /api/stock", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "private, no-cache")
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(orders))
	})
	mux.HandleFunc("GET /api/config", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "max-age=600")
		_, _ = io.WriteString(w, `{"theme":"dark"}`)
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

// BenchmarkExporters sends Chromium through mitmproxy, so that the proxy, Playwright and Chromium's DevTools
// record the very same calls. The proxy sees the bytes themselves, so the others are held to its figures.
func BenchmarkExporters(b *testing.B) {
	chromium, node := testenv.Tool(b, "chromium"), testenv.Tool(b, "node")
	server := httptest.NewServer(shop())
	defer server.Close()
	dir := b.TempDir()
	address, stop := startMitmproxy(b, server.URL, filepath.Join(dir, "mitmproxy.har"))
	browse := exec.CommandContext(b.Context(), node, "browse.cjs", chromium, address, dir)
	browse.Env = append(os.Environ(), "NODE_PATH="+installed(b, "node_modules"))
	if printed, err := browse.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, printed)
	}
	stop()

	want := []string{
		"GET /api/config 1/1 none 0", "GET /api/orders 2/2 gzip 0", "GET /api/orders/{id} 2/2 none 0", "GET /api/stock 4/1 none 0.75",
		"GET /api/users/{id} 2/2 none 0", "POST /api/orders (request) 1/1 none 0", "POST /api/orders 1/1 none 0",
		"POST /graphql Basket (request) 1/1 none 0", "POST /graphql Basket 1/1 none 0",
	}
	byProxy := map[string][2]int{}
	for _, name := range []string{"mitmproxy.har", "playwright.zip", "chromium.har"} {
		r := clitest.Results(b, "size", filepath.Join(dir, name), "--format", "json", "--compression", "none")
		var got []string
		worst := 0.0
		for _, e := range r.Endpoints {
			got = append(got, fmt.Sprintf("%s %d/%d %s %v", e.Payload, e.Calls, e.Samples, e.Compression, e.NotModified))
			plain := slices.IndexFunc(r.Sizes, func(row results.Size) bool { return row.Payload == e.Payload })
			sizes := [2]int{r.Sizes[plain].Bytes, e.WireBytes}
			if name == "mitmproxy.har" {
				byProxy[e.Payload] = sizes
			}
			for i, size := range sizes {
				worst = max(worst, math.Abs(float64(size)/float64(byProxy[e.Payload][i])-1))
			}
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" || !(worst <= 0.01) {
			b.Errorf("%s is up to %.2f%% off (-want +got):\n%s", name, 100*worst, diff)
		}
		b.ReportMetric(100*worst, name+"-%-off")
	}
	b.ReportMetric(0, "ns/op")
}
