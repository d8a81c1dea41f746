package swift_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/lang/swift"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/workload"
	"whichwire/runners/go/frames"
)

// TestOwnLibraries also tests the built-in libraries on its runner, which saves a build.
func TestOwnLibraries(t *testing.T) {
	w := kinds(t)
	request := runner.Request{Workload: w}
	for _, folder := range []string{"adapter", "broken", "adapter"} {
		adapter, err := runner.LoadAdapter(filepath.Join("testdata", "own", folder))
		must(t, err)
		request.Adapters = append(request.Adapters, adapter)
	}
	program, err := swift.Language.Build(t.Context(), request)
	must(t, err)

	place := filepath.Join(request.Adapters[1].Dir, "Adapter.swift") + ":2:15: error: cannot find 'NoSuchAdapter'"
	if failed := program.Failed; len(failed) != 2 || !strings.Contains(failed[0].Reason, "another library has this name") ||
		failed[1].What != "swift broken" || !strings.Contains(failed[1].Reason, place) {
		t.Errorf("failed: %+v", failed)
	}
	listing, err := program.List(t.Context())
	must(t, err)
	var names []string
	for _, library := range listing.Libraries {
		names = append(names, library.Name)
		output := run(t, program, w, library, "encode")
		messages, err := frames.Split(output)
		must(t, err)
		expect(t, library.Format, w.Root, w.Data, messages[0])
		if peeked := string(run(t, program, w, library, "peek")); peeked != "\"a/b é?\"\n" {
			t.Errorf("%s peeked %s", library.Name, peeked)
		}
		sorted := bytes.Contains(output, []byte(`"empty":false,"extra":{"list":[1,"NaN",true,null,{}]},"id":`))
		if library.Name == "TidyJSON" && (library.Version != "1.0" || !sorted) {
			t.Errorf("TidyJSON %s shows no sign of its generate command or its package: %q", library.Version, output)
		}
	}
	if want := []string{"Codable", "JSONSerialization", "whichwire-protobuf", "TidyJSON"}; !slices.Equal(names, want) {
		t.Errorf("the libraries are %v, want %v", names, want)
	}
	t.Run("limits", func(t *testing.T) { testLimits(t, program, listing.Libraries) })
	t.Run("fetch", func(t *testing.T) { testFetch(t, program, w) })
}

// testLimits shows that data is refused exactly where Swift would change it.
func testLimits(t *testing.T, program *runner.Program, libraries []runner.Library) {
	original, err := os.ReadFile("testdata/kinds.json")
	must(t, err)
	for _, c := range []struct {
		old, new string
		refused  bool
	}{
		{`{}]}`, `{"\u00e9": 1, "e\u0301": 2}]}`, true},
		{`{}]}`, `{"e": 1, "e\u0301": 2}]}`, false},
		{"2018-10-06T14:30:00.250Z", "9018-10-06T14:30:00.250001Z", true},
		{"2018-10-06T14:30:00.250Z", "2272-10-06T14:30:00.250001Z", false},
	} {
		data := clitest.File(t, "kinds.json", strings.Replace(string(original), c.old, c.new, 1))
		w, err := workload.Load([]string{"testdata/kinds.proto", data}, workload.Options{Message: "Log"})
		must(t, err)
		for _, library := range libraries {
			messages, err := frames.Split(run(t, program, w, library, "encode"))
			must(t, err)
			lost := compare(library.Format, w.Root, w.Data, messages[0])
			reason := library.Refusal(schema.Features(w.Schema, w.Root, []schema.Value{w.Data}))
			if (reason != "") != c.refused || (lost != nil) != c.refused {
				t.Errorf("%s on %s: refused with %q, and the difference is %v", library.Name, c.new, reason, lost)
			}
		}
	}
}

// run returns the OUTPUT file of one launch on the whole payload.
func run(t *testing.T, program *runner.Program, w *workload.Workload, library runner.Library, operation string) []byte {
	t.Helper()
	input := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(input, frames.Join([][]byte{encode(t, library.Format, w.Root, w.Data)}), 0o600))
	session, err := program.Start(t.Context(), "time", library.Name, operation, w.Root.Ident.Pascal, input, input+".out")
	must(t, err)
	defer session.Close()
	_, err = session.Ready(patience)
	must(t, err)
	output, err := os.ReadFile(input + ".out")
	must(t, err)
	return output
}
