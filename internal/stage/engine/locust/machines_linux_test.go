package locust_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/enginetest"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

// hubAddress exists only inside the test's namespaces, which have no route to anything else.
const hubAddress = "192.0.2.1"

func ip(t *testing.T, format string, args ...any) {
	t.Helper()
	if _, err := child.Output(context.Background(), "", nil, append([]string{"ip"}, strings.Fields(fmt.Sprintf(format, args...))...)...); err != nil {
		t.Fatal(err)
	}
}

// newMachine makes a network namespace, and returns its name.
func newMachine(t *testing.T, role string) string {
	t.Helper()
	name := fmt.Sprintf("whichwire-%d-%s", os.Getpid(), role)
	if err := exec.Command(testenv.Tool(t, "ip"), "netns", "add", name).Run(); err != nil {
		testenv.Missing(t, "the right to make network namespaces")
	}
	t.Cleanup(func() { ip(t, "netns delete %s", name) })
	ip(t, "-n %s link set lo up", name)
	return name
}

// cable joins worker number n to the hub.
func cable(t *testing.T, hub, worker string, n int) {
	address := fmt.Sprintf("192.0.2.%d", 10+n)
	ip(t, "-n %s link add to%d type veth peer name uplink netns %s", hub, n, worker)
	ip(t, "-n %s address add %s peer %s dev to%d", hub, hubAddress, address, n)
	ip(t, "-n %s address add %s peer %s dev uplink", worker, address, hubAddress)
	ip(t, "-n %s link set to%d up", hub, n)
	ip(t, "-n %s link set uplink up", worker)
}

func TestWorkersOnOtherMachinesSaveDocuments(t *testing.T) {
	t.Parallel()
	hub, machines := newMachine(t, "hub"), []string{newMachine(t, "a"), newMachine(t, "b")}
	for n, machine := range machines {
		cable(t, hub, machine, n)
	}
	// The hub can download nothing.
	enginetest.Locust(t)
	if _, err := server.Build(t.Context(), servertest.Load(t, "documents"), server.Options{}); err != nil {
		t.Fatal(err)
	}

	cmd := child.Command(t.Context(), nil, "ip", "netns", "exec", hub, clitest.Binary(t), "load", "documents", "--operation", "save",
		"--format", "json,flatbuffers", "--users", "4", "--duration", "1s", "--engine", "locust", "--bind", hubAddress, "--expect-workers", "2")
	cmd.Dir = t.TempDir()
	m := startMaster(t, cmd)
	workers := []*exec.Cmd{m.hire(t, "ip", "netns", "exec", machines[0]), m.hire(t, "ip", "netns", "exec", machines[1])}
	result := m.finish()
	result.OK(t)

	r, text := saved(t, result)
	if len(r.Loads) != 2 || warned(r, "workers-idle") {
		t.Fatalf("want two rows from both workers, got %s", text)
	}
	for _, row := range r.Loads {
		// Workers finish their requests before they report, so Locust's usual slack is 0.
		if row.Engine != "locust" || row.Requests < 4 || row.Failed > 0 || row.Stored == nil || *row.Stored != row.Requests || row.BytesSent == 0 {
			t.Fatalf("got %s", text)
		}
		t.Logf("%s: Locust counted %d saves, and the store gained %d", row.Format, row.Requests, *row.Stored)
	}
	for _, worker := range workers {
		if err := worker.Wait(); err != nil {
			t.Errorf("a worker didn't leave cleanly: %v", err)
		}
	}
}

func TestInterruptLeavesNoProcess(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	enginetest.Locust(t)
	running := make(chan *os.Process, 1)
	url := target(t, func(_ http.ResponseWriter, _ *http.Request, count int32) {
		if count == 5 {
			_ = (<-running).Signal(os.Interrupt)
		}
	})
	cmd := clitest.Command(t, "load", "--target", url, "--pause", "50ms", "--duration", "5m",
		"--engine", "locust", "--workers", "1", "--bind", "127.0.0.1:0", "--expect-workers", "1")
	marker := "MARKER=" + cmd.Dir
	cmd.Env = append(cmd.Env, marker)
	m := startMaster(t, cmd)
	running <- cmd.Process
	remote := m.hire(t)
	if result := m.finish(); result.Code != 130 {
		t.Fatalf("exit %d\n%s", result.Code, result.Stderr)
	}
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(marker)) {
			t.Errorf("%s is still running", filepath.Dir(path))
		}
	}
	if err := remote.Wait(); err != nil {
		t.Errorf("the remote worker didn't leave cleanly: %v", err)
	}
}
