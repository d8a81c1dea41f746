package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/lists"
)

func endpoints(r *results.Results) Section {
	section := Section{ID: "endpoints", Title: "Endpoints"}
	if len(r.Endpoints) == 0 {
		return section
	}
	var figure Figure
	ranked := lists.Keep(r.Endpoints, func(e results.Endpoint) bool { return e.Unjudged == "" })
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
		section.Figures[i].foldLongTable()
	}
	return section
}

func notCounted(r *results.Results) (notes []string) {
	unjudged := lists.Keep(r.Endpoints, func(e results.Endpoint) bool { return e.Unjudged != "" })
	for _, alike := range lists.GroupBy(unjudged, func(e results.Endpoint) string { return e.Unjudged }) {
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
	add := func(name, calls string, e results.Endpoint) {
		today := *cmp.Or(e.Today, &results.Outcome{})
		var advised results.Outcome
		var share, change string
		if changes && e.Advised != nil {
			advised, share, change = *e.Advised, ifKnown(e.Share, units.Percent), endpointChange(e.Advice, today.Setup, e.Advised.Setup)
		}
		figure.Table.addCells("", label("endpoint").has(name), optional("calls").has(calls), number("of saving").has(share), text("change").has(change),
			waitMeasure.in(number("wait today"), today), waitMeasure.in(number("wait advised"), advised),
			sizeMeasure.in(optional("size today"), today), sizeMeasure.in(optional("size advised"), advised), optional("server time").ms(e.ServerMS))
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
		figure.Notes = append(figure.Notes, "A wait includes your own server's time to answer, as recorded, so a small reply can be slow.")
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
		when(advised.Coding != today.Coding, codingTitle(advised.Coding, []results.Coding{today.Coding})),
		when(advised.Validation != "" && today.Validation == "", "ETag")), advice)
}

// recorded shows what the input says of each endpoint.
func recorded(ranked []results.Endpoint) Figure {
	figure := Figure{Title: "as they were recorded"}
	for _, e := range ranked {
		sent := join(", ", codingTitle(results.Coding{Compression: e.Compression}, nil), when(e.PrettyPrinted, "indented"), when(e.ETag, "ETag"))
		figure.Table.addCells("", label("endpoint").has(endpointLabel(e)), text("sent as").has(sent),
			number("body").bytes(float64(e.WireBytes)), number("headers").bytes(float64(e.HeaderBytes)),
			number("unchanged").has(ifKnown(e.Unchanged, units.Percent)), number("304s").has(positive(e.NotModified, units.Percent)),
			number("as a delta").bytes(float64(e.DeltaBytes)))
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

// traffic sorts the endpoints by the bytes that they send.
func traffic(r *results.Results, ranked []results.Endpoint) Figure {
	// Each size is at the first level that was measured.
	type body struct{ payload, format, compression string }
	sizes := map[body]float64{}
	for _, row := range slices.Backward(r.Sizes) {
		sizes[body{row.Payload, sizeName(row), row.Compression}] = float64(row.Bytes)
	}
	sent := func(e results.Endpoint) float64 {
		bytes := cmp.Or(float64(e.WireBytes), sizes[body{e.Payload, "json", e.Compression}], sizes[body{e.Payload, "json", uncompressed}])
		return e.Weight * (1 - e.NotModified) * bytes
	}
	slices.SortStableFunc(ranked, func(a, b results.Endpoint) int { return cmp.Compare(sent(b), sent(a)) })
	total := 0.0
	for _, e := range ranked {
		total += sent(e)
	}

	figure := Figure{Title: when(total > 0, "ranked by the bytes that they send")}
	compressed, _ := lists.First(r.Sizes, func(row results.Size) bool { return row.Compression != uncompressed })
	for i, e := range ranked {
		cells := []cell{
			number("#").has(strconv.Itoa(i + 1)), label("endpoint").has(endpointLabel(e)), number("calls").has(units.Count(e.Calls)),
			number("of bytes").has(when(sent(e) > 0, units.Percent(sent(e)/total))),
		}
		for _, format := range []string{"json", "protobuf"} {
			for _, compression := range []string{uncompressed, cmp.Or(compressed.Compression, uncompressed)} {
				column := ofFormat(withCompression(format, compression), format, "")
				column.Optional = format != "json" && compression == uncompressed
				cells = append(cells, column.bytes(sizes[body{e.Payload, format, compression}]))
			}
		}
		figure.Table.addCells("", cells...)
	}
	return figure
}
