// Package beside compares the codec stage's figures with those of an outside timer.
package beside

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"whichwire/internal/child"
	"whichwire/internal/format"
	"whichwire/internal/measure"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stats"
	"whichwire/internal/workload"
)

const tolerance = 0.10

// Comparison times encode and decode of the bank example's first account, both ways, in turns.
type Comparison struct {
	Language runner.Language
	Library  string
	Effort   measure.Effort
	// Rounds is the number of turns. In each, the outside timer is launched Launches times.
	Rounds, Launches int
	// Outside returns the command that prints the nanoseconds of one operation on the payload in a file.
	Outside func(program *runner.Program, operation, payloadFile string) (env, argv []string)
}

// Run reports both medians and their ratio, and fails where they are more than 10% apart.
func (c Comparison) Run(b *testing.B) {
	w, err := workload.Load([]string{"bank"}, workload.Options{Records: []string{"account/1"}})
	if err != nil {
		b.Fatal(err)
	}
	w.Peeks = nil
	options := measure.Options{Payloads: w.Payloads, Libraries: measure.Filter{c.Library}, Effort: c.Effort}
	r, notes := measure.Prepare(b.Context(), w, c.Language, options)
	if r == nil {
		b.Fatal(notes.Skipped, notes.Failed)
	}
	libraries, _ := r.Usable(w.Payloads[0], options)
	if len(libraries) != 1 {
		b.Fatal(notes.Skipped, notes.Failed)
	}
	payloadFile := writePayload(b, libraries[0].Format, w.Payloads[0])

	operations := []string{results.Encode, results.Decode}
	ours, theirs := map[string][]float64{}, map[string][]float64{}
	for range c.Rounds {
		rows, err := measure.Codec(b.Context(), w, []string{c.Language.Name}, options)
		if err != nil || len(rows.Codecs) == 0 {
			b.Fatal(err, rows.Failed)
		}
		for _, row := range rows.Codecs {
			ours[row.Operation] = append(ours[row.Operation], row.SamplesNS...)
		}
		for range c.Launches {
			for _, operation := range operations {
				theirs[operation] = append(theirs[operation], c.timeOutside(b, r.Program, operation, payloadFile))
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, operation := range operations {
		our, their := stats.Summarize(ours[operation]).Median, stats.Summarize(theirs[operation]).Median
		b.ReportMetric(our/1e3, operation+"-whichwire-µs")
		b.ReportMetric(their/1e3, operation+"-outside-µs")
		b.ReportMetric(our/their, operation+"-ratio")
		if math.Abs(our/their-1) > tolerance {
			b.Errorf("%s: whichwire gives %.1f µs, and the outside timer %.1f µs", operation, our/1e3, their/1e3)
		}
	}
}

func writePayload(b *testing.B, formatName string, payload workload.Payload) string {
	f, _ := format.Named(formatName)
	data, err := f.Encode(payload.Message, payload.Values[0])
	if err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "payload")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}

func (c Comparison) timeOutside(b *testing.B, program *runner.Program, operation, payloadFile string) float64 {
	env, argv := c.Outside(program, operation, payloadFile)
	printed, err := child.Output(b.Context(), "", env, argv...)
	if err != nil {
		b.Fatal(err)
	}
	ns, err := strconv.ParseFloat(strings.TrimSpace(printed), 64)
	if err != nil {
		b.Fatal(err)
	}
	return ns
}
