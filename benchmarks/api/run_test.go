//go:build unix

package api

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"whichwire/internal/runner"
)

// builds counts the finished folders in Go's part of the cache. Nothing else may build meanwhile.
func builds(b *testing.B) (count int) {
	cache, err := runner.CacheDir()
	check(b, err)
	check(b, filepath.WalkDir(filepath.Join(cache, "go"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == ".complete" {
			count++
		}
		return err
	}))
	return count
}

// run gives `run` a capture whose schema no cache has seen, so that its compile is timed too.
func run(b *testing.B, endpoints int, flags ...string) (c cost, compiles int) {
	mark := fmt.Sprintf("Run%cx%cx%cx%c", 'a'+rand.IntN(26), 'a'+rand.IntN(26), 'a'+rand.IntN(26), 'a'+rand.IntN(26))
	capture, before := Capture(b, endpoints, 0, mark), builds(b)
	r, c := measure(b, append([]string{"run", capture}, flags...)...)
	if len(r.Endpoints) != endpoints || r.Recommendation == nil || len(r.Failed) > 0 {
		b.Fatalf("%d of %d endpoints; recommendation: %v; failed: %v", len(r.Endpoints), endpoints, r.Recommendation, r.Failed)
	}
	return c, builds(b) - before
}

// BenchmarkRun holds 50 endpoints to three times the time of one, and to the same number of builds.
func BenchmarkRun(b *testing.B) {
	measure(b, "codec", "documents", "--quick") // compiles the libraries, which a user pays for once
	for effort, flags := range map[string][]string{"quick": {"--quick"}, "default": nil} {
		b.Run(effort, func(b *testing.B) {
			// Whatever is still cold counts against the 50.
			many, manyCompiles := run(b, 50, flags...)
			one, oneCompiles := run(b, 1, flags...)
			one.report(b, "1-endpoint-")
			many.report(b, "50-endpoints-")
			b.ReportMetric(float64(oneCompiles), "1-endpoint-builds")
			b.ReportMetric(float64(manyCompiles), "50-endpoints-builds")
			if many.seconds > 3*one.seconds || manyCompiles != oneCompiles || oneCompiles == 0 {
				b.Errorf("50 endpoints took %+v and %d builds; one took %+v and %d", many, manyCompiles, one, oneCompiles)
			}
		})
	}
}
