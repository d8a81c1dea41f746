package golang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func writeFolder(t *testing.T, dir string, files runner.Files) string {
	t.Helper()
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// localAdapter copies testdata/adapter, since the repository can't hold its library's go.mod.
func localAdapter(t *testing.T) string {
	files := runner.Files{"library/go.mod": []byte("module example.test/library\n\ngo 1.26\n")}
	if err := files.AddFS("", os.DirFS("testdata/adapter")); err != nil {
		t.Fatal(err)
	}
	return writeFolder(t, filepath.Join(t.TempDir(), "my adapter"), files)
}

// faultyAdapter is encoding/json with one statement after each decode, and one as the program starts.
func faultyAdapter(t *testing.T, name, afterDecode, atStart string) string {
	return writeFolder(t, t.TempDir(), runner.Files{
		runner.AdapterManifest: []byte("language: go\nname: " + name),
		"adapter.go": fmt.Appendf(nil, `package adapter

import (
	"encoding/json"
	"time"

	"whichwire/generated/plain"
	"whichwire/runners/go/codec"
)

var pause = time.Sleep

func init() { %s }

var Library = codec.Library{Format: "json", Open: func(m *codec.Message) codec.Codec {
	return codec.Codec{
		Model:  m.JSON,
		Encode: func(_ []byte, value any) ([]byte, error) { return json.Marshal(value) },
		Decode: func(data []byte) (any, error) {
			task := new(plain.TaskMessage)
			err := json.Unmarshal(data, task)
			%s
			return task, err
		},
	}
}}
`, atStart, afterDecode),
	})
}

func TestAnAdapterThatCannotStartLeavesTheServiceItsOtherLibraries(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	adapter := faultyAdapter(t, "stillborn", "", `panic("no licence")`)
	served := clitest.Run(t, "serve", "tasks", "--library", "stillborn", "--adapter", adapter, "--listen", "127.0.0.1:0")
	if served.Code != 1 || !strings.Contains(served.Stderr, "no licence") {
		t.Errorf("serve exits %d: %s", served.Code, served.Stderr)
	}
	clitest.Run(t, "load", "tasks", "--library", "mistyped", "--adapter", adapter).BadInput(t, "mistyped", "no such library")
	r := clitest.Results(t, "load", "tasks", "--quick", "--duration", "100ms", "--no-floor", "--library", "encoding/json,stillborn", "--adapter", adapter)
	if len(r.Loads) != 1 || r.Loads[0].Library != "encoding/json" || len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "no licence") {
		t.Errorf("got the rows %+v, and the failures %q", r.Loads, r.Failed)
	}
}

func TestOwnLibrariesAreRankedAndFaultyOnesCostOnlyTheirRows(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	sound := []string{"encoding/json", "jsoniter", "local"}
	faults := []struct{ name, afterDecode, atStart, reason string }{
		{"lossy", `task.Tags = task.Tags[1:]`, "", "tags has another length"},
		{"crashes", `task = nil; task.Name = ""`, "", "nil pointer"},
		{"hangs", `pause(time.Hour)`, "", "timed out"},
		{"unbuildable", `noSuchFunction()`, "", "undefined: noSuchFunction"},
		{"stillborn", "", `panic("no licence")`, "no licence"},
	}
	args := []string{"codec", "tasks", "--records", "single", "--quick",
		"--adapter", localAdapter(t), "--adapter", testenv.Path("internal/lang/golang/testdata/jsoniter")}
	libraries := slices.Clone(sound)
	for _, fault := range faults {
		args = append(args, "--adapter", faultyAdapter(t, fault.name, fault.afterDecode, fault.atStart))
		libraries = append(libraries, fault.name)
	}
	r := clitest.Results(t, append(args, "--library", strings.Join(libraries, ","))...)

	for _, fault := range faults {
		if !slices.ContainsFunc(r.Failed, func(f results.Failed) bool {
			return strings.HasPrefix(f.What, "go "+fault.name) && strings.Contains(f.Reason, fault.reason)
		}) {
			t.Errorf("%s didn't fail with %q", fault.name, fault.reason)
		}
	}
	if t.Failed() || len(r.Failed) != len(faults) {
		t.Errorf("the failed rows are %q", r.Failed)
	}
	versions := map[string]string{}
	for _, row := range r.Codecs {
		if !slices.Contains(sound, row.Library) || row.Rank < 1 || row.MedianNS <= 0 {
			t.Errorf("got the row %+v", row)
		}
		versions[row.Library] = row.Version
	}
	if len(r.Codecs) != 5*len(sound) || versions["jsoniter"] != "1.1.12" || versions["local"] != "local" {
		t.Errorf("got %d rows, of %v", len(r.Codecs), versions)
	}
}
