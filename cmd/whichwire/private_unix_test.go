//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func TestMarkedValuesStayOutOfTheServicesLog(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	capture := markedCapture(t)
	cmd := clitest.Command(t, "serve", capture, "--listen", ":0", "--log-requests")
	var log strings.Builder
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	var name, url string
	if _, _ = fmt.Fscanf(stdout, "Serving %s at %s", &name, &url); err != nil || url == "" {
		t.Fatalf("serve didn't start: %v", err)
	}
	for _, call := range []string{"GET /people/CANARY-1?q=CANARY", "GET /records/CANARY-9", "GET /CANARY", "PUT /people/CANARY-1"} {
		method, path, _ := strings.Cut(call, " ")
		bodyOf(t, send(t, method, url+path, strings.NewReader(`{"people":"CANARY"}`), "Content-Type", "application/json", "Cookie", "a=CANARY"))
	}
	metrics := bodyOf(t, send(t, http.MethodGet, url+"/metrics", nil, "Accept-Encoding", "identity"))
	_ = cmd.Process.Signal(os.Interrupt)
	printed, _ := io.ReadAll(stdout)
	_ = cmd.Wait()
	contains(t, log.String(), `"request"`)
	holdsNoMark(t, "serve", string(printed)+log.String()+metrics)
}

func TestTheNextCommandDeletesTheRecordsOfAKilledOne(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	temporary := t.TempDir()
	records := func() []string {
		found, _ := filepath.Glob(filepath.Join(temporary, "whichwire-*", "json"))
		return found
	}
	cmd := clitest.Command(t, "codec", "documents", "--format", "json", "--thorough")
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(5 * time.Minute); len(records()) == 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never wrote its records")
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	next := clitest.Command(t, "--version")
	next.Env = cmd.Env
	clitest.Finish(t, next).OK(t)
	if left, _ := filepath.Glob(filepath.Join(temporary, "whichwire-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
