// Package corpus puts schemas that were written elsewhere through whichwire: every List…Response of
// Google's public APIs, which `scripts/setup corpus` installs, and random ones.
package corpus

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/lang"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/generators"
	"whichwire/internal/testkit/randomschema"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

var (
	seed   = flag.Int("seed", 1, "picks the samples")
	sample = flag.Int("sample", 2, "how many schemas to compile in each language")
	only   = flag.String("only", "", "a pattern for the files of the corpus to take")
)

var listResponse = regexp.MustCompile(`(?m)^message (List\w*Response)\b`)

type response struct{ root, file, message string }

func (r response) String() string { return r.file + " " + r.message }

func responses(b *testing.B) (all []response) {
	root := filepath.Join(os.Getenv("WHICHWIRE_TOOLS"), "google-proto-files")
	if _, err := os.Stat(root); err != nil {
		testenv.Missing(b, "the corpus (the step corpus)")
	}
	wanted := regexp.MustCompile(*only)
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".proto") || !wanted.MatchString(file) {
			return err
		}
		text, err := os.ReadFile(filepath.Join(root, file))
		pkg := regexp.MustCompile(`(?m)^package ([\w.]+);`).FindSubmatch(text)
		for _, match := range listResponse.FindAllSubmatch(text, -1) {
			all = append(all, response{root, file, string(pkg[1]) + "." + string(match[1])})
		}
		return err
	})
	if err != nil || len(all) == 0 {
		b.Fatal("no responses were found: ", err)
	}
	return all
}

// BenchmarkSweep gives every response fake data, every reference codec and every generator. It compiles nothing.
func BenchmarkSweep(b *testing.B) {
	all := responses(b)
	var failed atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range all {
		group.Go(func() error {
			options := workload.Options{Imports: []string{r.root}, Message: r.message}
			w, err := workload.Load([]string{filepath.Join(r.root, r.file)}, options)
			if err == nil {
				// Each record has a budget of its own, so a few are as varied as a page.
				w.Data = w.Page(w.Records[:min(len(w.Records), 5)])
				w.Payloads[0].Values = []schema.Value{w.Data}
				err = generators.Check(w)
			}
			if err != nil {
				failed.Add(1)
				b.Errorf("%s: %.1500v", r, err)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are counted
	b.Logf("%d responses, %d failed", len(all), failed.Load())
}

// BenchmarkSample compiles, verifies and times some responses in each language.
func BenchmarkSample(b *testing.B) {
	all := responses(b)
	for i, language := range lang.All {
		b.Run(language.Name, func(b *testing.B) {
			order := rand.New(rand.NewPCG(uint64(*seed), uint64(i))).Perm(len(all))
			for _, at := range order[:min(*sample, len(all))] {
				r := all[at]
				measured := clitest.Results(b, "codec", filepath.Join(r.root, r.file), "-I", r.root, "--message", r.message,
					"--lang", language.Name, "--records", "single", "--compression", "none", "--quick")
				b.Logf("%s: %d timed, %d skipped, %d failed", r, len(measured.Codecs), len(measured.Skipped), len(measured.Failed))
				for _, failure := range measured.Failed {
					b.Errorf("%s: %s: %s", r, failure.What, failure.Reason)
				}
			}
		})
	}
}

// BenchmarkRandom compiles random schemas in each language, and verifies every library on them.
func BenchmarkRandom(b *testing.B) {
	w := randomschema.Merge(randomschema.Draw(randomschema.Declared(b, "proto3"), *seed, 4**sample)...)
	for _, language := range lang.All {
		b.Run(language.Name, func(b *testing.B) {
			r, rows := stage.Prepare(b.Context(), w, language, stage.Options{})
			if r == nil || len(rows.Failed) > 0 {
				b.Fatal(rows.Failed, rows.Skipped)
			}
			verified, refused := 0, 0
			for _, payload := range w.Payloads {
				features := schema.Features(w.Schema, payload.Message, payload.Values)
				for _, library := range r.Listing.Libraries {
					if library.Refusal(features) != "" {
						refused++
						continue
					}
					verified++
					if err := codec.Verify(b.Context(), r, library, payload); err != nil {
						b.Errorf("%s: %.600v", r.What(library, payload), err)
					}
				}
			}
			b.Logf("%d schemas: %d checks, and %d left out for a library's declared limit", len(w.Payloads), verified, refused)
		})
	}
}
