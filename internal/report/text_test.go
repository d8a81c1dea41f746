package report_test

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/perf/benchfmt"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestTerminalRanksEachStage(t *testing.T) {
	r := full()
	r.Fetches[0].Estimated, r.Fetches[0].Estimate = true, "decoding was timed apart"
	wantInOrder(t, render(t, report.Terminal, r),
		"Size: the reply (synthetic)", "protobuf 156 kB -50% 67 kB -4%", "json 311 kB",
		"Codec time: go, the reply", "1 vtprotobuf protobuf 64 µs 212 µs 276 µs ±4% 11.0×", "3 goccy/go-json", "3 protobuf-go", "6 fxamacker/cbor",
		"Compression time", "Waiting time: 4g (9 Mbit/s, 60 ms)", "1 vtprotobuf protobuf gzip 67 kB 122 ms", "~459 ms", "~ is estimated: decoding was timed apart",
		"Under load: list over http1, 16 users", "1 vtprotobuf protobuf 184 µs", "no-codec (json) 120 µs",
		"Skipped - swift: no toolchain found; install Swift 6", "Failed - python/cbor2", "Generated source - go: ~/.cache/whichwire/go-5f2c")
}

func TestTerminalFitsAHundredColumns(t *testing.T) {
	r := resultstest.API(3)
	// Code is left as it is, to be copied.
	for i := range r.Recommendation.Changes {
		r.Recommendation.Changes[i].Steps = nil
	}
	r.Endpoints[2].Name = "GET " + strings.Repeat("/long", 30)
	r.FieldSizes[0].Field = strings.Repeat("取引.", 60)
	r.Codecs[0].Library = strings.Repeat("long-", 20)
	for line := range strings.Lines(render(t, report.Terminal, r)) {
		if lipgloss.Width(line) > 100 {
			t.Errorf("%d columns: %s", lipgloss.Width(line), line)
		}
	}
}

func TestTerminalStylesUnlessToldNotTo(t *testing.T) {
	t.Setenv("CLICOLOR_FORCE", "1")
	for noColor, want := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", noColor)
		if got := strings.Contains(render(t, report.Terminal, full()), "\x1b["); got != want {
			t.Errorf("with NO_COLOR=%q, escapes are %v", noColor, got)
		}
	}
}

var textReports = map[string]func(io.Writer, *results.Results) error{
	"terminal": report.Terminal, "markdown": report.Markdown, "csv": report.CSV, "bench": report.Bench,
	"answer": func(w io.Writer, r *results.Results) error {
		if r.Recommendation == nil {
			return nil
		}
		return report.Answer(w, r)
	},
	"warnings": func(w io.Writer, r *results.Results) error { report.Warnings(w, r.Warnings); return nil },
}

func TestTextReportsPassNoControlCharacter(t *testing.T) {
	t.Setenv("CLICOLOR_FORCE", "0")
	for name, write := range textReports {
		text := render(t, write, hostile())
		if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); at >= 0 {
			t.Errorf("%s passes %.20q", name, text[at:])
		}
	}
}

func TestTextReportsTakePartialResults(t *testing.T) {
	for name, write := range textReports {
		for kind, r := range partial() {
			if text := render(t, write, r); regexp.MustCompile(`NaN|Inf\b|%!`).MatchString(text) {
				t.Errorf("%s of %s:\n%s", name, kind, text)
			}
		}
	}
	if text := render(t, report.Terminal, partial()["sizes"]); strings.Contains(text, "Codec") {
		t.Errorf("a stage that didn't run has a heading:\n%s", text)
	}
}

func TestMarkdown(t *testing.T) {
	wantInOrder(t, render(t, report.Markdown, full()), "<summary>Size (synthetic)</summary>",
		"|---|---:|", "| protobuf | 156 kB | -50% |", "### Failed", "- Command: whichwire run statements.yaml")

	// An indented block is code, in which nothing is markup.
	text := regexp.MustCompile(`\n(\n    .*)+`).ReplaceAllString(render(t, report.Markdown, hostile()), "")
	for _, markup := range []string{"<img", "</script", "@all", "[x]", "}}|"} {
		if strings.Contains(text, markup) {
			t.Errorf("the user's %q became markup", markup)
		}
	}
}

func TestCSV(t *testing.T) {
	lines, err := csv.NewReader(strings.NewReader(render(t, report.CSV, full()))).ReadAll()
	check(t, err)
	want := "statements,codec,all,protobuf,,,go,vtprotobuf,,encode,,,,,,,,,,time,64000,ns,61440,66560,false,true,,,,,,"
	if !slices.ContainsFunc(lines, func(line []string) bool { return strings.Join(line, ",") == want }) {
		t.Errorf("no line %s", want)
	}

	lines, err = csv.NewReader(strings.NewReader(render(t, report.CSV, hostile()))).ReadAll()
	check(t, err)
	formula := regexp.MustCompile(`(^|;)\s*[=+@-]`)
	for _, line := range lines {
		if i := slices.IndexFunc(line, formula.MatchString); i >= 0 {
			t.Fatalf("a spreadsheet would run %q", line[i])
		}
	}
}

func readBench(t *testing.T, r *results.Results) (secondsByName map[string][]float64, count int) {
	secondsByName = map[string][]float64{}
	reader := benchfmt.NewReader(strings.NewReader(render(t, report.Bench, r)), "bench")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			t.Fatal(record)
		case *benchfmt.Result:
			count++
			if seconds, timed := record.Value("sec/op"); timed {
				secondsByName[record.Name.String()] = append(secondsByName[record.Name.String()], seconds)
			}
		}
	}
	return secondsByName, count
}

func TestBenchstatReadsBench(t *testing.T) {
	seconds, count := readBench(t, resultstest.API(2))
	samples := seconds["Codec/payload=all/language=go/format=json/library=encoding_json/operation=decode"]
	if len(samples) != 6 || slices.Min(samples) < 2.54e-3 || slices.Max(samples) > 2.76e-3 {
		t.Errorf("want six samples within 4%% of 2.65 ms, got %v", samples)
	}
	for name, samples := range seconds {
		if len(samples) != 6 {
			t.Errorf("%d samples share the name %s", len(samples), name)
		}
	}
	if _, hostileCount := readBench(t, hostile()); hostileCount != count {
		t.Errorf("user text changed the number of results from %d to %d", count, hostileCount)
	}
}
