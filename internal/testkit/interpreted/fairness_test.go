package interpreted_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/js"
	"whichwire/internal/lang/python"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/codec"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

func TestDepthLimitsAreExact(t *testing.T) {
	chain := func(levels int) []string {
		return []string{
			"node.proto", `syntax = "proto3"; message Node { Node next = 1; string name = 2; }`,
			"node.json", strings.Repeat(`{"next":`, levels-1) + `{"name":"end"}` + strings.Repeat("}", levels-1),
		}
	}
	eachLanguage(t, func(t *testing.T, language runner.Language) {
		r := prepareAll(t, language, load(t, chain(2)...))
		for _, library := range r.Listing.Libraries {
			carries := func(levels int) error {
				return codec.VerifyOperations(t.Context(), r, library, load(t, chain(levels)...).Payloads[0], results.Decode)
			}
			most := 500 // the deepest input that is read at all
			for _, limit := range library.Limits {
				if strings.HasSuffix(limit.Feature, "depth") {
					if most = limit.Max; carries(most+1) == nil {
						t.Errorf("%s carries more than its limit of %d levels", library.Name, most)
					}
				}
			}
			if err := carries(most); err != nil {
				t.Errorf("%s at %d levels: %.300v", library.Name, most, err)
			}
		}
	})
}

// Each number here, and the length of each string, is a different power of two.
var order = []string{
	"order.proto", `syntax = "proto3";
		message Order {
		  string name = 1; repeated Line lines = 2; map<string, Line> extras = 3; Line main = 4;
		  oneof payment { double cash = 5; Line card = 6; }
		}
		message Line { optional int32 count = 1; repeated double prices = 2; repeated string tags = 3; }`,
	"order.json", `{"name": "a", "lines": [{"count": 16}, {"prices": [32, 64], "tags": ["bb", "cccc"]}],
		"extras": {"dddddddd": {"count": 128}}, "main": {"count": 256}, "card": {"count": 512}}`,
}

// The host checks the values that a lazy library encodes again, which says nothing of its visitor.
func TestLazyDecodersVisitEveryField(t *testing.T) {
	for _, c := range []struct {
		language        runner.Language
		library, script string
	}{
		{js.Language, "flatbuffers", "visited.mjs"},
		{python.Language, "flatbuffers", "visited.py"},
		{python.Language, "protobuf", "visited.py"},
	} {
		t.Run(c.language.Name+" "+c.library, func(t *testing.T) {
			testenv.Tool(t, programs[c.language.Name])
			w := load(t, order...)
			program := prepareAll(t, c.language, w).Program
			f, _ := format.Named(c.library)
			data, err := f.Encode(w.Root, w.Data)
			if err != nil {
				t.Fatal(err)
			}
			file := filepath.Join(t.TempDir(), "order")
			if err := os.WriteFile(file, data, 0o644); err != nil {
				t.Fatal(err)
			}
			sum, err := child.Output(t.Context(), "testdata", program.Env, program.Command[0], c.script, program.Source, c.library, file)
			if err != nil || strings.TrimSpace(sum) != "1023" {
				t.Errorf("the values read add up to %s, want 1023 (%v)", sum, err)
			}
		})
	}
}

func TestKeysNeverHideTheNamesThatGeneratedCodeUses(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language runner.Language) {
		w := load(t, "names.json", `[{"list": [1], "str": "a", "dict": {"i": [2], "len": ["b"]}, "typing": [0.5, "x"],
			"msgspec": true, "datetime": "2024-01-02T03:04:05Z", "text": "é", "b": [1], "v": "c", "t": 1, "toJSON": 2},
			{"str": "d", "constructor": 3}]`)
		r := prepareAll(t, language, w)
		for _, library := range r.Listing.Libraries {
			if err := codec.Verify(t.Context(), r, library, w.Payloads[0]); err != nil {
				t.Errorf("%s: %v", library.Name, err)
			}
		}
	})
}
