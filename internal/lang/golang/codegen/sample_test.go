package codegen_test

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

var fuzzFor = flag.Duration("fuzz-verifier", 0, "also fuzz the generated verifier for this long")

// The tests in testdata/sample link generated code, which an overlay puts beside them.
func TestTheGeneratedFlatBuffersCode(t *testing.T) {
	testenv.Slow(t)
	const folder = "internal/lang/golang/codegen/testdata/sample"
	sample, dir := testenv.Path(folder), t.TempDir()
	w, err := workload.Load([]string{filepath.Join(sample, "sample.proto"), filepath.Join(sample, "sample.json")}, workload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := codegen.NewModel(w).Generate()
	if err != nil {
		t.Fatal(err)
	}
	replace := map[string]string{}
	for name := range files {
		replace[filepath.Join(sample, name)] = filepath.Join(dir, name)
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace})
	for _, files := range []runner.Files{codegen.Relocate(files, "whichwire/"+folder), {"overlay.json": overlay}} {
		if err := files.Write(dir); err != nil {
			t.Fatal(err)
		}
	}

	argv := []string{"go", "test", "-v", "-count=1", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json")}
	if *fuzzFor > 0 {
		argv = append(argv, "-fuzz=FuzzVerifier", "-fuzztime="+fuzzFor.String())
	}
	printed, err := child.Output(t.Context(), sample, nil, argv...)
	if err != nil || !strings.Contains(printed, "--- PASS") {
		t.Fatalf("%v\n%s", err, printed)
	}
	if strings.Contains(printed, "--- SKIP") {
		t.Skip(printed)
	}
}
