package main

import (
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
)

func TestNullInAOneofIsAValue(t *testing.T) {
	t.Parallel()
	args := []string{caseFile("null_in_oneof.proto"), caseFile("null_in_oneof.json")}
	survives(t, strings.TrimSpace(readFile(t, args[1])), args...)
	if r := clitest.Run(t, "encode", args[0], args[1], "--format", "json"); r.Stderr != "" {
		t.Error(r.Stderr)
	}
}

func TestAnyInAnotherSpellingIsWarnedOf(t *testing.T) {
	t.Parallel()
	contains(t, clitest.Run(t, "size", caseFile("any_inline.proto"), caseFile("any_inline_plain.json")).Stderr, "Event.detail")
}

func TestExtensionIsExplainedAndTheAdviceWorks(t *testing.T) {
	t.Parallel()
	data := caseFile("proto2_extension.json")
	r := clitest.Run(t, "size", caseFile("proto2_extension.proto"), data)
	r.BadInput(t, "is an extension of Crate")
	_, field, _ := strings.Cut(r.Stderr, "in Crate:")
	mended := clitest.File(t, "crate.proto", `syntax = "proto2"; message Crate { optional int32 id = 1;`+"\n"+field+"}")
	if got := encode(t, "protobuf", mended, data); got != "\x08\x03\xa2\x06\x02\x42\x34" {
		t.Errorf("got % x", got)
	}
	survives(t, strings.TrimSpace(readFile(t, data)), mended, data)
}

func TestAValueComesBackAsWrittenOrIsNamed(t *testing.T) {
	t.Parallel()
	const header = `syntax = "proto3";
		import "google/protobuf/any.proto"; import "google/protobuf/duration.proto"; import "google/protobuf/struct.proto";
		import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
		enum State { option allow_alias = true; NONE = 0; ON = 1; ENABLED = 1; }`
	for declaration, samples := range map[string][]string{
		"State":                      {`"ON"`, `1`, `"ENABLED"`, `"1"`, `1.0`, `7`},
		"repeated State":             {`["ON",1]`, `["ON",7]`},
		"int64":                      {`"5"`, `5.0`, `1e3`, `"05"`},
		"repeated int64":             {`["5",5]`},
		"double":                     {`2.0`, `"1.5"`, `"NaN"`},
		"bytes":                      {`"+/8="`, `"-_8="`, `"+/8"`},
		"map<int32, bool>":           {`{"1":true}`, `{"01":true}`},
		"google.protobuf.Int64Value": {`"5"`, `5e0`},
		"google.protobuf.Value":      {`null`, `{"a":[2.0,null]}`},
		"google.protobuf.Duration":   {`"1.500s"`, `"1.5s"`},
		"google.protobuf.Timestamp":  {`"2024-05-01T12:30:00.120Z"`, `"2024-05-01T12:30:00.000Z"`, `"2024-05-01T12:30:00.5Z"`, `"2024-05-01T12:30:00+00:00"`},
		"google.protobuf.Any": {
			`{"@type":"x/google.protobuf.Int64Value","value":"5"}`, `{"@type":"x/google.protobuf.Int64Value","value":5}`,
		},
	} {
		proto := clitest.File(t, "m.proto", header+"message M { "+declaration+" v = 1; }")
		for _, sample := range samples {
			written := `{"v":` + sample + `}`
			r := clitest.Run(t, "encode", proto, clitest.File(t, "m.json", written), "--format", "json")
			if same, named := r.OK(t) == written, strings.Contains(r.Stderr, "M.v "); same == named {
				t.Errorf("%s: %s came back as %s, with the warnings %q", declaration, written, r.Stdout, r.Stderr)
			}
		}
	}
}

func TestAFieldUnderBothItsNamesIsNamed(t *testing.T) {
	t.Parallel()
	proto := clitest.File(t, "m.proto", `syntax = "proto3"; message M { int32 shelf_code = 1; }`)
	data := clitest.File(t, "m.json", `[{"shelf_code":1},{"shelfCode":2}]`)
	contains(t, clitest.Run(t, "encode", proto, data, "--format", "json").Stderr, "M.shelf_code is written under two names")
}
