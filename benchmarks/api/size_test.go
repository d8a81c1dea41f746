//go:build unix

package api

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// cost is what one command took.
type cost struct{ seconds, cpuSeconds, peakMB float64 }

func measure(b *testing.B, args ...string) (results.Results, cost) {
	return measureCommand(b, clitest.Command(b, append(args, "--json")...))
}

func measureCommand(b *testing.B, cmd *exec.Cmd) (r results.Results, c cost) {
	started := time.Now()
	printed := clitest.Finish(b, cmd).OK(b)
	c.seconds = time.Since(started).Seconds()
	c.cpuSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	if c.peakMB = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6; runtime.GOOS != "darwin" {
		c.peakMB *= 1024
	}
	check(b, json.Unmarshal([]byte(printed), &r))
	return r, c
}

func (c cost) report(b *testing.B, prefix string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.seconds, prefix+"s")
	b.ReportMetric(c.cpuSeconds, prefix+"cpu-s")
	b.ReportMetric(c.peakMB, prefix+"peak-MB")
}

// installed is a path in what `scripts/setup captures` installs.
func installed(b *testing.B, elements ...string) string {
	path := filepath.Join(append([]string{os.Getenv("WHICHWIRE_TOOLS"), "captures"}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(b, elements[len(elements)-1]+" (step captures)")
	}
	return path
}

// BenchmarkCaptureSize sizes about 50,000 calls to 300 endpoints, beside the release that WHICHWIRE_OLDER
// names, and then a tenth of the calls and a tenth of the endpoints.
func BenchmarkCaptureSize(b *testing.B) {
	capture := Capture(b, 300, 187e6, "")
	r, large := measure(b, "size", capture)
	large.report(b, "")
	if len(r.Endpoints) != 300 || large.peakMB > 400 {
		b.Errorf("%d endpoints, at %+v", len(r.Endpoints), large)
	}
	for name, tenth := range map[string]string{"tenth-of-calls-": Capture(b, 300, 18.7e6, ""), "tenth-of-both-": Capture(b, 30, 18.7e6, "")} {
		_, small := measure(b, "size", tenth)
		small.report(b, name)
		if large.cpuSeconds > 12*small.cpuSeconds || large.peakMB > 12*small.peakMB {
			b.Errorf("%+v, against %s%+v", large, name, small)
		}
	}
	if path := os.Getenv("WHICHWIRE_OLDER"); path != "" {
		cmd := clitest.Command(b, "size", capture, "--json")
		cmd.Path = path
		_, older := measureCommand(b, cmd)
		older.report(b, "older-")
		b.ReportMetric(large.seconds/older.seconds, "of-older")
		if large.seconds > 0.3*older.seconds {
			b.Errorf("%+v, against the older %+v", large, older)
		}
	}
}

func BenchmarkGitHub(b *testing.B) {
	path := installed(b, "api.github.com.json")
	r, c := measure(b, "size", path)
	sized := map[string]bool{}
	for _, row := range r.Sizes {
		sized[row.Payload] = sized[row.Payload] || row.Format == "protobuf"
	}
	replies, count := jsonReplies(b, path), 0
	for _, name := range replies {
		isNamed := func(w results.Warning) bool { return strings.HasPrefix(w.Message, name+" is left out") }
		if sized[name] {
			count++
		} else if !slices.ContainsFunc(r.Warnings, isNamed) {
			b.Errorf("%s is neither sized nor named", name)
		}
	}
	c.report(b, "")
	b.ReportMetric(float64(len(replies)), "replies")
	b.ReportMetric(float64(count), "sized")
	if 100*count < 95*len(replies) || c.seconds > 60 || c.peakMB > 2000 {
		b.Errorf("%d of %d replies sized, at %+v", count, len(replies), c)
	}
}

// jsonReplies names the operations that can succeed with JSON, without whichwire's reader.
func jsonReplies(b *testing.B, path string) (names []string) {
	type response struct {
		Ref     string `json:"$ref"`
		Content map[string]struct{}
	}
	var document struct {
		Paths      map[string]map[string]struct{ Responses map[string]response }
		Components struct{ Responses map[string]response }
	}
	text, err := os.ReadFile(path)
	check(b, err)
	check(b, json.Unmarshal(text, &document))
	for route, item := range document.Paths {
		for method, operation := range item {
			for status, reply := range operation.Responses {
				if reply.Ref != "" {
					reply = document.Components.Responses[filepath.Base(reply.Ref)]
				}
				for mediaType := range reply.Content {
					if status[0] == '2' && strings.HasSuffix(mediaType, "json") {
						names = append(names, strings.ToUpper(method)+" "+route)
					}
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
