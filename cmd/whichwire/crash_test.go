package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
)

func TestPanicInAWorkerKeepsTheRowsAndShowsOneLine(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Chdir(dir)
	if err := os.WriteFile("data.json", []byte(`{"name":"CANARY"}`), 0o644); err != nil {
		t.Fatal(err)
	}
	printed, err := os.Create("printed")
	if err != nil {
		t.Fatal(err)
	}
	stderr, formats := os.Stderr, format.All
	defer func() { os.Stderr, format.All = stderr, formats }()
	os.Stderr, format.All = printed, slices.Clone(formats)
	format.All[len(formats)-1].Encode = func(m *schema.Message, v schema.Value) ([]byte, error) { panic(v.Get(m.Fields[0]).Text()) }

	root := rootCommand()
	root.SetArgs([]string{"size", "data.json"})
	root.SetOut(printed)
	if code := execute(root); code != exitFailed {
		t.Errorf("exit %d", code)
	}
	read := func(name string) string {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	line := regexp.MustCompile(`(?m)^whichwire: this is a bug in whichwire.* trace in (.+), which.*\n\z`).FindStringSubmatch(read("printed"))
	if line == nil || strings.Contains(read("printed"), ".go:") {
		t.Fatal(read("printed"))
	}
	if trace := read(line[1]); !strings.Contains(trace, "crash_test.go:") || strings.Contains(trace, "CANARY") {
		t.Errorf("the trace lacks the place, or holds a value:\n%s", trace)
	}
	if saved := read(filepath.Join(defaultOut, "results.json")); !strings.Contains(saved, `"compression": "gzip"`) {
		t.Errorf("the rows were lost:\n%s", saved)
	}
}
