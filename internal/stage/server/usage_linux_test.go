package server_test

import (
	"bufio"
	"os/exec"
	"testing"

	"whichwire/internal/stage/server"
)

func TestUsageCountsChildrenWhileTheyRunAndAfter(t *testing.T) {
	const worker = `i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; echo worked; read line`
	parent := exec.Command("sh", "-c", `sh -c "$0"; echo ended; read line; true`, worker)
	stdin, _ := parent.StdinPipe()
	stdout, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var seen []server.Usage
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		usage, err := server.UsageOf(parent.Process.Pid)
		if err != nil {
			t.Error(err)
		}
		seen = append(seen, usage)
		_, _ = stdin.Write([]byte("\n"))
	}
	if err := parent.Wait(); err != nil || len(seen) != 2 {
		t.Fatal(err, seen)
	}
	whole := parent.ProcessState.UserTime() + parent.ProcessState.SystemTime()
	for _, usage := range seen {
		if usage.CPU < whole/2 || usage.CPU > whole*3/2 {
			t.Errorf("the tree took %v, and its usage was %v", whole, usage.CPU)
		}
	}
}
