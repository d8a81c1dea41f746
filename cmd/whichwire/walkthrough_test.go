//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

// TestWalkthrough runs the page's commands in their order, on free ports and with --quick.
func TestWalkthrough(t *testing.T) {
	t.Parallel()
	python := filepath.Dir(readLink(t, testenv.Tool(t, "datasette")))
	blocks := map[string][]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(readFile(t, testenv.Path("docs", "walkthrough.md")), -1) {
		blocks[block[1]] = append(blocks[block[1]], block[2])
	}
	commands := strings.Split(strings.TrimSpace(strings.Join(blocks["sh"], "")), "\n")
	if len(commands) != 6 {
		t.Fatalf("this test doesn't follow the page's commands: %q", commands)
	}
	install, serve, record, call, run, verify := commands[0], commands[1], commands[2], commands[3], commands[4], commands[5]

	dir := folder(t, map[string]string{"main.py": blocks["python"][0] + "# paste: after your other middleware\n"})
	env := []string{"PATH=" + strings.Join([]string{filepath.Dir(clitest.Binary(t)), python, os.Getenv("PATH")}, ":")}
	// shell and start take the ports that the page's stand for.
	var server, proxy string
	ported := func(command string) string {
		return strings.NewReplacer("8001", server, "8888", proxy).Replace(command)
	}
	shell := func(command string, more ...string) clitest.Result {
		cmd := child.Command(t.Context(), append(more, env...), "sh", "-c", ported(command))
		cmd.Dir = dir
		return clitest.Finish(t, cmd)
	}
	start := func(port *string, command string) {
		*port = steptest.FreePort(t)
		steptest.Start(t, dir, append(env, "PORT="+*port), "sh", "-c", ported(command))
	}

	shell(install).OK(t)
	start(&server, serve)
	start(&proxy, record)
	shell(call).OK(t)
	// The recorder saves a call once it has ended, and keeps its file whole. A further call shows that it has.
	shell("curl -s http://127.0.0.1:8888/-/static/app.css").OK(t)
	contains(t, shell(run+" --quick").OK(t), strings.TrimSpace(blocks["text"][0]))
	if early := shell(verify); early.Code != exitFailed || !strings.Contains(early.Stdout, "not live") {
		t.Errorf("before the change, it exits %d:\n%s", early.Code, early.Stdout)
	}

	r, err := results.Read(filepath.Join(dir, defaultOut, "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range r.Recommendation.Changes {
		for _, step := range change.Steps {
			shell(step.Install, "PIP_TARGET="+dir).OK(t)
		}
		steptest.Paste(t, dir, change.Steps...)
	}
	start(&server, serve)
	verified := shell(verify)
	t.Log(verified.Stdout)
	contains(t, verified.OK(t), strings.Split(strings.TrimSpace(blocks["text"][1]), "\n")...)
}

func readLink(t *testing.T, path string) string {
	t.Helper()
	linked, err := filepath.EvalSymlinks(path)
	if err != nil {
		t.Fatal(err)
	}
	return linked
}
