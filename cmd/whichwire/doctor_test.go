package main

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"whichwire/internal/lang"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestDoctorNamesEachStackWithoutItsToolchain(t *testing.T) {
	t.Parallel()
	cmd := clitest.Command(t, "doctor")
	cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
	contains(t, oneLine(clitest.Finish(t, cmd).OK(t)),
		"--server js Express. Lacks zstd, gRPC.",
		"--server jvm Spring Boot. Lacks zstd, br, a choice of level, gRPC.",
		"--server swift libmicrohttpd. Needs libmicrohttpd and pkg-config. Lacks gzip, zstd, br, compressed uploads, gRPC.",
		"--client browser fetch. Lacks gRPC.",
		"Lacks protojson, protobuf, flatbuffers, msgpack.",
		"measured on the JVM", "not SwiftProtobuf", "not flatc's")
}

func TestTheStacksPageSaysWhatTheLanguagesDeclare(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(testenv.Path("docs", "stacks.md"))
	if err != nil {
		t.Fatal(err)
	}
	row := func(flag, middle string, lacks []string) string {
		return "| `" + flag + "` | " + middle + " | " + cmp.Or(strings.Join(lacks, ", "), "nothing") + " |"
	}
	for _, language := range lang.All {
		wanted := append([]string{row("--lang "+language.Name, language.Needs, lang.MissingFormats(language))}, language.Notes...)
		for _, stack := range lang.Stacks(language) {
			runsOn := stack.RunsOn
			if stack.Needs != "" {
				runsOn += "; needs " + stack.Needs
			}
			wanted = append(wanted, row(stack.Flag, runsOn, stack.Lacks))
		}
		for _, text := range wanted {
			if !strings.Contains(oneLine(string(page)), text) {
				t.Errorf("docs/stacks.md lacks: %s", text)
			}
		}
	}
}
