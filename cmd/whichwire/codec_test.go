package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func TestCodecRowsAreComplete(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := clitest.Results(t, "codec", "documents", "--records", "single", "--library", "encoding/json,vtprotobuf", "--format", "json,protobuf")
	if len(r.Codecs) != 2*5 || len(r.Compressors) != 2*4 {
		t.Fatalf("%d codec rows and %d compressor rows; failed: %v", len(r.Codecs), len(r.Compressors), r.Failed)
	}
	for _, row := range r.Codecs {
		if len(row.SamplesNS) != 6 || row.Rough || row.LowNS <= 0 || row.LowNS > row.MedianNS || row.MedianNS > row.HighNS ||
			row.Rank < 1 || row.Allocs == nil || row.FirstCallNS <= 0 && row.Operation != results.Roundtrip {
			t.Errorf("incomplete row: %+v", row)
		}
	}
	source := r.Runtimes[0].Source
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(source, "~") {
		source = home + source[1:]
	}
	if generated, _ := filepath.Glob(filepath.Join(source, "*", "*.go")); len(generated) == 0 {
		t.Errorf("no generated source in %s", source)
	}
}

func TestWholeRunnerIsVerifiedLikeOurs(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	r := clitest.Results(t, "codec", clitest.File(t, "reply.json", `{"price":12.3456}`), "--quick", "--compression", "none",
		"--lang", "example", "--adapter", testenv.Path("cmd", "whichwire", "testdata", "python-runner"))
	if len(r.Codecs) != 3 || slices.ContainsFunc(r.Codecs, func(row results.Codec) bool { return row.Library != "honest" || row.Rank != 1 }) {
		t.Errorf("want three ranked rows of the honest library, got %+v", r.Codecs)
	}
	if len(r.Failed) != 1 || !strings.Contains(r.Failed[0].What, "rounding") || !strings.Contains(r.Failed[0].Reason, "price") || strings.Contains(r.Failed[0].Reason, "12.3") {
		t.Errorf("want the rounding library to fail on price, with no value quoted; got %v", r.Failed)
	}
}

// withGoAlone hides every other toolchain from a command.
func withGoAlone(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	if err := os.Symlink(testenv.Tool(t, "go"), filepath.Join(dir, "go")); err != nil {
		t.Skip("skipped: this system makes no symbolic links")
	}
	// Without the C compiler Go would build its standard library again, with cgo off.
	if compiler, err := exec.LookPath("gcc"); err == nil {
		for _, name := range []string{"gcc", "as", "ld"} {
			_ = os.Symlink(filepath.Join(filepath.Dir(compiler), name), filepath.Join(dir, name))
		}
	}
	cmd.Env = append(cmd.Env, "PATH="+dir)
	return cmd
}

func TestMissingToolchainsAreSkippedWithARemedy(t *testing.T) {
	t.Parallel()
	result := clitest.Finish(t, withGoAlone(t, clitest.Command(t, "codec", "documents", "--records", "single", "--quick", "--lang", "all", "--library", "encoding/json")))
	result.OK(t)
	r, err := results.Read(filepath.Join(result.Dir, "whichwire-out", "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	var skipped []string
	for _, row := range r.Skipped {
		if row.Remedy != "" {
			skipped = append(skipped, row.What)
		}
	}
	if got := strings.Join(skipped, " "); got != "swift dotnet js jvm python browser" || len(r.Codecs) == 0 {
		t.Errorf("skipped %q, with %d Go rows", got, len(r.Codecs))
	}

	if alone := clitest.Finish(t, withGoAlone(t, clitest.Command(t, "codec", "documents", "--lang", "swift"))); alone.Code != 1 {
		t.Errorf("with nothing measured, exit %d", alone.Code)
	}
	doctor := strings.Join(strings.Fields(clitest.Finish(t, withGoAlone(t, clitest.Command(t, "doctor"))).OK(t)), " ")
	contains(t, doctor, "go found", "swift missing", "swift.org", "dotnet missing", "flatc missing")
}
