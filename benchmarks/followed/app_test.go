//go:build unix

// Package followed_test records a real server, follows run's advice as it is printed, and sets what then
// happens beside what was predicted.
package followed_test

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// app is a running server.
type app struct {
	url string
	pid int
}

// start runs a folder of testdata, once the changes' steps have been followed in a copy of it.
func start(b *testing.B, name, command string, changes ...results.Change) app {
	b.Helper()
	installed := filepath.Join(os.Getenv("WHICHWIRE_TOOLS"), "servers")
	if _, err := os.Stat(installed); err != nil {
		testenv.Missing(b, "Datasette and json-server")
	}
	dir := steptest.Copy(b, filepath.Join("testdata", name))
	check(b, os.WriteFile(filepath.Join(dir, "db.json"), shopData(b), 0o644))
	env := []string{
		"PATH=" + filepath.Join(installed, "python", "bin") + ":" + os.Getenv("PATH"), "NODE_PATH=" + filepath.Join(installed, "node_modules"),
		"PIP_TARGET=" + dir, "PYTHONHASHSEED=1", "npm_config_prefix=" + dir,
	}
	for _, change := range changes {
		for _, step := range change.Steps {
			if step.Install != "" {
				_, err := child.Output(b.Context(), dir, env, "sh", "-c", step.Install)
				check(b, err)
			}
		}
		steptest.Paste(b, dir, change.Steps...)
	}
	url := steptest.Start(b, dir, env, "sh", "-c", "echo $$ >pid; exec "+command)
	written, err := os.ReadFile(filepath.Join(dir, "pid"))
	check(b, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	check(b, err)
	return app{url, pid}
}

func shopData(b *testing.B) []byte {
	lists := map[string]json.RawMessage{}
	for _, example := range []string{"beers", "tasks"} {
		check(b, json.Unmarshal([]byte(clitest.Run(b, "encode", example, "--format", "json").OK(b)), &lists))
	}
	text, err := json.Marshal(lists)
	check(b, err)
	return text
}

func (a app) cpu(b *testing.B) time.Duration {
	usage, err := server.UsageOf(a.pid)
	check(b, err)
	return usage.CPU
}

// record returns the capture of what use sends to the recorder's URL.
func (a app) record(b *testing.B, use func(url string)) (capture string) {
	capture = filepath.Join(b.TempDir(), "capture.har")
	recorder := clitest.Command(b, "record", "--target", a.url, "--listen", "127.0.0.1:0", "--out", capture)
	printed, err := recorder.StdoutPipe()
	check(b, err)
	recorder.Stderr = recorder.Stdout
	check(b, recorder.Start())
	address, url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`), ""
	for lines := bufio.NewScanner(printed); url == "" && lines.Scan(); {
		url = address.FindString(strings.Replace(lines.Text(), a.url, "", 1))
	}
	use(url)
	check(b, recorder.Process.Signal(os.Interrupt))
	check(b, recorder.Wait())
	return capture
}

// advise returns the results of run, and their path.
func advise(b *testing.B, capture string, flags ...string) (*results.Results, string) {
	run := clitest.Run(b, append([]string{"run", capture}, flags...)...)
	b.Log(run.OK(b))
	path := filepath.Join(run.Dir, "whichwire-out", "results.json")
	r, err := results.Read(path)
	check(b, err)
	for _, failed := range r.Failed {
		b.Errorf("%s: %s", failed.What, failed.Reason)
	}
	return r, path
}

// verify returns the checks that failed.
func (a app) verify(b *testing.B, capture, advice string) (failed []string) {
	run := clitest.Run(b, "verify", capture, "--target", a.url, "--results", advice)
	b.Log(run.Stdout, run.Stderr)
	for _, line := range regexp.MustCompile(`(?m)^  FAIL +(\S+)`).FindAllStringSubmatch(run.Stdout, -1) {
		failed = append(failed, line[1])
	}
	if run.Code != 0 && failed == nil {
		b.Fatalf("verify exited %d", run.Code)
	}
	return failed
}
