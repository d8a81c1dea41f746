package stack_test

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

var proxyCommands = map[string][]string{
	"nginx":   {"nginx", "-p", ".", "-c", "nginx.conf"},
	"caddy":   {"caddy", "run"},
	"traefik": {"traefik", "--configFile=traefik.yml"},
}

func eachProxy(t *testing.T, test func(*testing.T, *stack.Hop)) {
	t.Parallel()
	for name := range proxyCommands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, name)
			test(t, stack.Find(stack.Proxy, name))
		})
	}
}

// startProxy runs a team's own configuration, with the steps for a change pasted into it.
func startProxy(t *testing.T, hop *stack.Hop, upstream string, change stack.Change) (url string) {
	t.Helper()
	dir, port := steptest.Copy(t, "testdata/"+hop.Name), steptest.FreePort(t)
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range files {
		text, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(strings.NewReplacer("PORT", port, "UPSTREAM", upstream).Replace(string(text))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	steptest.Paste(t, dir, hop.Steps(change)...)
	url = steptest.Start(t, dir, []string{"PORT=" + port, "XDG_DATA_HOME=" + dir, "XDG_CONFIG_HOME=" + dir}, proxyCommands[hop.Name]...)
	// Traefik listens before it has its routes.
	for tries := 0; tries < 3000 && steptest.Get(t, url+"/users").StatusCode == http.StatusNotFound; tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	return url
}

// everyCoding has each of a hop's compressors at its last level, with gzip as the last choice.
func everyCoding(hop *stack.Hop) (codings []results.Coding) {
	for _, c := range slices.Backward(hop.Compressors) {
		codings = append(codings, results.Coding{Compression: c.Compression, Level: c.Levels[len(c.Levels)-1], Compressor: c.Library})
	}
	return codings
}

func TestAProxysStepsCompressAndChangeNothingElse(t *testing.T) {
	eachProxy(t, func(t *testing.T, hop *stack.Hop) {
		upstream := steptest.Upstream(t)
		change := stack.Change{Kind: results.Compress, Codings: everyCoding(hop), MinBytes: 512}
		steptest.Capture(t, upstream).Check(t, startProxy(t, hop, upstream, change), change)
	})
}

func TestNginxStopsCompressing(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "nginx")
	change := stack.Change{Kind: results.Compress}
	page := fixedReply(t, "text/html", []byte(strings.Repeat("<p>nginx compresses this by default", 100)))
	if got := steptest.Get(t, startProxy(t, stack.Find(stack.Proxy, "nginx"), page, change), "Accept-Encoding", "gzip").Coding(); got != "" {
		t.Errorf("the page comes in %s", got)
	}
}

func fixedReply(t *testing.T, mediaType string, body []byte) (url string) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body)
	}))
	t.Cleanup(app.Close)
	return app.URL
}

// The format is one that no proxy compresses until it is told to.
func TestAProxySendsTheBytesThatWereMeasuredAndEstimated(t *testing.T) {
	eachProxy(t, func(t *testing.T, hop *stack.Hop) {
		change := stack.Change{Kind: results.Compress, Codings: everyCoding(hop), MinBytes: 1024, MediaType: "application/cbor"}
		service := servertest.Start(t, servertest.Load(t, "tasks"), server.Options{Proxy: hop.Name, Codings: change.Codings})
		path := service.Workload.Service.Routes.List + "?" + service.Workload.Service.Paging.Limit + "=100"
		for _, mediaType := range []string{"application/json", change.MediaType} {
			body := service.Get(t, path, "Accept", mediaType).Bytes
			url := startProxy(t, hop, fixedReply(t, mediaType, body), change)
			for _, coding := range change.Codings {
				sent := steptest.Get(t, url, "Accept-Encoding", coding.Compression).WireBytes
				measured := service.Get(t, path, "Accept", mediaType, "Accept-Encoding", coding.Compression).Bytes
				ours, _ := compress.Named(coding.Compression)
				estimated, _ := ours.With(coding.Level, coding.Compressor).Compress(nil, body)
				figures := fmt.Sprintf("%s in %s: sent %d bytes, measured %d, estimated %d", mediaType, coding, sent, len(measured), len(estimated))
				t.Log(figures)
				if math.Abs(float64(len(measured))/float64(sent)-1) > 0.03 || math.Abs(float64(len(estimated))/float64(sent)-1) > 0.05 {
					t.Error(figures)
				}
			}
		}
	})
}

func TestAHopThatPassesBodiesOnOnlyCompressesReplies(t *testing.T) {
	gzip := []results.Coding{{Compression: "gzip", Level: 6}}
	for _, hop := range stack.Hops {
		if hop.Role == stack.Server {
			continue
		}
		for _, change := range []stack.Change{{Kind: results.Minify}, {Kind: results.Migrate}, {Kind: results.Compress, Upload: true, Codings: gzip}} {
			if steps := hop.Steps(change); steps != nil {
				t.Errorf("%s has steps for %+v: %v", hop.Name, change, steps)
			}
		}
		step := hop.Steps(stack.Change{Kind: results.Compress, Codings: gzip, MediaType: "application/cbor"})[0]
		if !strings.Contains(step.Text, "BREACH") || !strings.Contains(step.Text+step.Code, "application/cbor") || step.Untested != (hop.Role == stack.CDN) {
			t.Errorf("%s: %+v", hop.Name, step)
		}
	}
}

func TestACDNIsRecognisedByHeadersThatCapturesKeep(t *testing.T) {
	for header, want := range map[string]string{
		"Cf-Cache-Status: DYNAMIC":                      "cloudflare",
		"Via: 1.1 0a1b2c3d.cloudfront.net (CloudFront)": "cloudfront",
		"X-Served-By: cache-lhr7365-LHR":                "fastly",
		"Server: Vercel":                                "cdn",
		"X-Served-By: web-3":                            "",
		"Server: nginx/1.22.1":                          "",
	} {
		name, value, _ := strings.Cut(header, ": ")
		got := ""
		if hop := stack.Recognise(stack.CDN, http.Header{name: {value}}); hop != nil {
			got = hop.Name
		}
		if got != want {
			t.Errorf("%s is taken for %q", header, got)
		}
	}
	for _, hop := range stack.Hops {
		for _, mark := range hop.Marks {
			if !slices.Contains(api.KeptHeaders, http.CanonicalHeaderKey(mark.Header)) {
				t.Errorf("no capture keeps %s's mark, %s", hop.Name, mark.Header)
			}
		}
	}
}
