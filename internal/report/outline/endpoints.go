package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// chartedEndpoints is how many of the leading endpoints get a bar.
const chartedEndpoints = 10

func endpoints(r *results.Results) Section {
	section := Section{ID: "endpoints", Title: "Endpoints"}
	if len(r.Endpoints) == 0 {
		return section
	}
	var figure Figure
	if slices.ContainsFunc(r.Endpoints, func(e results.Endpoint) bool { return e.Share != nil }) {
		section.Intro = "Ranked by each one's part of what the whole API would save, which counts how often it is called."
		figure = savings(r)
	} else {
		section.Intro = "Ranked by each one's part of the bytes that the API sends today, which counts how often it is called."
		figure = traffic(r)
	}
	figure.setLongTable(figure.Table.Trimmed(), "row", func(row int) bool { return row < shownRows })
	if synthetic := filter(r.Endpoints, func(e results.Endpoint) bool { return e.Synthetic }); len(synthetic) > 0 {
		figure.Notes = append(figure.Notes, "* has synthetic data.")
	}
	var leftOut []string
	for _, left := range r.LeftOut {
		leftOut = append(leftOut, fmt.Sprintf("%s (%s)", left.Reason, units.Count(left.Count)))
	}
	if len(leftOut) > 0 {
		figure.Notes = append(figure.Notes, "Left out: "+join("; ", leftOut...)+".")
	}
	figure.Charts = filter(figure.Charts, func(chart Chart) bool { return len(chart.Points) > 0 })
	section.Figures = []Figure{figure}
	return section
}

func endpointLabel(e results.Endpoint) string { return endpointName(e) + when(e.Synthetic, " *") }

func savings(r *results.Results) Figure {
	figure := Figure{Title: "ranked by what they would save"}
	stays := r.Recommendation != nil && r.Recommendation.Advice == results.Stay
	if stays {
		figure.Title = "ranked by what the best alternative would save, though that is too little to advise"
	}
	figure.Table.Columns = []Column{
		number("#"), label("endpoint"), number("saving"), text("change"), number("wait today"), number("advised"),
		optional("calls"), optional("size today"), optional("advised"),
	}
	chart := Chart{Kind: Bars, Title: "part of the whole saving", Unit: "percent", Above: true}
	estimated := false
	for i, e := range r.Endpoints {
		var today, advised results.Outcome
		if e.Today != nil && e.Advised != nil {
			today, advised = *e.Today, *e.Advised
		}
		estimated = estimated || today.Estimated || advised.Estimated
		share := ifKnown(e.Share, units.Percent)
		share = when(share != "" && (today.Estimated || advised.Estimated), "~") + share
		figure.Table.Add("", strconv.Itoa(i+1), endpointLabel(e), share, endpointChange(e), wait(today), wait(advised),
			units.Count(e.Calls), positive(float64(today.Bytes), units.Bytes), positive(float64(advised.Bytes), units.Bytes))
		if i < chartedEndpoints && e.Share != nil && *e.Share > 0 {
			chart.Points = append(chart.Points, Point{Label: endpointLabel(e), Format: e.Format, Value: 100 * *e.Share, Text: share})
		}
	}
	if stays {
		const change, advisedWait, advisedSize = 3, 5, 8
		figure.Table = figure.Table.Without(advisedSize).Without(advisedWait).Without(change)
	}
	if estimated {
		figure.Notes = []string{estimateNote}
	}
	figure.Charts = []Chart{chart}
	return figure
}

// The short list is the fewest endpoints that reach this share of the saving. It names only the first few.
const (
	shortListShare = 0.9
	shortListNames = 3
)

func shortList(r *results.Results) string {
	var names []string
	share := 0.0
	for _, e := range r.Endpoints {
		if share < shortListShare && e.Advice != results.Stay && e.Share != nil && *e.Share > 0 {
			share += *e.Share
			names = append(names, endpointName(e))
		}
	}
	if len(names) == 0 || len(r.Endpoints) < 2 {
		return ""
	}
	if len(names) > shortListNames {
		names = append(names[:shortListNames], units.Count(len(names)-shortListNames)+" more")
	}
	return "Most worth changing: " + inWords(names) + "."
}

// endpointCount counts an endpoint once, though its reply and its request are each a row.
func endpointCount(r *results.Results) int {
	return len(distinct(r.Endpoints, func(e results.Endpoint) string { return e.Name }))
}

const estimateNote = "~ is an estimate: summed or modelled, not measured whole."

func wait(o results.Outcome) string {
	return when(o.WaitMS > 0, when(o.Estimated, "~")+units.Milliseconds(o.WaitMS))
}

// endpointChange says in a word or two what to do to one endpoint.
func endpointChange(e results.Endpoint) string {
	switch {
	case e.Advice == results.Stay:
		return "leave"
	case e.Today == nil || e.Advised == nil:
		return e.Advice
	}
	today, advised := e.Today.Setup, e.Advised.Setup
	library := when(advised.Format == today.Format && advised.ServerLibrary != today.ServerLibrary, advised.ServerLibrary)
	coding := when(advised.Coding != today.Coding, codingTitle(advised.Coding, nil))
	return cmp.Or(join(" ", join(" + ", when(advised.Format != today.Format, advised.Format), library, coding), overTransport(advised.Transport)), e.Advice)
}

// endpointBytes is one endpoint's sizes by format and compression, each at the first level measured.
type endpointBytes map[[2]string]float64

// today is its size as JSON, compressed as it was recorded where that compression was measured.
func (b endpointBytes) today(e results.Endpoint) float64 {
	return cmp.Or(b[[2]string{"json", e.Compression}], b[[2]string{"json", uncompressed}])
}

func traffic(r *results.Results) Figure {
	sizes := map[string]endpointBytes{}
	for _, rows := range groups(r.Sizes, sizePayload) {
		bytes := endpointBytes{}
		for _, row := range slices.Backward(rows) {
			bytes[[2]string{row.Format, row.Compression}] = float64(row.Bytes)
		}
		sizes[rows[0].Payload] = bytes
	}
	sent := func(e results.Endpoint) float64 { return e.Weight * sizes[e.Payload].today(e) }
	ranked, total := slices.Clone(r.Endpoints), 0.0
	slices.SortStableFunc(ranked, func(a, b results.Endpoint) int { return cmp.Compare(sent(b), sent(a)) })
	for _, e := range ranked {
		total += sent(e)
	}

	figure := Figure{Title: when(total > 0, "ranked by the bytes that they send")}
	figure.Table.Columns = []Column{number("#"), label("endpoint"), number("calls"), number("of bytes"), text("sent as")}
	compressed, _ := find(r.Sizes, func(row results.Size) bool { return row.Compression != uncompressed })
	var bodies [][2]string
	for _, format := range []string{"json", "protobuf"} {
		for _, compression := range []string{uncompressed, compressed.Compression} {
			bodies = append(bodies, [2]string{format, compression})
			figure.Table.Columns = append(figure.Table.Columns, Column{Name: withCompression(format, compression), Numeric: true, Format: format,
				Optional: format != "json" && compression == uncompressed})
		}
	}
	chart := Chart{Kind: Bars, Title: "part of the bytes sent", Unit: "percent", Above: true}
	for i, e := range ranked {
		share := when(sent(e) > 0, units.Percent(sent(e)/total))
		cells := []string{strconv.Itoa(i + 1), endpointLabel(e), units.Count(e.Calls), share, e.Compression}
		for _, body := range bodies {
			cells = append(cells, positive(sizes[e.Payload][body], units.Bytes))
		}
		figure.Table.Add("", cells...)
		if i < chartedEndpoints && sent(e) > 0 {
			chart.Points = append(chart.Points, Point{Label: endpointLabel(e), Format: "json", Value: 100 * sent(e) / total, Text: share})
		}
	}
	figure.Charts = []Chart{chart}
	return figure
}
