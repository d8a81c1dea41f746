package dotnet_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/lang/dotnet"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
)

func TestConformance(t *testing.T) { conformance.Run(t, dotnet.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, dotnet.Language) }

func TestSwitches(t *testing.T) { conformance.Switches(t, dotnet.Language) }

func TestOwnLibraryIsRankedAndABrokenOneCostsOnlyItself(t *testing.T) {
	testenv.Tool(t, "dotnet")
	testenv.Tool(t, "sh")
	folders := testenv.Path("internal", "lang", "dotnet", "testdata")
	r := clitest.Results(t, "codec", "tasks", "--records", "100", "--lang", "dotnet", "--quick", "--library", "padded-json",
		"--adapter", filepath.Join(folders, "broken"), "--adapter", filepath.Join(folders, "padded"))

	ranked := map[string]bool{}
	for _, row := range r.Codecs {
		ranked[row.Operation] = row.Library == "padded-json" && row.Version == "4.5.6" && row.Rank == 1 && row.MedianNS > 0
	}
	if !ranked[results.Encode] || !ranked[results.Decode] {
		t.Errorf("want ranked rows for padded-json 4.5.6, got %+v", r.Codecs)
	}
	if len(r.Failed) != 1 || r.Failed[0].What != "dotnet broken" || !strings.Contains(r.Failed[0].Reason, "Adapter.cs(1,") {
		t.Errorf("want one failure that names the broken adapter's line, got %+v", r.Failed)
	}
	for _, output := range []string{"bin", "obj"} {
		if _, err := os.Stat(filepath.Join(folders, "padded", "Padding", output)); err == nil {
			t.Errorf("the build left %s in the user's project", output)
		}
	}
}

func TestMissingSDKIsSkippedWithARemedy(t *testing.T) {
	cmd := clitest.Command(t, "codec", "tasks", "--lang", "dotnet", "--json")
	cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
	r := clitest.Finish(t, cmd)
	if printed := r.Stdout + r.Stderr; !strings.Contains(printed, "dotnet is not on PATH") || !strings.Contains(printed, ".NET 10 SDK") {
		t.Errorf("want the reason and the remedy, got:\n%s", printed)
	}
}

func TestWithoutNuGetOnlyProtobufIsSkipped(t *testing.T) {
	testenv.Slow(t)
	testenv.Tool(t, "dotnet")
	t.Setenv("WHICHWIRE_CACHE", t.TempDir())
	t.Setenv("RestoreSources", t.TempDir())
	w := conformance.Case{Inputs: []string{"beers"}, Records: "5"}.Load(t)
	r, rows := stage.Prepare(t.Context(), w, dotnet.Language, stage.Options{})
	if r == nil || len(r.Listing.Libraries) != 4 || len(rows.Failed) > 0 {
		t.Fatalf("want the four other libraries, got %+v and %+v", r, rows)
	}
	if len(rows.Skipped) != 1 || rows.Skipped[0].What != "dotnet Google.Protobuf" || !strings.Contains(rows.Skipped[0].Reason, "NU1101") {
		t.Errorf("want Protobuf skipped with NuGet's reason, got %+v", rows.Skipped)
	}
}
