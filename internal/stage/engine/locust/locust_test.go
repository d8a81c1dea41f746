package locust_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/enginetest"
	"whichwire/internal/testkit/testenv"
)

// master is a whichwire that waits for remote workers.
type master struct {
	cmd    *exec.Cmd
	stderr *bufio.Scanner
	// invitation holds the arguments of the command that it printed for them.
	invitation []string
}

func startMaster(t *testing.T, cmd *exec.Cmd) *master {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	m, printed := &master{cmd: cmd, stderr: bufio.NewScanner(stderr)}, ""
	for m.stderr.Scan() {
		if args, found := strings.CutPrefix(m.stderr.Text(), "  locust "); found {
			m.invitation = strings.Fields(args)
			return m
		}
		printed += m.stderr.Text() + "\n"
	}
	t.Fatalf("no command for the workers:\n%s", printed)
	return nil
}

// hire starts a worker that has Locust and none of our files.
func (m *master) hire(t *testing.T, wrapper ...string) *exec.Cmd {
	t.Helper()
	worker := child.Command(t.Context(), []string{"TMPDIR=" + t.TempDir()}, append(wrapper, enginetest.Locust(t).Locust(m.invitation...)...)...)
	worker.Dir = t.TempDir()
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = worker.Wait() })
	return worker
}

func (m *master) finish() clitest.Result {
	result := clitest.Result{Dir: m.cmd.Dir}
	for m.stderr.Scan() {
		result.Stderr += m.stderr.Text() + "\n"
	}
	_ = m.cmd.Wait()
	result.Code = m.cmd.ProcessState.ExitCode()
	return result
}

func saved(t *testing.T, result clitest.Result) (r results.Results, text string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(result.Dir, "whichwire-out", "results.json"))
	if err == nil {
		err = json.Unmarshal(content, &r)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, result.Stderr)
	}
	return r, string(content)
}

func warned(r results.Results, code string) bool {
	return slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == code })
}

// target answers in whatever format is asked for, after calling visit with the count of requests for that format.
func target(t *testing.T, visit func(w http.ResponseWriter, r *http.Request, count int32)) string {
	var counts sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count, _ := counts.LoadOrStore(r.Header.Get("Accept"), new(atomic.Int32))
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		visit(w, r, count.(*atomic.Int32).Add(1))
		_, _ = w.Write([]byte("1"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestLocalWorkersShareARateAndCountFailures(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	enginetest.Locust(t)
	var authorized atomic.Int32
	url := target(t, func(w http.ResponseWriter, r *http.Request, count int32) {
		if r.Header.Get("Authorization") == "Bearer hunter2" && r.URL.RawQuery == "key=hunter2" {
			authorized.Add(1)
		}
		if count%10 == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	result := clitest.Run(t, "load", "--target", url+"/x?key=hunter2", "--header", "Authorization: Bearer hunter2", "--format", "json",
		"--engine", "locust", "--workers", "2", "--rate", "20:80", "--duration", "1s", "--max-failed", "5")
	r, text := saved(t, result)
	if len(r.Loads) != 1 {
		t.Fatalf("got %s", text)
	}
	row := r.Loads[0]
	if row.Engine != "locust" || row.Requests != 50 || authorized.Load() != 51 || row.Failed != 5 || row.Failures["status 503"] != 5 ||
		row.BytesReceived != 50 || row.DurationS < 0.99 || row.P50MS <= 0 || row.P99MS < row.P50MS || row.GeneratorCPUUS <= 0 {
		t.Errorf("the server saw %d requests, a probe among them, and the row is %+v", authorized.Load(), row)
	}
	if result.Code != 1 || row.Stopped == "" || !warned(r, "locust-limits") || strings.Contains(text+result.Stderr, "hunter2") {
		t.Errorf("want a broken threshold, Locust's limits and no credential; exit %d\n%s\n%s", result.Code, result.Stderr, text)
	}
}

func TestAKilledWorkerEndsTheRunAndKeepsEarlierRows(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	enginetest.Locust(t)
	midRun, killed := make(chan struct{}), make(chan struct{})
	url := target(t, func(_ http.ResponseWriter, r *http.Request, count int32) {
		if r.Header.Get("Accept") != "application/cbor" || count == 1 {
			return
		}
		if count == 2 {
			close(midRun)
		}
		select {
		case <-killed:
		case <-t.Context().Done():
		}
	})
	m := startMaster(t, clitest.Command(t, "load", "--target", url, "--format", "json,cbor", "--users", "2", "--rounds", "5",
		"--engine", "locust", "--workers", "1", "--bind", "127.0.0.1:0", "--expect-workers", "1"))
	worker := m.hire(t)
	go func() {
		<-midRun
		_ = worker.Process.Kill()
		close(killed)
	}()
	result := m.finish()
	r, _ := saved(t, result)
	if result.Code != 1 || !strings.Contains(result.Stderr, "lost 1 of 2 workers") || !warned(r, "worker-lost") {
		t.Errorf("exit %d\n%s", result.Code, result.Stderr)
	}
	if len(r.Loads) != 1 || r.Loads[0].Format != "json" || r.Loads[0].Requests != 10 {
		t.Errorf("want only the whole json row, got %+v", r.Loads)
	}
}

func TestAWorkerThatNeverJoinsIsAnError(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	enginetest.Locust(t)
	result := clitest.Run(t, "load", "--target", target(t, func(http.ResponseWriter, *http.Request, int32) {}),
		"--engine", "locust", "--bind", "127.0.0.1:0", "--expect-workers", "1", "--join-timeout", "200ms")
	if result.Code != 1 || !strings.Contains(result.Stderr, "only 0 of 1 Locust workers joined") {
		t.Errorf("exit %d\n%s", result.Code, result.Stderr)
	}
}

func TestWithoutPythonTheCaseIsSkipped(t *testing.T) {
	cmd := clitest.Command(t, "load", "--target", target(t, func(http.ResponseWriter, *http.Request, int32) {}), "--engine", "locust")
	cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
	r, text := saved(t, clitest.Finish(t, cmd))
	if len(r.Loads) != 0 || len(r.Skipped) != 1 || !strings.Contains(r.Skipped[0].Remedy, "install Python") {
		t.Errorf("got %s", text)
	}
}

func TestBadEngineFlags(t *testing.T) {
	url := target(t, func(http.ResponseWriter, *http.Request, int32) {})
	for flags, want := range map[string]string{
		"--engine jmeter":                                                   "builtin, locust",
		"--workers 2":                                                       "add --engine locust",
		"--engine locust --workers 0":                                       "--workers",
		"--engine locust --bind 127.0.0.1":                                  "go together",
		"--engine locust --expect-workers 2":                                "go together",
		"--engine locust --capacity 10ms":                                   "built-in engine",
		"--engine locust --workers 2 --connections 1":                       "one for each",
		"--engine locust --expect-workers 1 --bind 127.0.0.1:99999":         "port",
		"--engine locust --expect-workers 1 --bind " + url[len("http://"):]: "free port",
	} {
		clitest.Run(t, append([]string{"load", "--target", url}, strings.Fields(flags)...)...).BadInput(t, want)
	}
}
