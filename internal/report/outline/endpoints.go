package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

func endpoints(r *results.Results) Section {
	section := Section{ID: "endpoints", Title: "Endpoints"}
	if len(r.Endpoints) == 0 {
		return section
	}
	var figure Figure
	ranked := filter(r.Endpoints, func(e results.Endpoint) bool { return e.Unjudged == "" })
	if r.Recommendation != nil {
		section.Intro = "The answer's figures are means over these, by how often each is called."
		figure = savings(r.Recommendation, ranked)
	} else {
		section.Intro = "Ranked by each one's part of the bytes that the API sends today, which counts how often it is called."
		figure = traffic(r, ranked)
	}
	if slices.ContainsFunc(ranked, func(e results.Endpoint) bool { return e.Synthetic }) {
		figure.Notes = append(figure.Notes, "* has synthetic data.")
	}
	figure.Notes = append(figure.Notes, notCounted(r)...)
	section.Figures = []Figure{figure}
	if slices.ContainsFunc(ranked, func(e results.Endpoint) bool { return e.WireBytes > 0 || e.Compression != uncompressed }) {
		section.Figures = append(section.Figures, recorded(ranked))
	}
	for i := range section.Figures {
		figure := &section.Figures[i]
		figure.setLongTable(figure.Table.Trimmed(), "row", func(row int) bool { return row < shownRows })
	}
	return section
}

func notCounted(r *results.Results) (notes []string) {
	unjudged := filter(r.Endpoints, func(e results.Endpoint) bool { return e.Unjudged != "" })
	for _, alike := range groups(unjudged, func(e results.Endpoint) string { return e.Unjudged }) {
		notes = append(notes, "Not judged: "+firstFew(distinct(alike, endpointName))+": "+strings.TrimSuffix(alike[0].Unjudged, ".")+".")
	}
	notes = AtMost(shownRows, notes)
	var leftOut []string
	for _, left := range r.LeftOut {
		leftOut = append(leftOut, fmt.Sprintf("%s (%s)", left.Reason, units.Count(left.Count)))
	}
	if len(leftOut) > 0 {
		notes = append(notes, "Left out: "+join("; ", AtMost(shownRows, leftOut)...)+".")
	}
	return notes
}

func endpointLabel(e results.Endpoint) string { return endpointName(e) + when(e.Synthetic, " *") }

func savings(advice *results.Recommendation, ranked []results.Endpoint) Figure {
	changes := advice.Advice != results.Stay
	figure := Figure{Title: cmp.Or(when(changes, "ranked by what they would save"), "today")}
	figure.Table.Columns = []Column{
		label("endpoint"), optional("calls"), number("of saving"), text("change"), number("wait today"), number("wait advised"),
		optional("size today"), optional("size advised"), optional("server's own time"),
	}
	add := func(name, calls string, e results.Endpoint) {
		today := *cmp.Or(e.Today, &results.Outcome{})
		var advised results.Outcome
		var share, change string
		if changes && e.Advised != nil {
			advised, share, change = *e.Advised, ifKnown(e.Share, units.Percent), endpointChange(e.Advice, today.Setup, e.Advised.Setup)
		}
		figure.Table.Add("", name, calls, share, change, waitMeasure.text(today), waitMeasure.text(advised),
			sizeMeasure.text(today), sizeMeasure.text(advised), positive(e.ServerMS, units.Milliseconds))
		if today.Estimated || advised.Estimated {
			figure.Notes = []string{estimateNote}
		}
	}
	if len(ranked) > 1 {
		add("The average call", "", results.Endpoint{Today: &advice.Today, Advised: &advice.Advised})
	}
	for _, e := range ranked {
		add(endpointLabel(e), units.Count(e.Calls), e)
	}
	if slices.ContainsFunc(ranked, func(e results.Endpoint) bool { return e.ServerMS > 0 }) {
		figure.Notes = append(figure.Notes, "A wait includes your server's own time to answer, as recorded, so a small reply can be slow.")
	}
	return figure
}

// endpointChange says in a few words what to do to one endpoint.
func endpointChange(advice string, today, advised results.Setup) string {
	if advice == results.Stay || advice == "" {
		return when(advice != "", "leave")
	}
	return cmp.Or(join(" + ",
		when(advised.Format != today.Format, join(" ", advised.Format, overTransport(advised.Transport))),
		when(advised.Format == today.Format && advised.ServerLibrary != today.ServerLibrary, advised.ServerLibrary),
		when(advised.Format == today.Format && today.AsSent && !advised.AsSent, "minify"),
		when(advised.Coding != today.Coding, codingTitle(advised.Coding, nil)),
		when(advised.Validation != "" && today.Validation == "", "ETag")), advice)
}

// recorded shows what the input says of each endpoint.
func recorded(ranked []results.Endpoint) Figure {
	figure := Figure{Title: "as they were recorded"}
	figure.Table.Columns = []Column{
		label("endpoint"), text("sent as"), number("body"), number("headers"), number("unchanged"), number("304s"), number("as a delta"),
	}
	for _, e := range ranked {
		sent := join(", ", codingTitle(results.Coding{Compression: e.Compression}, nil), when(e.PrettyPrinted, "indented"), when(e.ETag, "ETag"))
		figure.Table.Add("", endpointLabel(e), sent, positive(float64(e.WireBytes), units.Bytes), positive(float64(e.HeaderBytes), units.Bytes),
			ifKnown(e.Unchanged, units.Percent), positive(e.NotModified, units.Percent), positive(float64(e.DeltaBytes), units.Bytes))
	}
	if slices.ContainsFunc(ranked, func(e results.Endpoint) bool { return e.Unchanged != nil }) {
		figure.Notes = append(figure.Notes, "Unchanged is the share of calls that got the same reply as that client's last one.")
	}
	if slices.ContainsFunc(ranked, func(e results.Endpoint) bool { return e.DeltaBytes > 0 }) {
		figure.Notes = append(figure.Notes, "A delta is a reply that changed, compressed with the last one as its dictionary.")
	}
	return figure
}

// endpointCount counts an endpoint once, though its reply and its request are each a row.
func endpointCount(r *results.Results) int {
	return len(distinct(r.Endpoints, func(e results.Endpoint) string { return e.Name }))
}

// endpointBytes is one endpoint's sizes by format and compression, each at the first level measured.
type endpointBytes map[[2]string]float64

// today is its size on the wire, or else as JSON that is compressed as it was recorded.
func (b endpointBytes) today(e results.Endpoint) float64 {
	return cmp.Or(float64(e.WireBytes), b[[2]string{"json", e.Compression}], b[[2]string{"json", uncompressed}])
}

// traffic sorts the endpoints by the bytes that they send.
func traffic(r *results.Results, ranked []results.Endpoint) Figure {
	sizes := map[string]endpointBytes{}
	for _, rows := range groups(r.Sizes, sizePayload) {
		bytes := endpointBytes{}
		for _, row := range slices.Backward(rows) {
			bytes[[2]string{sizeName(row), row.Compression}] = float64(row.Bytes)
		}
		sizes[rows[0].Payload] = bytes
	}
	sent := func(e results.Endpoint) float64 { return e.Weight * (1 - e.NotModified) * sizes[e.Payload].today(e) }
	total := 0.0
	slices.SortStableFunc(ranked, func(a, b results.Endpoint) int { return cmp.Compare(sent(b), sent(a)) })
	for _, e := range ranked {
		total += sent(e)
	}

	figure := Figure{Title: when(total > 0, "ranked by the bytes that they send")}
	figure.Table.Columns = []Column{number("#"), label("endpoint"), number("calls"), number("of bytes")}
	compressed, _ := find(r.Sizes, func(row results.Size) bool { return row.Compression != uncompressed })
	var bodies [][2]string
	for _, format := range []string{"json", "protobuf"} {
		for _, compression := range []string{uncompressed, compressed.Compression} {
			bodies = append(bodies, [2]string{format, compression})
			figure.Table.Columns = append(figure.Table.Columns, Column{Name: withCompression(format, compression), Numeric: true, Format: format,
				Optional: format != "json" && compression == uncompressed})
		}
	}
	for i, e := range ranked {
		share := when(sent(e) > 0, units.Percent(sent(e)/total))
		cells := []string{strconv.Itoa(i + 1), endpointLabel(e), units.Count(e.Calls), share}
		for _, body := range bodies {
			cells = append(cells, positive(sizes[e.Payload][body], units.Bytes))
		}
		figure.Table.Add("", cells...)
	}
	return figure
}
