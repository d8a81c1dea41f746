package outline

import "whichwire/internal/sys/lists"

// The kinds of chart.
const (
	// Bars draws a horizontal bar for each point, with a whisker from Low to High.
	Bars = "bars"
	// Stacks draws a bar for each label, with a segment for each Part.
	Stacks = "stacks"
	// Lines joins the points of each label.
	Lines = "lines"
)

// Chart is data for the HTML report's script, which reads it as JSON.
type Chart struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// Unit is what Value measures: bytes, ns, us, ms, or a name to print as it is.
	Unit string `json:"unit"`
	// Max gives neighbouring charts one scale.
	Max float64 `json:"max,omitempty"`
	// Widest is the longest marked label of neighbouring charts, which all make room for it so that their bars compare.
	Widest string `json:"widest,omitempty"`
	// Log makes the value axis logarithmic.
	Log bool `json:"log,omitempty"`
	// X is the horizontal axis of Lines.
	X      Axis    `json:"x"`
	Points []Point `json:"points"`
}

// Axis describes the points' X.
type Axis struct {
	Title string `json:"title"`
	Log   bool   `json:"log,omitempty"`
	// Names, where set, label the positions 0, 1, 2 and so on.
	Names []string `json:"names,omitempty"`
}

// Point is one figure of a chart.
type Point struct {
	Label  string  `json:"label"`
	Format string  `json:"format"`
	Value  float64 `json:"value"`
	// Text is the figure as the tables write it. For Stacks it is the whole bar's.
	Text string  `json:"text,omitempty"`
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	Part string  `json:"part,omitempty"`
	X    float64 `json:"x"`
	Mark Mark    `json:"mark,omitempty"`
}

// onOneScale lets bars be compared from chart to chart.
func onOneScale(charts []Chart) []Chart {
	longest, widest := 0.0, ""
	for _, chart := range charts {
		for _, bar := range lists.GroupBy(chart.Points, func(p Point) string { return p.Label }) {
			length := 0.0
			for _, segment := range bar {
				length += segment.Value
			}
			longest = max(longest, length)
			if name := join(" ← ", bar[0].Label, string(bar[0].Mark)); bar[0].Mark != "" && len(name) > len(widest) {
				widest = name
			}
		}
	}
	for i := range charts {
		charts[i].Max, charts[i].Widest = longest, widest
	}
	return charts
}
