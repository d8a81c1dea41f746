package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// marked lists the processes that have the marker in their environment.
func marked(marker string) (found []string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(marker)) {
			found = append(found, path)
		}
	}
	return found
}

func TestInterruptKeepsTheRowsAndLeavesNoChild(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, stage := range []string{"Timing codecs", "Load tests"} {
		t.Run(stage, func(t *testing.T) {
			args := []string{"run", "documents", "--format", "json", "--compression", "none", "--library", "encoding/json", "--duration", "2m"}
			if stage == "Load tests" {
				args = append(args, "--quick")
			} else {
				args = append(args, "--thorough")
			}
			cmd, temporary := clitest.Command(t, args...), t.TempDir()
			cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
			stderr, err := cmd.StderrPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(stderr)
			for lines.Scan() && !strings.HasPrefix(lines.Text(), stage) {
			}
			for tries := 0; len(marked(temporary)) < 2; tries++ {
				if time.Sleep(50 * time.Millisecond); tries == 600 {
					t.Fatal("no child process to leave behind")
				}
			}
			if err := cmd.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
			for lines.Scan() {
			}
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
				t.Errorf("exit %d", cmd.ProcessState.ExitCode())
			}
			if files, _ := os.ReadDir(temporary); len(files) > 0 || len(marked(temporary)) > 0 {
				t.Errorf("left behind: files %v, processes %v", files, marked(temporary))
			}
			r, err := results.Read(filepath.Join(cmd.Dir, defaultOut, "results.json"))
			if err != nil {
				t.Fatal(err)
			}
			if len(r.Sizes) == 0 || len(r.Failed) > 0 || stage == "Load tests" && (len(r.Codecs) == 0 || len(r.Fetches) == 0) {
				t.Errorf("%d sizes, %d codecs, %d fetches; failed %v", len(r.Sizes), len(r.Codecs), len(r.Fetches), r.Failed)
			}
		})
	}
}

func TestColourOnATerminalUnlessNoColor(t *testing.T) {
	t.Parallel()
	script := testenv.Tool(t, "script")
	for _, noColor := range []string{"", "1"} {
		cmd := exec.Command(script, "--quiet", "--return", "--command", `"$BINARY" size documents 2>/dev/null`, os.DevNull)
		cmd.Dir, cmd.Env = t.TempDir(), []string{"BINARY=" + clitest.Binary(t), "TERM=xterm-256color", "NO_COLOR=" + noColor}
		if styled := bytes.Contains(output(t, cmd), []byte("\x1b[")); styled != (noColor == "") {
			t.Errorf("with NO_COLOR=%q, styled is %t", noColor, styled)
		}
	}
}
