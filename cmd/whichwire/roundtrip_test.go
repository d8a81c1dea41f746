package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func caseFile(name string) string { return testenv.Path("testdata", "cases", name) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func encode(t *testing.T, formatName string, args ...string) string {
	t.Helper()
	return clitest.Run(t, slices.Concat([]string{"encode", "--format", formatName}, args)...).OK(t)
}

func decode(t *testing.T, formatName, encoded string, args ...string) clitest.Result {
	t.Helper()
	cmd := clitest.Command(t, slices.Concat([]string{"decode", "--format", formatName}, args)...)
	cmd.Stdin = strings.NewReader(encoded)
	return clitest.Finish(t, cmd)
}

// survives checks that every format gives back the wanted JSON, byte for byte.
func survives(t *testing.T, want string, args ...string) {
	t.Helper()
	for _, name := range format.Names() {
		if got := decode(t, name, encode(t, name, args...), args...).OK(t); strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("%s gave\n%s\nwant\n%s", name, got, want)
		}
	}
}

// schemaOf returns the .proto and the .fbs that whichwire writes.
func schemaOf(t *testing.T, args ...string) (proto, fbs string) {
	t.Helper()
	dir := t.TempDir()
	clitest.Run(t, slices.Concat([]string{"schema", "--out", dir}, args)...).OK(t)
	return readFile(t, dir+"/schema.proto"), readFile(t, dir+"/schema.fbs")
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func TestCasesComeBackUnchanged(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"nested_arrays.json", "null_elements.json", "key_collision.json", "big_ints.json", "lazy_decode.json"} {
		t.Run(name, func(t *testing.T) {
			want := readFile(t, caseFile(name))
			survives(t, want, caseFile(name))
			// The schema that we print compiles, and carries the same data when given back.
			proto, _ := schemaOf(t, caseFile(name))
			if got := encode(t, "json", clitest.File(t, "schema.proto", proto), caseFile(name)); got != strings.TrimSpace(want) {
				t.Errorf("with its printed schema:\n%s", got)
			}
		})
	}
}

func TestLateFractionMakesADouble(t *testing.T) {
	t.Parallel()
	path := caseFile("late_float.ndjson")
	proto, _ := schemaOf(t, path)
	contains(t, proto, "double litres", "repeated double flow", "double offset")
	for _, name := range format.Names() {
		contains(t, decode(t, name, encode(t, name, path), path).OK(t), `"litres":40.625,"flow":[1,0.1],"offset":0.001`, `"offset":-2}`)
	}
	contains(t, encode(t, "json", path), `"offset":-2.0}`, `"offset":1e-3}`)
}

func TestBigIntegersKeepEveryDigit(t *testing.T) {
	t.Parallel()
	args := []string{caseFile("big_ints.proto"), caseFile("big_ints.json"), "--message", "reports.bigints.Ledger"}
	survives(t, readFile(t, args[1]), args...)
	if got := len(encode(t, "protobuf", args...)); got != 51 {
		t.Errorf("Protobuf is %d bytes, want 51", got)
	}
	proto, _ := schemaOf(t, args[1])
	contains(t, proto, "uint64 highest")
}

func TestZeroPaddedCodesStayText(t *testing.T) {
	t.Parallel()
	survives(t, `[{"depot":"40213","bay":"12","crates":3},{"depot":"00731","bay":"007","crates":0},{"depot":"09000","bay":"5","crates":18}]`,
		caseFile("leading_zeros_bom.csv"))
}

func TestNestedEnumIsNotConfusedWithItsNamesake(t *testing.T) {
	t.Parallel()
	args := []string{caseFile("same_name_enums.proto"), caseFile("same_name_enums.json"), "--message", "Parcel"}
	survives(t, readFile(t, args[1]), args...)
	if got := encode(t, "protobuf", args...); got != "\x08\x02\x12\x03\x08\xbc\x05" {
		t.Errorf("Protobuf is %q", got)
	}
	_, fbs := schemaOf(t, args...)
	contains(t, fbs, "enum ParcelPaymentState : short", "state:ParcelPaymentState;", "state:ParcelState;")
}

func TestEmptyAndAbsentStayDifferent(t *testing.T) {
	t.Parallel()
	proto, rows := caseFile("empty_vs_absent.proto"), strings.Fields(readFile(t, caseFile("empty_vs_absent.ndjson")))
	survives(t, "["+strings.Join(rows, ",")+"]", proto, caseFile("empty_vs_absent.ndjson"))
	survives(t, "["+strings.Join(rows, ",")+"]", caseFile("empty_vs_absent.ndjson"))
	for i, want := range []int{6, 0, 9} {
		if got := len(encode(t, "protobuf", proto, clitest.File(t, "row.json", rows[i]))); got != want {
			t.Errorf("row %d is %d bytes, want %d", i+1, got, want)
		}
	}
}

func TestFakeDataForARecursiveMessageIsBounded(t *testing.T) {
	t.Parallel()
	args := []string{caseFile("recursive.proto"), "--message", "Folder"}
	text := encode(t, "json", args...)
	if contains(t, text, `"folders":[{"name":"`, `"target":{`); len(text) > 100_000 {
		t.Errorf("%d bytes of fake data", len(text))
	}
	if !clitest.Results(t, append([]string{"size"}, args...)...).Workload.Synthetic {
		t.Error("it isn't labelled synthetic")
	}
}

func TestLazyDecodingIsTimedOnEveryField(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	times := map[string]float64{}
	for _, row := range clitest.Results(t, "codec", caseFile("lazy_decode.json"), "--quick", "--library", "flatbuffers-view", "--compression", "none").Codecs {
		times[row.Operation] = row.LowNS
	}
	// Decode reads 600 fields and peek reads one, so this margin doesn't depend on the machine.
	if times["peek"] <= 0 || times["decode"] < 5*times["peek"] {
		t.Errorf("decode and peek aren't separate work: %v", times)
	}
}

func TestAnyJSONSurvives(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, text := range map[string]string{
		"scalar":            `"text"`,
		"null":              `null`,
		"empty array":       `[]`,
		"empty object":      `{}`,
		"varying depth":     `{"c":[[1,2],[[3,4],[]],[[[5]]]]}`,
		"tuples":            `[["a",1,true,null],["b",2.5,false,{"k":[]}]]`,
		"empty and absent":  `[{"a":[],"b":{"1":1}},{},{"a":[1],"b":{}}]`,
		"wide and fraction": `[9007199254740993,0.5,-1,18446744073709551615]`,
		"200 levels":        strings.Repeat(`{"a":[`, 110) + "1" + strings.Repeat("]}", 110),
		"200 arrays":        strings.Repeat("[", 200) + strings.Repeat("]", 200),
	} {
		t.Run(name, func(t *testing.T) { survives(t, text, clitest.File(t, "reply.json", text)) })
	}
}

func TestIdsBecomeMapsAndShapesAreShared(t *testing.T) {
	t.Parallel()
	proto, _ := schemaOf(t, clitest.File(t, "reply.json", `{
		"by_id": {"1041": {"n": 1}, "2077": {"n": 2}},
		"point": {"x1": 1, "x2": 2},
		"author": {"login": "a", "age": 3}, "editor": {"login": "b", "age": 4},
		"tree": {"label": "a", "kids": [{"label": "b", "kids": [{"label": "c", "kids": []}]}]}}`))
	contains(t, proto, "map<string, ById> by_id", "Point point", "Author editor", "repeated Tree kids")
}

func TestLossesAreNamed(t *testing.T) {
	t.Parallel()
	for code, c := range map[string]struct{ text, field string }{
		"null-or-absent": {`[{"id":1,"nick":null},{"id":2},{"id":3,"nick":"x"}]`, "nick"},
		"duplicate-key":  {`{"twice":1,"twice":2}`, "twice"},
		"number-rounded": {`{"vast":[123456789012345678901234567890,1e999]}`, "vast"},
	} {
		warnings := clitest.Results(t, "size", clitest.File(t, "reply.json", c.text)).Warnings
		if len(warnings) != 1 || warnings[0].Code != code || !strings.Contains(warnings[0].Message, c.field) {
			t.Errorf("want one %s warning about %s, got %v", code, c.field, warnings)
		}
	}
}
