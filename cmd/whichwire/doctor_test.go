package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/lang"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestDoctorNamesEachStackWithoutItsToolchain(t *testing.T) {
	t.Parallel()
	cmd := clitest.Command(t, "doctor")
	cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
	contains(t, oneLine(clitest.Finish(t, cmd).OK(t)),
		"--server js Express. Lacks gRPC.",
		"--server jvm Spring Boot. Lacks zstd, br, a choice of level, gRPC.",
		"--server swift libmicrohttpd. Needs libmicrohttpd, zlib and pkg-config. Lacks zstd, br, gRPC.",
		"--client browser fetch. Lacks gRPC.",
		"Lacks protojson, flatbuffers, msgpack.", "nginx missing", "caddy missing", "traefik missing",
		"measured on the JVM", "not SwiftProtobuf", "not flatc's")
}

func TestTheStacksPageSaysWhatTheLanguagesAndClientsDeclare(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(testenv.Path("docs", "stacks.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range lang.All {
		server := "none"
		if language.Server != nil {
			server = language.Server.Framework
		}
		lacks := cmp.Or(strings.Join(lang.MissingFormats(language), ", "), "nothing")
		contains(t, string(page), "| "+server+" | "+language.Client.Library+" | "+lacks+" |")
	}
	for _, client := range stack.Clients {
		ending := " | " + cmp.Or(strings.Join(client.Asks, ", "), "nothing") + " | " + map[bool]string{true: "yes", false: "no"}[client.Caches] + " |\n"
		isItsRow := func(line string) bool { return strings.Contains(line, client.Title) && strings.HasSuffix(line, ending) }
		if !slices.ContainsFunc(slices.Collect(strings.Lines(string(page))), isItsRow) && client != stack.FindClient("browser") {
			t.Errorf("docs/stacks.md has no row for %s that ends with %s", client.Title, ending)
		}
	}
}
