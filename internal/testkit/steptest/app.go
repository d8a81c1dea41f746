// Package steptest applies printed steps to a test app as a user would, and checks that the app then does
// what the change asks for, and all that it did before.
//
//	before := steptest.Capture(t, start(t, steptest.Copy(t, "testdata/app")))
//	dir := steptest.Copy(t, "testdata/app")
//	steptest.Paste(t, dir, hop.Steps(change)...)
//	before.Check(t, start(t, dir), change)
//
// Every test app answers these routes, with the same data on each start. Upstream is one, for a proxy.
//
//	GET /users      A top-level JSON list of users, over 2 kB. A user has an id, a name, a time with a fraction
//	                of a second, and a field whose value holds "hidden-hash" and is never sent. One name is "Zoë".
//	GET /users/1    One user, under 300 bytes.
//	GET /users/0    A 404 with a JSON body.
//	POST /users     Takes {"name": TEXT}. A 201 that sets the cookie "session", with a user of that name. It stores nothing.
//	GET /stream     A text/event-stream that sends "data: first\n\n", and then stays open until the client leaves.
//	GET /session?q= JSON over 2 kB, with a secret beside q. It is the sample route that a compression step leaves out.
//	GET /me         JSON that depends on the cookie "session", with no Cache-Control.
package steptest

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
)

// Copy copies a test app to a temporary folder.
func Copy(t testing.TB, source string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Paste puts each step's Code into the app's file that its File names, or into a new file of that name.
//
// The app marks its places with comments. Code goes above the line "paste: PHRASE", or takes the place of the
// lines between "replace: PHRASE" and "end of replace". The step's Text must hold that phrase, in any case, so a
// step that names no place fails the test. Of several phrases, the longest is taken, wherever it stands.
// Python is indented as its mark is.
func Paste(t testing.TB, dir string, steps ...results.Step) {
	t.Helper()
	if len(steps) == 0 {
		t.Fatal("there are no steps")
	}
	for _, step := range steps {
		if step.Code == "" {
			continue
		}
		if step.Untested || step.File == "" {
			t.Fatalf("a step with code needs a file, and can't be untested: %s", step.Text)
		}
		path, text := find(dir, step.File), step.Code+"\n"
		if source, err := os.ReadFile(path); err == nil {
			text = pasted(t, string(source), step)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// find returns the file of that name at any depth, or else where a new one goes.
func find(dir, name string) string {
	found := filepath.Join(dir, name)
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Name() == name {
			found = path
			return filepath.SkipAll
		}
		return err
	})
	return found
}

var marker = regexp.MustCompile(`(?://|#|;|<!--) (paste|replace): (.+?)(?: -->)?$`)

func pasted(t testing.TB, source string, step results.Step) string {
	t.Helper()
	lines := strings.Split(source, "\n")
	phrase := ""
	for _, line := range lines {
		mark := marker.FindStringSubmatch(line)
		if mark != nil && len(mark[2]) > len(phrase) && strings.Contains(strings.ToLower(step.Text), strings.ToLower(mark[2])) {
			phrase = mark[2]
		}
	}
	if phrase == "" {
		t.Fatalf("the step names no place in %s: %s", step.File, step.Text)
	}
	for at := len(lines) - 1; at >= 0; at-- {
		mark, code := marker.FindStringSubmatch(lines[at]), step.Code
		if mark == nil || mark[2] != phrase {
			continue
		}
		if indent, _, _ := strings.Cut(lines[at], "#"); filepath.Ext(step.File) == ".py" {
			code = indent + strings.ReplaceAll(code, "\n", "\n"+indent)
		}
		if mark[1] == "paste" {
			lines = slices.Insert(lines, at, code)
			continue
		}
		length := slices.IndexFunc(lines[at:], func(line string) bool { return strings.Contains(line, "end of replace") })
		if length < 0 {
			t.Fatalf("%s has no end to %q", step.File, phrase)
		}
		lines = slices.Replace(lines, at+1, at+length, code)
	}
	return strings.Join(lines, "\n")
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) string {
	t.Helper()
	address, err := child.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	return strconv.Itoa(address.Port)
}

// Start runs a program in dir until the test ends, and returns its URL once it listens. The port is in
// its environment as PORT, and takes the place of "$PORT" in argv. env may set PORT itself.
func Start(t testing.TB, dir string, env []string, argv ...string) (url string) {
	t.Helper()
	port := FreePort(t)
	for _, setting := range env {
		if given, found := strings.CutPrefix(setting, "PORT="); found {
			port = given
		}
	}
	argv = slices.Clone(argv)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], "$PORT", port)
	}
	ctx, stop := context.WithCancel(context.Background())
	cmd := child.Command(ctx, append(slices.Clone(env), "PORT="+port), argv...)
	var printed child.Tail
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &printed, &printed
	if err := cmd.Start(); err != nil {
		stop()
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		stop()
		if <-ended; t.Failed() {
			t.Logf("%s printed:\n%s", argv[0], printed.String())
		}
	})
	awaitPort(t, "127.0.0.1:"+port, ended)
	return "http://127.0.0.1:" + port
}

func awaitPort(t testing.TB, address string, ended <-chan struct{}) {
	t.Helper()
	for deadline := time.After(5 * time.Minute); ; {
		select {
		case <-ended:
			t.Fatal("the app ended before it listened")
		case <-deadline:
			t.Fatal("the app never listened")
		case <-time.After(25 * time.Millisecond):
			if connection, err := net.Dial("tcp", address); err == nil {
				_ = connection.Close()
				return
			}
		}
	}
}
