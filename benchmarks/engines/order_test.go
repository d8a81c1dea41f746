// Package engines_test checks our load generator's ranking of the formats against Gatling's.
package engines_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/enginetest"
)

const (
	length = 3 * time.Second
	// tie is the ratio of two rates within which their order is noise.
	tie = 1.1
)

// scenario reads a statement of 10,001 transactions.
var scenario = []string{"bank", "--records", "account/2", "--duration", length.String()}

// BenchmarkOrderOfFormats has each engine drive the same service with 4 users and no pause.
func BenchmarkOrderOfFormats(b *testing.B) {
	command, url := enginetest.Command(b, "gatling"), enginetest.Serve(b, "bank")
	for b.Loop() {
		theirs, ours := gatlingRates(b, command, url), builtinRates(b, url)
		names := format.Names()
		slices.SortFunc(names, func(x, y string) int { return cmp.Compare(ours[y], ours[x]) })

		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
		_, _ = fmt.Fprintln(table, "requests/s\twhichwire\tGatling\tratio\t")
		swapped := 0
		for i, name := range names {
			if ours[name] == 0 || theirs[name] == 0 {
				b.Fatalf("no rate for %s: %v, %v", name, ours, theirs)
			}
			_, _ = fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.2f\t\n", name, ours[name], theirs[name], ours[name]/theirs[name])
			for _, slower := range names[i+1:] {
				if theirs[slower] <= theirs[name] {
					continue
				}
				if swapped++; ours[name] > tie*ours[slower] && theirs[slower] > tie*theirs[name] {
					b.Errorf("whichwire puts %s ahead of %s, and Gatling the reverse", name, slower)
				}
			}
		}
		_ = table.Flush()
		b.ReportMetric(float64(swapped), "swapped-pairs")
	}
}

func builtinRates(b *testing.B, url string) map[string]float64 {
	rates := map[string]float64{}
	for _, row := range clitest.Results(b, slices.Concat([]string{"load"}, scenario, []string{"--users", "4", "--target", url})...).Loads {
		if row.Failed > 0 {
			b.Fatalf("%s: %v", row.Format, row.Failures)
		}
		rates[row.Format] = row.Rate
	}
	return rates
}

// gatlingCount matches a request's line in Gatling's running summary. The last one has the total.
var gatlingCount = regexp.MustCompile(`(?m)^> get-(\w+)-4-users \S+ +\| +([\d,]+) `)

func gatlingRates(b *testing.B, command []string, url string) map[string]float64 {
	dir := b.TempDir()
	// The cases with 2 users warm up the JVM and the service.
	clitest.Run(b, slices.Concat([]string{"export", "gatling"}, scenario, []string{"--users", "2,4", "--out", dir})...).OK(b)
	printed, err := enginetest.Run(b, command, dir, url)
	if err != nil {
		b.Fatalf("%v\n%s", err, printed)
	}
	rates := map[string]float64{}
	for _, match := range gatlingCount.FindAllStringSubmatch(printed, -1) {
		count, _ := strconv.Atoi(strings.ReplaceAll(match[2], ",", ""))
		rates[match[1]] = float64(count) / length.Seconds()
	}
	return rates
}
