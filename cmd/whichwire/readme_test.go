package main

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func readmeCommands(t *testing.T) (commands []string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, testenv.Path("README.md")), -1) {
		for line := range strings.Lines(block[1]) {
			command, _, _ := strings.Cut(line, "#")
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	return commands
}

// copyOfWorkingTree holds what a clone would, had everything been committed.
func copyOfWorkingTree(t *testing.T) string {
	git, dir := testenv.Tool(t, "git"), t.TempDir()
	if _, err := os.Stat(testenv.Path(".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	listed := output(t, exec.Command(git, "-C", testenv.Path(), "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimRight(string(listed), "\x00"), "\x00") {
		content, err := os.ReadFile(testenv.Path(name))
		if errors.Is(err, os.ErrNotExist) {
			continue // deleted since the last commit
		}
		path := filepath.Join(dir, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// TestReadmeAsANewUser runs each command of the README, with --quick added to keep the tests short. Those
// for a clone run in a copy of the working tree. It is deleted before the rest run, from another folder.
func TestReadmeAsANewUser(t *testing.T) {
	t.Parallel()
	const reply = `{"id":7,"status":"shipped","total":12.5,"ok":true}`
	clone, bin := copyOfWorkingTree(t), t.TempDir()
	elsewhere := folder(t, map[string]string{"capture.har": readFile(t, caseFile("shop.har")), "api.proto": shop})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}))
	defer server.Close()

	runs := map[string]*results.Results{}
	for _, command := range readmeCommands(t) {
		argv, dir := strings.Fields(strings.Replace(command, "https://api.example.com", server.URL, 1)), clone
		switch argv[0] {
		case "scripts/test": // it is what runs this test
			contains(t, readFile(t, testenv.Path(".ci", "run")), "\n"+command+" ")
			continue
		case "whichwire":
			if err := os.RemoveAll(clone); err != nil {
				t.Fatal(err)
			}
			argv[0], dir = filepath.Join(bin, "whichwire"), elsewhere
		}
		isRun := strings.Contains(command, "whichwire run")
		if isRun {
			argv = append(argv, "--quick")
		}
		cmd := child.Command(t.Context(), []string{"GOBIN=" + bin}, argv...)
		cmd.Dir = dir
		if printed := clitest.Finish(t, cmd).OK(t); isRun {
			runs[command] = wholeRun(t, printed, filepath.Join(dir, defaultOut))
		}
	}

	for command, want := range map[string]string{
		"go run ./cmd/whichwire run": results.Compress, "whichwire run https://api.example.com/orders": results.Stay,
		"whichwire run capture.har --traffic 500": results.Stay,
	} {
		if r := runs[command]; r == nil {
			t.Errorf("the README lacks %q", command)
		} else if a := measuredWhole(t, r); a.Advice != want {
			t.Errorf("%s: %s %v", command, a.Text, a.Reasons)
		}
	}
}

func wholeRun(t *testing.T, printed, out string) *results.Results {
	t.Helper()
	r, err := results.Read(filepath.Join(out, "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	if r.Recommendation == nil || len(r.Failed) > 0 {
		t.Fatalf("no recommendation, or failures: %+v", r.Failed)
	}
	for _, name := range format.Names() {
		if !slices.ContainsFunc(r.Sizes, func(row results.Size) bool { return row.Format == name }) {
			t.Errorf("%s has no size", name)
		}
	}
	// Another format is measured only if it could be advised.
	for _, name := range []string{format.JSON, format.Protobuf} {
		if !slices.ContainsFunc(r.Loads, func(row results.Load) bool { return row.Format == name }) {
			t.Errorf("no load test of %s", name)
		}
	}
	contains(t, strings.Join(strings.Fields(printed), " "), r.Recommendation.Text)
	if lines := strings.Count(printed, "\n"); lines > 40 {
		t.Errorf("the answer takes %d lines:\n%s", lines, printed)
	}
	contains(t, readFile(t, filepath.Join(out, "report.html")), "<html")
	return r
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(testenv.Path("docs", "*.md"))
	readmes, _ := filepath.Glob(testenv.Path("runners", "*", "README.md"))
	for _, page := range slices.Concat(pages, readmes, []string{testenv.Path("README.md")}) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	for _, cmd := range rootCommand().Commands() {
		contains(t, clitest.Run(t, cmd.Name(), "--help").OK(t), "Examples:\n", "  whichwire "+cmd.Name())
		contains(t, readFile(t, testenv.Path("docs", "usage.md")), "`"+cmd.Name()+"`")
	}
	contains(t, clitest.Run(t, "--version").OK(t), "whichwire version ")
	contains(t, clitest.Run(t, "completion", "bash").OK(t), "__start_whichwire")
	contains(t, clitest.Run(t, "__complete", "run", "").OK(t), "bank\n")
	contains(t, clitest.Run(t, "__complete", "run", "--format", "").OK(t), "flatbuffers\n")
}
