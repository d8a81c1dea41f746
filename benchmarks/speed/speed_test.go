// Package speed_test compares the time to an answer with that of an earlier revision, built from git.
//
//	go test ./benchmarks/speed -run '^$' -bench . -benchtime 1x -timeout 2h
package speed_test

import (
	"bufio"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

var against = flag.String("against", "ef0669b", "the revision to compare with")

func output(b *testing.B, dir string, env []string, argv ...string) {
	b.Helper()
	if _, err := child.Output(b.Context(), dir, env, argv...); err != nil {
		b.Fatal(err)
	}
}

// earlier returns a folder that holds the earlier revision's source.
func earlier(b *testing.B) string {
	dir, archive := b.TempDir(), filepath.Join(b.TempDir(), "source.tar")
	output(b, testenv.Path(), nil, "git", "archive", "--output", archive, *against)
	output(b, dir, nil, "tar", "-xf", archive)
	return dir
}

func binaries(b *testing.B) (before, now string) {
	dir := earlier(b)
	output(b, dir, nil, "go", "build", "-o", "whichwire", "./cmd/whichwire")
	return filepath.Join(dir, "whichwire"), clitest.Binary(b)
}

func timed(b *testing.B, dir string, env []string, argv ...string) (time.Duration, *results.Results) {
	b.Helper()
	out, started := b.TempDir(), time.Now()
	output(b, dir, env, append(argv, "--out", out)...)
	took := time.Since(started)
	r, err := results.Read(filepath.Join(out, "results.json"))
	if err != nil || len(r.Failed) > 0 {
		b.Fatal(err, r)
	}
	return took, r
}

func report(b *testing.B, before, now time.Duration, target float64) {
	ratio := now.Seconds() / before.Seconds()
	if b.Logf("%.1f s against %.1f s, ratio %.2f", now.Seconds(), before.Seconds(), ratio); ratio > target {
		b.Errorf("the target is %.2f", target)
	}
}

// BenchmarkFirstAnswer times the first estimate, where the earlier revision has nothing to show until it ends.
func BenchmarkFirstAnswer(b *testing.B) {
	cmd := clitest.Command(b, "run")
	stderr, err := cmd.StderrPipe()
	check(b, err)
	started := time.Now()
	check(b, cmd.Start())
	took := time.Hour
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "First estimate") {
			took = time.Since(started)
		}
	}
	check(b, cmd.Wait())
	if b.Logf("%.2f s", took.Seconds()); took > 2*time.Second {
		b.Error("the target is 2 s")
	}
}

func BenchmarkRun(b *testing.B) {
	before, now := binaries(b)
	for _, c := range []struct {
		name   string
		args   []string
		target float64
	}{
		{"bank", nil, 0.5},
		{"shop", []string{testenv.Path("testdata", "cases", "shop.har")}, 0.5},
		{"jvm", []string{"--server", "jvm"}, 0.4},
		{"clients", []string{"--server", "js", "--client", "browser=60,swift=25,jvm=15"}, 0.4},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took []time.Duration
			for _, binary := range []string{before, now} {
				argv := append([]string{binary, "run"}, c.args...)
				// This builds what the run needs, and measures next to nothing.
				timed(b, "", nil, append(slices.Clone(argv), "--quick", "--format", "json", "--compression", "none", "--network", "loopback", "--no-floor")...)
				whole, _ := timed(b, "", nil, argv...)
				took = append(took, whole)
			}
			report(b, took[0], took[1], c.target)
		})
	}
}

// BenchmarkFirstRun starts with empty module, build and whichwire caches.
func BenchmarkFirstRun(b *testing.B) {
	var took []time.Duration
	for _, dir := range []string{earlier(b), testenv.Path()} {
		env := []string{"GOCACHE=" + b.TempDir(), "GOMODCACHE=" + b.TempDir(), "WHICHWIRE_CACHE=" + b.TempDir(), "GOFLAGS=-modcacherw " + os.Getenv("GOFLAGS")}
		first, _ := timed(b, dir, env, "go", "run", "./cmd/whichwire", "run")
		took = append(took, first)
	}
	report(b, took[0], took[1], 0.75)
}
