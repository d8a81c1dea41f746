package golang

import (
	"go/parser"
	"go/token"
	"regexp"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/runner"
)

var today = results.Setup{Format: "json", Transport: results.HTTP1, Coding: results.Uncompressed, ServerLibrary: "encoding/json"}

func TestEveryChangeHasStepsThatParse(t *testing.T) {
	unfilled := regexp.MustCompile(`\bthe[A-Z]|step`)
	for _, library := range builtIn {
		for _, coding := range append(Language.Server.Codings, results.Uncompressed) {
			for _, way := range [][2]string{{results.HTTP1, results.Reply}, {results.HTTP1, results.Request}, {results.GRPC, results.Reply}} {
				to := results.Setup{Format: "protobuf", Transport: way[0], Coding: coding, ServerLibrary: library.name}
				for _, step := range nextSteps(runner.Change{From: today, To: to, MediaType: "a/b", Message: "Order", Direction: way[1]}) {
					prose, code, _ := strings.Cut(step, "\n")
					_, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+code, 0)
					if err != nil || unfilled.MatchString(code) || strings.HasSuffix(prose, ":") != (code != "") {
						t.Errorf("%+v: %v\n%s", to, err, step)
					}
				}
			}
		}
	}
}

func TestStepsNameOnlyWhatChanges(t *testing.T) {
	gzipped, faster := today, today
	gzipped.Coding, faster.ServerLibrary = results.Coding{Compression: "gzip", Level: 1}, "goccy"
	for to, parts := range map[results.Setup][]string{
		gzipped: {`"compress/gzip"`, "func newWriter() any", "gzip.NewWriterLevel(nil, 1)", "len(body) < 860", "(*gzip.Writer)", `"Content-Encoding", "gzip"`},
		faster:  {"github.com/goccy/go-json", "func encode(v *Order) ([]byte, error) {", "goccy.MarshalWithOption(v, "},
	} {
		steps := nextSteps(runner.Change{From: today, To: to, Message: "Order", MinBytes: 860, Direction: results.Reply})
		for _, part := range parts {
			if len(steps) != 1 || !strings.Contains(steps[0], part) {
				t.Errorf("want one step with %s: %s", part, steps)
			}
		}
	}
}
