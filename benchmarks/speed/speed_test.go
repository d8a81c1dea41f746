// Package speed_test compares the time to an answer with that of an earlier revision, built from git.
//
//	go test ./benchmarks/speed -run '^$' -bench . -benchtime 1x -timeout 2h
package speed_test

import (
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

var (
	against    = flag.String("against", "de82564", "the revision to compare with")
	codecFlags = flag.String("codec-flags", "", "flags that shorten BenchmarkAllLanguages, such as --records 100")
)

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

func BenchmarkRun(b *testing.B) {
	before, now := binaries(b)
	for _, c := range []struct {
		args   []string
		target float64
	}{{[]string{"run"}, 0.4}, {[]string{"run", "--quick"}, 0.5}} {
		b.Run(strings.Join(c.args, ""), func(b *testing.B) {
			// The first turn builds what the command needs. The figure is the median of the other three.
			var then, took []time.Duration
			for range 4 {
				first, _ := timed(b, "", nil, append([]string{before}, c.args...)...)
				second, _ := timed(b, "", nil, append([]string{now}, c.args...)...)
				then, took = append(then, first), append(took, second)
			}
			b.Log(took, "against", then)
			report(b, slices.Sorted(slices.Values(then[1:]))[1], slices.Sorted(slices.Values(took[1:]))[1], c.target)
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
	report(b, took[0], took[1], 0.6)
}

// BenchmarkAllLanguages times the languages and libraries that both revisions have.
func BenchmarkAllLanguages(b *testing.B) {
	before, now := binaries(b)
	codec := append([]string{"codec", "tasks"}, strings.Fields(*codecFlags)...)
	// Only Go has ProtoJSON, so this builds every language and times little.
	build := []string{"codec", "tasks", "--records", "single", "--quick", "--format", "protojson", "--lang", "all"}
	timed(b, "", nil, append([]string{before}, build...)...)
	timed(b, "", nil, append([]string{now}, build...)...)

	then, r := timed(b, "", nil, slices.Concat([]string{before}, codec, []string{"--lang", "all"})...)
	var languages, libraries []string
	for _, row := range r.Codecs {
		languages, libraries = append(languages, row.Language), append(libraries, row.Library)
	}
	list := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ",")
	}
	took, _ := timed(b, "", nil, slices.Concat([]string{now}, codec, []string{"--lang", list(languages), "--library", list(libraries)})...)
	report(b, then, took, 0.33)
}
