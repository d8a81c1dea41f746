package jvm_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"whichwire/internal/lang/jvm"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
)

func TestASecondBuildNeedsNoMaven(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the stand-in tool is a shell script")
	}
	testenv.Slow(t)
	testenv.Tool(t, "java")
	testenv.Tool(t, "mvn")
	w, tools := conformance.Merged(t, conformance.Groups), t.TempDir()
	_, first := stage.Prepare(t.Context(), w, jvm.Language, stage.Options{})
	if err := os.WriteFile(filepath.Join(tools, "mvn"), []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	if _, second := stage.Prepare(t.Context(), w, jvm.Language, stage.Options{}); len(second.Skipped) != len(first.Skipped) || len(second.Failed) > 0 {
		t.Errorf("skipped %v; failed %v", second.Skipped, second.Failed)
	}
}

// The cache holds only Gson and the FlatBuffers runtime, Maven has no network, and flatc is too old.
func TestWhatCannotBeInstalledCostsOnlyItsOwnRows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the stand-in tools are shell scripts")
	}
	java := testenv.Tool(t, "java")
	testenv.Tool(t, "mvn")
	if _, err := jvm.Language.Build(t.Context(), runner.Request{Workload: conformance.Merged(t, conformance.Groups)}); err != nil {
		t.Fatal(err)
	}
	usual, err := runner.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	cache, tools := t.TempDir(), t.TempDir()
	for _, pattern := range []string{"gson-*[^k]", "flatbuffers-java-*[^k]"} { // not the .lock files
		installed, _ := filepath.Glob(filepath.Join(usual, "jvm", "packages", pattern))
		for _, dir := range installed {
			if err := os.CopyFS(filepath.Join(cache, "jvm", "packages", filepath.Base(dir)), os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, script := range map[string]string{
		"java":  `exec "` + java + `" "$@"`,
		"mvn":   "echo '[ERROR] Network is unreachable'; exit 1",
		"flatc": "echo flatc version 2.0.8",
	} {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("WHICHWIRE_CACHE", cache)
	t.Setenv("PATH", tools)

	w := conformance.Case{Inputs: []string{"beers"}, Records: "5"}.Load(t)
	r, rows := stage.Prepare(t.Context(), w, jvm.Language, stage.Options{})
	if r == nil || len(r.Listing.Libraries) != 1 || r.Listing.Libraries[0].Name != "gson" || len(rows.Failed) > 0 {
		t.Fatalf("want gson alone, got %+v and %+v", r, rows)
	}
	if err := codec.VerifyOperations(t.Context(), r, r.Listing.Libraries[0], w.Payloads[0], "decode"); err != nil {
		t.Error(err)
	}
	skipped := map[string]string{}
	for _, skip := range rows.Skipped {
		skipped[skip.What] = skip.Reason + "; " + skip.Remedy
	}
	for what, want := range map[string]string{
		"jvm jackson-cbor":      "Network is unreachable; check the network",
		"jvm protobuf-javalite": "Network is unreachable; check the network",
		"jvm flatbuffers-java":  "flatc is version 2.0.8",
	} {
		if !strings.Contains(skipped[what], want) {
			t.Errorf("%s is skipped with %q, want %q", what, skipped[what], want)
		}
	}
}
