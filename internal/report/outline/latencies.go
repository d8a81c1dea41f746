package outline

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func (f *Figure) addPercentiles(rows []loadCase) {
	names := []string{"min", "p50", "p90", "p95", "p98", "p99", "p99.9", "max"}
	chart := Chart{Kind: Lines, Title: "latency percentiles", Unit: "ms", Log: true, X: Axis{Title: "percentile", Names: names}}
	table := Table{Title: "Percentiles"}
	for _, row := range rows {
		cells := []cell{label("case").marked(row.name, row.mark), number("mean").ms(row.MeanMS), number("deviation").ms(row.StdDevMS)}
		for i, ms := range []float64{row.MinMS, row.P50MS, row.P90MS, row.P95MS, row.P98MS, row.P99MS, row.P999MS, row.MaxMS} {
			cells = append(cells, number(names[i]).ms(ms))
			if ms > 0 {
				chart.Points = append(chart.Points, Point{Label: row.name, Format: row.colour, Mark: row.mark, X: float64(i), Value: ms})
			}
		}
		table.addCells(row.colour, cells...)
	}
	if len(chart.Points) > 0 {
		f.Charts, f.Details = append(f.Charts, chart), append(f.Details, table)
	}
}

// addDistribution draws the share of requests that took no longer than each time. Unlike a histogram,
// that stays true where cases have different buckets.
func (f *Figure) addDistribution(rows []loadCase) {
	chart := Chart{Kind: Lines, Title: "latency distribution", Unit: "% of requests done", X: Axis{Title: "latency (ms)", Log: true}}
	for _, row := range rows {
		total, done := 0, 0
		for _, bucket := range row.Distribution {
			total += bucket.Count
		}
		for _, bucket := range row.Distribution {
			if done += bucket.Count; total > 0 && bucket.UpToMS > 0 {
				share := math.Round(1e4*float64(done)/float64(total)) / 100
				chart.Points = append(chart.Points, Point{Label: row.name, Format: row.colour, Mark: row.mark, X: bucket.UpToMS, Value: share})
			}
		}
	}
	f.addLines(chart, "Share of requests done within each time", "within", units.Milliseconds, func(share float64) string {
		return units.Percent(share / 100)
	})
}

func (f *Figure) addTimelines(rows []loadCase) {
	rate := Chart{Kind: Lines, Title: "throughput over time", Unit: "requests/s", X: Axis{Title: "second"}}
	tail := Chart{Kind: Lines, Title: "p99 latency over time", Unit: "ms", Log: true, X: rate.X}
	failed := Chart{Kind: Lines, Title: "failures over time", Unit: "requests", X: rate.X}
	for _, row := range rows {
		for _, second := range row.Timeline {
			point := func(value float64) Point {
				return Point{Label: row.name, Format: row.colour, Mark: row.mark, X: float64(second.Second), Value: value}
			}
			rate.Points = append(rate.Points, point(second.Rate))
			if second.P99MS > 0 {
				tail.Points = append(tail.Points, point(second.P99MS))
			}
			if row.Failed > 0 {
				failed.Points = append(failed.Points, point(float64(second.Failed)))
			}
		}
	}
	f.addLines(rate, "Requests/s in each second", "second", units.Number, units.Number)
	f.addLines(tail, "p99 in each second", "second", units.Number, units.Milliseconds)
	f.addLines(failed, "Failures in each second", "second", units.Number, units.Number)
}

// addLines adds a chart, and a table with a column for each of its lines. One X makes no line.
func (f *Figure) addLines(chart Chart, title, heading string, writeX, writeValue func(float64) string) {
	steps := lists.GroupBy(chart.Points, func(p Point) float64 { return p.X })
	if len(steps) < 2 {
		return
	}
	slices.SortFunc(steps, func(a, b []Point) int { return cmp.Compare(a[0].X, b[0].X) })
	table := Table{Title: title}
	for _, step := range steps {
		cells := []cell{number(heading).has(writeX(step[0].X))}
		for _, point := range step {
			cells = append(cells, ofFormat(point.Label, point.Format, point.Mark).has(writeValue(point.Value)))
		}
		table.addCells("", cells...)
	}
	f.Charts, f.Details = append(f.Charts, chart), append(f.Details, table)
}
