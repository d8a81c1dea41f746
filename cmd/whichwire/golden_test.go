package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata/golden")

// TestGolden holds what users see to the files in testdata/golden, so that a change of wording is a
// diff to review.
func TestGolden(t *testing.T) {
	bin := filepath.Dir(clitest.Binary(t))
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "golden"), UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("TESTDATA", testenv.Path("testdata"))
			return nil
		},
	})
}
