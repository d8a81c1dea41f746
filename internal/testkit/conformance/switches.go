package conformance

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/runners/go/frames"
)

// Switches checks that a launch can change its operation, on the build that Run makes for Groups. An
// operation is known by the bytes that it allocates.
func Switches(t *testing.T, language runner.Language) {
	requireToolchain(t, language)
	w := Merged(t, Groups)
	r, rows := stage.Prepare(t.Context(), w, language, stage.Options{})
	if r == nil || !r.Listing.Switches {
		t.Fatal("no runner that switches:", rows.Skipped, rows.Failed)
	}
	json, _ := format.Named(format.JSON)
	message, err := json.Encode(w.Root, w.Data)
	if err != nil {
		t.Fatal(err)
	}
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, frames.Join([][]byte{message}), 0o600); err != nil {
		t.Fatal(err)
	}
	launch := func(operation string) *runner.Session {
		session, err := r.Program.Start(t.Context(), "time", language.Standard, operation, w.Root.Ident.Pascal, input, input+".out")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(session.Close)
		if _, err := session.Ready(time.Minute); err != nil {
			t.Fatal(err)
		}
		return session
	}
	ask := func(session *runner.Session, line any) (answer map[string]float64) {
		if err := session.Ask(line, &answer, time.Minute); err != nil {
			t.Fatal(err)
		}
		return answer
	}
	allocated := func(session *runner.Session) float64 {
		ask(session, 100)
		return ask(session, 100)["alloc_bytes"]
	}

	switching := launch(results.Encode)
	want := map[string]float64{results.Encode: allocated(switching), results.Decode: allocated(launch(results.Decode))}
	near := func(a, b float64) bool { return a > 0.9*b && a < 1.1*b }
	if near(want[results.Encode], want[results.Decode]) {
		t.Fatalf("the operations can't be told apart: %v", want)
	}
	for _, operation := range []string{results.Decode, results.Encode, results.Decode} {
		if answer := ask(switching, operation); len(answer) != 1 || answer["ns"] != 0 {
			t.Errorf("the switch to %s was answered with %v", operation, answer)
		}
		if got := allocated(switching); !near(got, want[operation]) {
			t.Errorf("after the switch to %s, a batch allocates %v bytes; want about %v", operation, got, want[operation])
		}
	}
}
