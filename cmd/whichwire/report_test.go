package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func TestReportRendersASavedFile(t *testing.T) {
	t.Parallel()
	saved := testenv.Path("testdata", "version1", "results.json")
	run := clitest.Run(t, "report", saved)
	if !strings.Contains(run.OK(t), "Compress first.") {
		t.Errorf("no answer in:\n%s", run.Stdout)
	}
	page, err := os.ReadFile(filepath.Join(run.Dir, "whichwire-out", "report.html"))
	if err != nil {
		t.Fatal(err)
	}
	for kind, start := range map[string]string{"html": string(page), "markdown": "## whichwire", "csv": "workload,stage,", "bench": "goos: ", "json": "{"} {
		run := clitest.Run(t, "report", saved, "--format", kind)
		if !strings.HasPrefix(run.OK(t), start) {
			t.Errorf("%s starts %.60q", kind, run.Stdout)
		}
		if left, _ := os.ReadDir(run.Dir); len(left) > 0 {
			t.Errorf("%s left %v", kind, left)
		}
	}

	clitest.Run(t, "report", saved, "--format", "pdf").BadInput(t, "pdf", "markdown")
	clitest.Run(t, "report", clitest.File(t, "next.json", `{"version": 99}`)).BadInput(t, "next.json", "version 99", "upgrade")
}

func TestCompareGuardsPayloadSize(t *testing.T) {
	t.Parallel()
	sizes := func(reply string) string {
		return clitest.File(t, "results.json", clitest.Run(t, "size", clitest.File(t, "reply.json", reply), "--json", "--compression", "none").OK(t))
	}
	before, after := sizes(`{"name": "Ada"}`), sizes(`{"name": "Ada", "role": "admin"}`)

	if out := clitest.Run(t, "compare", before, before, "--threshold", "0").OK(t); !strings.Contains(out, "No significant change") {
		t.Errorf("equal runs gave:\n%s", out)
	}
	out := strings.Join(strings.Fields(clitest.Run(t, "compare", before, after).OK(t)), " ")
	if want := "all json none size 14 B 29 B +107%"; !strings.Contains(out, want) {
		t.Errorf("no %q in: %s", want, out)
	}
	for arguments, want := range map[string]int{
		"--threshold 10%": 1, "--threshold 10 --json": 1, "--threshold 500": 0, "--threshold 500 --stage codec": 1,
		"--threshold much": 2, "--stage sizes": 2,
	} {
		if run := clitest.Run(t, append([]string{"compare", before, after}, strings.Fields(arguments)...)...); run.Code != want {
			t.Errorf("%s: exit %d, want %d\n%s", arguments, run.Code, want, run.Stderr)
		}
	}
	clitest.Run(t, "compare", after, before, "--threshold", "0").OK(t)
}
