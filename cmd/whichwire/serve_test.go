//go:build unix

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// startServing returns the running command, and a reader of the value after a label in what it printed.
func startServing(t *testing.T, input string, args ...string) (*exec.Cmd, func(label string) string) {
	t.Helper()
	testenv.Slow(t)
	cmd := clitest.Command(t, append([]string{"serve", input, "--listen", ":0"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var printed string
	for lines := bufio.NewScanner(stdout); !strings.Contains(printed, "Ctrl-C") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	return cmd, func(label string) string {
		match := regexp.MustCompile(label + ` +(\S+)`).FindStringSubmatch(printed)
		if match == nil {
			t.Fatalf("no %q in:\n%s", label, printed)
		}
		return match[1]
	}
}

func TestServeBehindANetworkWithTLSUntilStopped(t *testing.T) {
	t.Parallel()
	cmd, after := startServing(t, "documents", "--tls", "--network", "9000/9000/100", "--library", "goccy")
	if after("formats +json") != "(goccy)," || !strings.HasPrefix(after("gRPC"), "127.0.0.1:") {
		t.Errorf("serving with %s, and gRPC at %s", after("formats +json"), after("gRPC"))
	}
	pem, _ := os.ReadFile(after("certificate"))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	start := time.Now()
	reply, err := client.Get(after(" at") + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	_ = reply.Body.Close()
	if elapsed := time.Since(start); reply.StatusCode != http.StatusOK || elapsed < 300*time.Millisecond {
		t.Errorf("status %d after %v; TCP, TLS and HTTP each need a round trip", reply.StatusCode, elapsed)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if err := cmd.Wait(); err != nil {
		t.Errorf("a stop isn't a failure: %v", err)
	}
}

func TestServeAnswersAnAPIsOwnEndpoints(t *testing.T) {
	t.Parallel()
	cmd, after := startServing(t, testenv.Path("testdata", "cases", "shop.har"), "--compression", "gzip:1", "--objects", "generated")
	defer func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}()
	if after("endpoints +GET") != "/api/orders" {
		t.Errorf("the first endpoint is %s", after("endpoints +GET"))
	}
	call := func(method, path, body string, status int) string {
		request, _ := http.NewRequest(method, after(" at")+path, strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept-Encoding": {"gzip"}}
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		sent, _ := io.ReadAll(reply.Body)
		if reply.StatusCode != status {
			t.Errorf("%s %s: status %d: %s", method, path, reply.StatusCode, sent)
		}
		unzipped, err := gzip.NewReader(bytes.NewReader(sent))
		if err != nil {
			return string(sent)
		}
		// RFC 1952 has the header say when the fastest level was used.
		if sent[8] != 4 {
			t.Errorf("%s %s isn't at level 1", method, path)
		}
		text, _ := io.ReadAll(unzipped)
		return string(text)
	}
	orders := map[string]bool{}
	for id := range 8 {
		path := fmt.Sprint("/api/orders/", id)
		order := call("GET", path, "", 200)
		if orders[order] = true; order != call("GET", path, "", 200) || !strings.Contains(order, `"id"`) {
			t.Errorf("%s gives another sample each time, or no order: %s", path, order)
		}
	}
	if len(orders) < 2 {
		t.Error("every id has the same sample")
	}
	for body, want := range map[string]string{
		`{"operationName": "Offers"}`:                                  "offers",
		`{"variables": {"from": "Offers"}, "operationName": "Basket"}`: "basket",
		`{"query": "query Basket { basket { ...OffersOfBasket } }"}`:   "basket",
	} {
		contains(t, call("POST", "/graphql", body, 200), `{"data":{"`+want)
	}
	contains(t, call("POST", "/graphql", `{}`, 400), "Basket", "Offers")
	call("POST", "/api/orders", `{}`, 200)
	call("POST", "/api/orders", `{`, 400)
	call("GET", "/api/orders/7/more", "", 404)
	contains(t, call("GET", "/", "", 200), "GET /api/orders/{id}", after("gRPC"), "syntax = ")
}

var pageCommand = regexp.MustCompile(`(?s)<h3>(.*?)</h3>.*?<pre class="command">(.*?)</pre>`)

func TestEveryCommandOnThePageRunsAsShown(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "curl")
	capture := testenv.Path("testdata", "cases", "shop.har")
	for name, test := range map[string]struct {
		args     []string
		commands int
	}{
		"example":          {[]string{"documents"}, 4},
		"example with TLS": {[]string{"documents", "--tls"}, 4},
		"capture":          {[]string{capture}, 6},
		"capture with TLS": {[]string{capture, "--tls"}, 6},
		"Express with TLS": {[]string{capture, "--tls", "--server", "js"}, 9},
	} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); slices.Contains(test.args, "js") {
				testenv.Tool(t, "npm")
			}
			_, after := startServing(t, test.args[0], test.args[1:]...)
			// Only the failing of an HTTP error is added to the commands.
			home := filepath.Dir(clitest.File(t, ".curlrc", "fail\nsilent\nshow-error\nnoproxy = *\n"))
			shell := func(command string) string {
				cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", command)
				cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "CURL_HOME="+home)
				printed, err := cmd.CombinedOutput()
				if err != nil {
					t.Errorf("%s\n%v: %s", command, err, printed)
				}
				return string(printed)
			}
			shown := pageCommand.FindAllStringSubmatch(shell("curl --insecure "+after("page")), -1)
			if len(shown) != test.commands {
				t.Errorf("the page has %d commands", len(shown))
			}
			for _, match := range shown {
				if printed := shell(html.UnescapeString(match[2])); match[1] == "POST /graphql Basket" {
					contains(t, printed, `{"basket":`)
				}
			}
		})
	}
}

func TestServeMasksSecretsOnlyBeyondLoopback(t *testing.T) {
	t.Parallel()
	for address, masked := range map[string]bool{"localhost:0": false, "0.0.0.0:0": true} {
		_, after := startServing(t, markedCapture(t), "--listen", address)
		for _, url := range []string{after(" at") + "/people", after("page")} {
			body := bodyOf(t, send(t, http.MethodGet, url, nil, "Accept-Encoding", "identity"))
			if strings.Contains(body, markedNumber) == masked || !strings.Contains(body, "CANARY-1") {
				t.Errorf("at %s, %s gives %.2000s", address, url, body)
			}
		}
	}
}

func TestServiceEndsWithItsKilledParent(t *testing.T) {
	t.Parallel()
	cmd, after := startServing(t, "documents")
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", strings.TrimPrefix(after(" at"), "http://"))
		if err != nil {
			return
		}
		_ = conn.Close()
	}
	t.Error("the service still listens")
}

func TestServeExplainsBadInput(t *testing.T) {
	t.Parallel()
	clitest.Run(t, "serve", "documents", "--listen", "8080").BadInput(t, "--listen", "HOST:PORT")
	clitest.Run(t, "serve", "documents", "--max-body", "0").BadInput(t, "--max-body")
	clitest.Run(t, "serve", "documents", "--objects", "pojo").BadInput(t, "--objects", "generated")
	clitest.Run(t, "serve", "documents", "--compression", "gzip:10").BadInput(t, "--compression", "1 to 9")
	clitest.Run(t, "serve", "documents", "--compression", "gzip:1,gzip:2").BadInput(t, "--compression", "twice")
	clitest.Run(t, "serve", "documents", "--server", "cobol").BadInput(t, "cobol")
	clitest.Run(t, "serve", "documents", "--tls-cert", "none.pem", "--tls-key", "none.pem").BadInput(t, "--tls-cert", "none.pem")
}
