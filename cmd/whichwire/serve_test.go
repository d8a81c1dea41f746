//go:build unix

package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"whichwire/internal/testkit/clitest"
)

// startServing returns the running command, and a reader of the value after a label in what it printed.
func startServing(t *testing.T, input string, args ...string) (*exec.Cmd, func(label string) string) {
	t.Helper()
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

func TestServiceEndsWithItsKilledParent(t *testing.T) {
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
	clitest.Run(t, "serve", "documents", "--listen", "8080").BadInput(t, "--listen", "HOST:PORT")
	clitest.Run(t, "serve", "documents", "--max-body", "0").BadInput(t, "--max-body")
	clitest.Run(t, "serve", "documents", "--server", "cobol").BadInput(t, "cobol")
	clitest.Run(t, "serve", "documents", "--tls-cert", "none.pem", "--tls-key", "none.pem").BadInput(t, "--tls-cert", "none.pem")
}
