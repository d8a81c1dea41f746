package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/resultstest"
	"whichwire/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata/golden")

// TestGolden holds what users see to the files in testdata/golden, so that a change of wording is a
// diff to review.
func TestGolden(t *testing.T) {
	bin := filepath.Dir(clitest.Binary(t))
	madeUp := saveMadeUpResults(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "golden"), UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("TESTDATA", testenv.Path("testdata"))
			env.Setenv("MADE_UP", madeUp)
			return nil
		},
	})
}

// saveMadeUpResults returns a folder of results files whose figures never move.
func saveMadeUpResults(t *testing.T) string {
	folder := t.TempDir()
	sized := resultstest.API(20)
	sized.Question, sized.Recommendation, sized.Verdict, sized.Rows = nil, nil, nil, results.Rows{Sizes: sized.Sizes}
	for i := range sized.Endpoints {
		sized.Endpoints[i].Share = nil
	}
	for name, r := range map[string]*results.Results{
		"reply.json": resultstest.Advised(), "api.json": resultstest.API(20), "api-sizes.json": sized, "api-worse.json": resultstest.WorseAPI(20),
	} {
		if err := saveAs(folder, name, r, results.Write); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
