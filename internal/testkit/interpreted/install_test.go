// The JavaScript and Python runners promise the same things, so they share these tests.
package interpreted_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/lang/js"
	"whichwire/internal/lang/python"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

var programs = map[string]string{"js": "node", "python": "python3"}

func eachLanguage(t *testing.T, test func(t *testing.T, language runner.Language)) {
	for _, language := range []runner.Language{js.Language, python.Language} {
		t.Run(language.Name, func(t *testing.T) {
			testenv.Tool(t, programs[language.Name])
			testenv.Tool(t, "flatc")
			test(t, language)
		})
	}
}

// load reads files, given as names and contents in turn.
func load(t *testing.T, files ...string) *workload.Workload {
	t.Helper()
	dir := t.TempDir()
	var inputs []string
	for file := range slices.Chunk(files, 2) {
		inputs = append(inputs, filepath.Join(dir, file[0]))
		if err := os.WriteFile(inputs[len(inputs)-1], []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := workload.Load(inputs, workload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func prepare(t *testing.T, language runner.Language, w *workload.Workload) (*stage.Runner, []results.Skipped) {
	t.Helper()
	r, rows := stage.Prepare(t.Context(), w, language, stage.Options{})
	if r == nil || len(rows.Failed) > 0 {
		t.Fatal(rows.Skipped, rows.Failed)
	}
	return r, rows.Skipped
}

func prepareAll(t *testing.T, language runner.Language, w *workload.Workload) *stage.Runner {
	t.Helper()
	r, skipped := prepare(t, language, w)
	if len(skipped) > 0 {
		testenv.Missing(t, skipped[0].What+" ("+skipped[0].Reason+")")
	}
	return r
}

// goOffline leaves npm and pip with no source of packages.
func goOffline(t *testing.T) {
	t.Setenv("npm_config_offline", "true")
	t.Setenv("npm_config_cache", t.TempDir())
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", t.TempDir())
}

func TestALaterRunWorksOfflineAndAMissingFlatcCostsOneLibrary(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language runner.Language) {
		full := prepareAll(t, language, load(t, "first.json", `{"name": "a"}`))
		bin := t.TempDir()
		if err := os.Symlink(full.Program.Command[0], filepath.Join(bin, programs[language.Name])); err != nil {
			t.Skip(err)
		}
		t.Setenv("PATH", bin)
		goOffline(t)

		r, skipped := prepare(t, language, load(t, "second.json", `{"count": 1}`))
		if len(skipped) != 1 || skipped[0].What != language.Name+" flatbuffers" || !strings.Contains(skipped[0].Remedy, "flatc") {
			t.Errorf("skipped %v, want only flatbuffers, with the way to get flatc", skipped)
		}
		if got, want := len(r.Listing.Libraries), len(full.Listing.Libraries)-1; got != want {
			t.Errorf("%d libraries are left, want %d", got, want)
		}
	})
}

func TestFailedInstallsLeaveTheStandardLibrary(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language runner.Language) {
		t.Setenv("WHICHWIRE_CACHE", t.TempDir())
		goOffline(t)
		w := load(t, "data.json", `{"name": "a"}`)
		r, skipped := prepare(t, language, w)
		if libraries := r.Listing.Libraries; len(libraries) != 1 || libraries[0].Name != language.Standard {
			t.Fatalf("got %v, want only %s", libraries, language.Standard)
		}
		if err := codec.Verify(t.Context(), r, r.Listing.Libraries[0], w.Payloads[0]); err != nil {
			t.Error(err)
		}
		if len(skipped) < 5 {
			t.Errorf("skipped %v, want a row for each other library", skipped)
		}
		for _, row := range skipped {
			if !strings.Contains(row.Reason, "didn't install") || !strings.Contains(row.Remedy, "run this again") {
				t.Errorf("got %+v, want the cause and the remedy", row)
			}
		}
	})
}

func TestAMissingRuntimeNamesTheRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, language := range []runner.Language{js.Language, python.Language} {
		_, err := language.Probe(t.Context())
		if missing, ok := errors.AsType[*runner.Unavailable](err); !ok || !strings.HasPrefix(missing.Remedy, "install") {
			t.Errorf("%s: got %v, want the way to install it", language.Name, err)
		}
	}
}
